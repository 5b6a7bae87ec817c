/* In a replay the game's host may be unknown. Any address will do, since only the port counts. */
#include <netdb.h>

#include "lib/preload/preload.h"
#include "lib/preload/wait.h"

#define LOOPBACK "127.0.0.1"

static bool is_replay(void)
{
    return preload_page()->redirect_count > 0 && !preload_page()->is_live;
}

EXPORT int getaddrinfo(const char *restrict host, const char *restrict service,
                       const struct addrinfo *restrict hints, struct addrinfo **restrict found)
{
    FIND_REAL(getaddrinfo);
    const bool wants_number = host == NULL || (hints != NULL && (hints->ai_flags & AI_NUMERICHOST));
    struct wait wait;

    wait_begin_working(&wait);
    const int result = real(host, service, hints, found);
    wait_end(&wait);
    return result != 0 && !wants_number && is_replay() && real(LOOPBACK, service, hints, found) == 0
               ? 0
               : result;
}

EXPORT struct hostent *gethostbyname(const char *host)
{
    FIND_REAL(gethostbyname);
    struct wait wait;

    wait_begin_working(&wait);
    struct hostent *const found = real(host);
    wait_end(&wait);
    return found == NULL && is_replay() ? real(LOOPBACK) : found;
}

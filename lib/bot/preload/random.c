/* The kernel's random bytes become a stream that starts from the tape's seed in each process. */
#include <stdarg.h>
#include <string.h>
#include <sys/random.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "lib/bot/preload/preload.h"
#include "lib/util/rng.h"

enum { SYSCALL_ARGUMENTS = 6 };

/* False if the bot is to have real ones. */
static bool fill_from_seed(char *bytes, size_t size)
{
    static _Atomic uint64_t calls;
    const struct shared_page *const page = preload_page();
    struct rng rng = {(uint64_t)page->seed};

    if (!page->sets_random || size == 0)
        return page->sets_random;
    rng.state = rng_next(&rng) + calls++;
    rng.state = rng_next(&rng);
    for (size_t at = 0; at < size; at += sizeof(uint64_t)) {
        const uint64_t bits = rng_next(&rng);

        memcpy(bytes + at, &bits, size - at < sizeof bits ? size - at : sizeof bits);
    }
    return true;
}

EXPORT ssize_t getrandom(void *bytes, size_t size, unsigned int flags)
{
    FIND_REAL(getrandom);

    return fill_from_seed(bytes, size) ? (ssize_t)size : real(bytes, size, flags);
}

EXPORT int getentropy(void *bytes, size_t size)
{
    FIND_REAL(getentropy);

    return fill_from_seed(bytes, size) ? 0 : real(bytes, size);
}

/* Runtimes built to run on an old glibc ask for random bytes this way. */
EXPORT long syscall(long number, ...)
{
    FIND_REAL(syscall);
    void *words[SYSCALL_ARGUMENTS];
    va_list arguments;

    va_start(arguments, number);
    for (size_t i = 0; i < SYSCALL_ARGUMENTS; i++)
        words[i] = va_arg(arguments, void *);
    va_end(arguments);
    if (number == SYS_getrandom && fill_from_seed(words[0], (size_t)words[1]))
        return (long)words[1];
    return real(number, words[0], words[1], words[2], words[3], words[4], words[5]);
}

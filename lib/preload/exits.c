/* gbtape is not the parent of a program that attached itself, and learns its exit status from here.
 */
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lib/preload/preload.h"

static void note_exit(int status, void *unused)
{
    (void)unused;
    if (getpid() == preload_page()->attached_process)
        preload_page()->attached_wait_status = W_EXITCODE(status & 0xff, 0);
}

__attribute__((constructor)) static void watch_exit(void)
{
    if (getpid() == preload_page()->attached_process)
        on_exit(note_exit, NULL);
}

EXPORT void _exit(int status)
{
    FIND_REAL(_exit);

    note_exit(status, NULL);
    real(status);
    abort();
}

EXPORT void _Exit(int status)
{
    _exit(status);
}

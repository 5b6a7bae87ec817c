#include "lib/util/interrupt.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "lib/util/alloc.h"
#include "lib/util/clock.h"

static atomic_bool is_requested;
static int wake_fd = -1;

static void request_stop(int signal_number)
{
    const int saved_errno = errno;

    (void)signal_number;
    is_requested = true;
    eventfd_write(wake_fd, 1);
    errno = saved_errno;
}

void interrupt_catch(void)
{
    const struct sigaction action = {.sa_handler = request_stop, .sa_flags = SA_RESTART};

    if (wake_fd >= 0)
        close(wake_fd);
    wake_fd = eventfd(is_requested ? 1 : 0, EFD_CLOEXEC | EFD_NONBLOCK);
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    /* Under nohup it stays ignored. */
    if (signal(SIGHUP, SIG_IGN) != SIG_IGN)
        sigaction(SIGHUP, &action, NULL);
}

bool interrupt_requested(void)
{
    return is_requested;
}

void interrupt_poll(struct pollfd *fds, size_t count, int64_t deadline_us)
{
    const struct timespec timeout =
        clock_timespec(clock_later(deadline_us - clock_monotonic_us(), 0));
    struct pollfd *const all = xreallocarray(NULL, count + 1, sizeof *all);

    all[count] = (struct pollfd){.fd = wake_fd, .events = POLLIN};
    for (size_t i = 0; i < count; i++)
        all[i] = (struct pollfd){.fd = fds[i].fd, .events = fds[i].events};
    ppoll(all, count + 1, deadline_us == NEVER ? NULL : &timeout, NULL);
    for (size_t i = 0; i < count; i++)
        fds[i].revents = all[i].revents;
    free(all);
}

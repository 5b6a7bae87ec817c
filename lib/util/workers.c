#include "lib/util/workers.h"

#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lib/util/clock.h"
#include "lib/util/file.h"
#include "lib/util/interrupt.h"
#include "lib/util/log.h"

enum { READ_SIZE = 64 << 10, STATUS_INTERRUPTED = 130 };

size_t workers_count_cores(void)
{
    cpu_set_t cores;

    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (size_t)CPU_COUNT(&cores) : 1;
}

static _Noreturn void work(const struct workers *workers, size_t job, int result_fd)
{
    struct buffer result = {0};

    interrupt_catch();
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    log_hide_progress();
    workers->work(workers->context, job, &result);
    if (interrupt_requested())
        exit(STATUS_INTERRUPTED);
    const bool ok = file_write_all(result_fd, buffer_span(&result));
    buffer_free(&result);
    exit(ok ? 0 : 1);
}

void workers_start(struct workers *workers, size_t job)
{
    struct worker worker = {.job = job, .pid = -1};
    int ends[2] = {-1, -1};

    /* If it were ignored, as some CI runners leave it, no worker could be waited for. */
    signal(SIGCHLD, SIG_DFL);
    fflush(stdout);
    log_clear_status();
    if (pipe2(ends, O_CLOEXEC) == 0) {
        worker.pid = fork();
        if (worker.pid == 0)
            work(workers, job, ends[1]);
        close(ends[1]);
    }
    worker.result_fd = ends[0];
    ARRAY_PUSH(&workers->running, worker);
}

static void stop_all(const struct workers *workers)
{
    for (size_t i = 0; i < workers->running.count; i++)
        if (workers->running.items[i].pid > 0)
            kill(workers->running.items[i].pid, SIGTERM);
}

static size_t await_first(const struct workers *workers)
{
    const size_t count = workers->running.count;
    struct pollfd *const fds = xcalloc(count, sizeof *fds);
    size_t first = count;

    while (first == count && !interrupt_requested()) {
        for (size_t i = 0; i < count; i++) {
            fds[i] = (struct pollfd){workers->running.items[i].result_fd, POLLIN, 0};
            first = fds[i].fd < 0 ? i : first;
        }
        interrupt_poll(fds, count, first < count ? 0 : NEVER);
        for (size_t i = 0; i < count; i++)
            first = fds[i].revents != 0 ? i : first;
    }
    free(fds);
    if (interrupt_requested())
        stop_all(workers);
    return first < count ? first : 0;
}

/* Returns its wait status. */
static int take_result(struct workers *workers, size_t index, struct buffer *result)
{
    const struct worker worker = workers->running.items[index];
    int status = -1;

    result->size = 0;
    for (ssize_t size;
         (size = read(worker.result_fd, buffer_reserve(result, READ_SIZE), READ_SIZE)) > 0;)
        result->size += (size_t)size;
    if (worker.pid > 0)
        waitpid(worker.pid, &status, 0);
    close(worker.result_fd);
    ARRAY_REMOVE(&workers->running, index, 1);
    return status;
}

size_t workers_collect(struct workers *workers, struct buffer *result)
{
    const size_t index = await_first(workers);
    const size_t job = workers->running.items[index].job;
    const int status = take_result(workers, index, result);

    if (status != 0)
        result->size = 0;
    if (WIFEXITED(status) && WEXITSTATUS(status) == STATUS_INTERRUPTED)
        raise(SIGINT);
    return job;
}

void workers_cancel(struct workers *workers)
{
    struct buffer ignored = {0};

    stop_all(workers);
    while (workers->running.count > 0)
        take_result(workers, 0, &ignored);
    buffer_free(&ignored);
    free(workers->running.items);
    workers->running.items = NULL;
    workers->running.capacity = 0;
}

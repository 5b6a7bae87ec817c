#include "capture/log_thread.h"

#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <unistd.h>

#include "lib/util/clock.h"
#include "lib/util/file.h"
#include "lib/util/log.h"

enum { BACKLOG_BYTES = 1 << 20 };

static const int64_t PATIENCE_US = SECOND;

/* A pipe is the queue: it is bounded, and takes a message whole or not at all. */
static int queue[2] = {-1, -1};
static pthread_t thread;

static void enqueue(struct span text)
{
    file_write_all(queue[1], span_head(text, PIPE_BUF));
}

static void *write_log(void *unused)
{
    char text[PIPE_BUF];

    for (ssize_t size; (size = read(queue[0], text, sizeof text)) > 0;)
        file_write_all(STDERR_FILENO, (struct span){text, (size_t)size});
    return unused;
}

void log_thread_start(void)
{
    if (pipe2(queue, O_CLOEXEC) != 0)
        return;
    fcntl(queue[1], F_SETFL, O_NONBLOCK);
    fcntl(queue[1], F_SETPIPE_SZ, BACKLOG_BYTES);
    if (pthread_create(&thread, NULL, write_log, NULL) == 0) {
        log_redirect(enqueue);
        return;
    }
    close(queue[0]);
    close(queue[1]);
    queue[1] = -1;
}

void log_thread_stop(void)
{
    const struct timespec deadline = clock_timespec(clock_unix_us() + PATIENCE_US);

    if (queue[1] < 0)
        return;
    log_redirect(NULL);
    close(queue[1]);
    queue[1] = -1;
    if (pthread_timedjoin_np(thread, NULL, &deadline) == 0)
        close(queue[0]);
    else
        pthread_detach(thread);
}

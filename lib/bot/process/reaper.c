#include "lib/bot/process/reaper.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/personality.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lib/bot/files/folders.h"
#include "lib/bot/process/process_tree.h"
#include "lib/util/clock.h"
#include "lib/util/file.h"

enum { CONTROL_FD = 3, STREAMS = 2, KILL_RETRY_MS = 10, PATIENCE_WITH_READER_MS = 500 };

static const int64_t TIME_TO_TIDY_UP_US = SECOND / 2;

struct reaper {
    const struct reaper_job *job;
    pid_t root; /* of the tree that it ends */
    pid_t command;
    bool has_children;
    bool has_reported_end;
    int wait_status;
    bool shows_output;
    int child_events;
    int outputs[STREAMS];
};

static void send_message(const struct reaper_message *message, size_t size)
{
    send(CONTROL_FD, message, offsetof(struct reaper_message, bytes) + size, MSG_NOSIGNAL);
}

static _Noreturn void become_bot(const struct reaper_job *job, const int *outputs, int errno_fd)
{
    sigset_t none;

    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    signal(SIGPIPE, SIG_DFL);
    signal(SIGXFSZ, SIG_DFL);
    if (!job->shares_terminal)
        dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    dup2(outputs[0], STDOUT_FILENO);
    dup2(outputs[1], STDERR_FILENO);
    for (char *const *variable = job->variables; *variable != NULL; variable++)
        putenv(*variable);
    if (job->fixes_addresses)
        personality((unsigned int)personality(UINT_MAX) | ADDR_NO_RANDOMIZE);
    if (view_enter(&job->view->entrance))
        execvp(job->words[0], job->words);
    file_write_all(errno_fd, (struct span){(const char *)&(int){errno}, sizeof(int)});
    _exit(127);
}

/* Returns 0, or an errno value. */
static int start_bot(struct reaper *reaper)
{
    int out[2];
    int err[2];
    int started[2];
    int cause = 0;
    sigset_t signals;

    sigemptyset(&signals);
    sigaddset(&signals, SIGCHLD);
    signal(SIGCHLD, SIG_DFL);
    reaper->child_events = signalfd(-1, &signals, SFD_NONBLOCK | SFD_CLOEXEC);
    if (reaper->child_events < 0 || pipe2(out, O_CLOEXEC) != 0 || pipe2(err, O_CLOEXEC) != 0 ||
        pipe2(started, O_CLOEXEC) != 0)
        return errno;
    reaper->command = fork();
    if (reaper->command < 0)
        return errno;
    if (reaper->command == 0)
        become_bot(reaper->job, (const int[]){out[1], err[1]}, started[1]);
    close(out[1]);
    close(err[1]);
    close(started[1]);
    reaper->outputs[0] = out[0];
    reaper->outputs[1] = err[0];
    reaper->has_children = true;
    /* The pipe closes when the exec succeeds. */
    return read(started[0], &cause, sizeof cause) < 0 ? errno : cause;
}

static void append_strings(struct buffer *out, char *const *strings)
{
    for (; *strings != NULL; strings++)
        buffer_append(out, (struct span){*strings, strlen(*strings) + 1});
}

/* The program's socket is standard input by now. Returns 0, or an errno value. */
static int take_charge_of_bot(struct reaper *reaper)
{
    const int orders = memfd_create("gbtape", MFD_CLOEXEC);
    struct buffer strings = {0};
    int out[2];
    int err[2];

    reaper->root = reaper->job->attachment->process;
    reaper->child_events = (int)syscall(SYS_pidfd_open, reaper->root, 0);
    buffer_printf(&strings, "%d%c", reaper->job->fixes_addresses, '\0');
    for (size_t kind = 0; kind < NAMESPACE_KINDS; kind++)
        buffer_printf(&strings, "%s%c", reaper->job->view->entrance.namespaces[kind], '\0');
    append_strings(&strings, reaper->job->variables);
    buffer_push(&strings, '\0');
    append_strings(&strings, reaper->job->words);
    if (reaper->child_events < 0 || pipe(out) != 0 || pipe(err) != 0 ||
        !file_write_all(orders, buffer_span(&strings)) ||
        !attach_send(STDIN_FILENO, (const int[]){out[1], err[1], orders}, ATTACH_REPLY_FDS))
        return errno;
    close(out[1]);
    close(err[1]);
    reaper->outputs[0] = out[0];
    reaper->outputs[1] = err[0];
    reaper->has_children = true;
    return 0;
}

/* A reader that has stopped holds the bot up, but not for long once gbtape wants it ended. */
static void show_output(struct reaper *reaper, int fd, struct span output)
{
    while (reaper->shows_output && output.size > 0) {
        struct pollfd fds[] = {{fd, POLLOUT, 0}, {CONTROL_FD, POLLIN, 0}};
        const struct span part = span_head(output, PIPE_BUF);

        if (poll(fds, COUNT_OF(fds), 0) == 0) {
            send_message(&(struct reaper_message){.kind = REAPER_HELD_UP, .value = true}, 0);
            poll(fds, COUNT_OF(fds), -1);
            send_message(&(struct reaper_message){.kind = REAPER_HELD_UP, .value = false}, 0);
        }
        reaper->shows_output =
            (fds[0].revents != 0 || poll(fds, 1, PATIENCE_WITH_READER_MS) == 1) &&
            file_write_all(fd, part);
        output = span_skip(output, part.size);
    }
}

static void take_output(struct reaper *reaper, size_t stream)
{
    static struct reaper_message message = {.kind = REAPER_OUTPUT};
    const ssize_t size = read(reaper->outputs[stream], message.bytes, sizeof message.bytes);
    const struct span output = {message.bytes, size > 0 ? (size_t)size : 0};

    message.value = (int)stream;
    send_message(&message, output.size);
    show_output(reaper, stream == 0 ? STDOUT_FILENO : STDERR_FILENO, output);
    if (size > 0)
        return;
    close(reaper->outputs[stream]);
    reaper->outputs[stream] = -1;
}

/* A script may leave the real bot running and exit, so an orphan's failure counts too. */
static void reap(struct reaper *reaper)
{
    struct signalfd_siginfo event;
    bool has_command_failed = false;
    int status = 0;
    pid_t child = 0;

    while (read(reaper->child_events, &event, sizeof event) > 0)
        continue;
    while ((child = waitpid(-1, &status, WNOHANG)) > 0) {
        if (status != 0 && !has_command_failed)
            reaper->wait_status = status;
        has_command_failed |= child == reaper->command && status != 0;
    }
    reaper->has_children = child == 0;
    if ((has_command_failed || !reaper->has_children) && !reaper->has_reported_end) {
        reaper->has_reported_end = true;
        send_message(&(struct reaper_message){REAPER_ENDED, .value = reaper->wait_status}, 0);
    }
}

static void note_end_of_attached(struct reaper *reaper)
{
    reaper->child_events = -1;
    reaper->has_children = false;
    send_message(&(struct reaper_message){REAPER_ENDED,
                                          .value = reaper->job->files->page->attached_wait_status},
                 0);
}

/* Handles what happens within the timeout. Returns whether gbtape has let go. */
static bool serve(struct reaper *reaper, int control_fd, int timeout_ms)
{
    struct pollfd fds[] = {
        {reaper->outputs[0], POLLIN, 0},
        {reaper->outputs[1], POLLIN, 0},
        {reaper->child_events, POLLIN, 0},
        {control_fd, POLLIN, 0},
    };

    poll(fds, COUNT_OF(fds), timeout_ms);
    for (size_t stream = 0; stream < STREAMS; stream++)
        if (fds[stream].revents != 0)
            take_output(reaper, stream);
    if (fds[2].revents != 0 && reaper->job->attachment != NULL)
        note_end_of_attached(reaper);
    else if (fds[2].revents != 0)
        reap(reaper);
    return fds[3].revents != 0;
}

static void end_everything(struct reaper *reaper)
{
    const int64_t deadline_us = clock_monotonic_us() + TIME_TO_TIDY_UP_US;

    if (reaper->has_children)
        process_tree_signal(reaper->root, SIGTERM);
    while (reaper->has_children) {
        if (clock_monotonic_us() >= deadline_us)
            process_tree_signal(reaper->root, SIGKILL);
        serve(reaper, -1, KILL_RETRY_MS);
    }
    for (size_t stream = 0; stream < STREAMS; stream++) {
        /* The pipe may have been handed to a process that is not ours to end. */
        fcntl(reaper->outputs[stream], F_SETFL, O_NONBLOCK);
        while (reaper->outputs[stream] >= 0)
            take_output(reaper, stream);
    }
}

_Noreturn void reaper_run(const struct reaper_job *job)
{
    struct reaper reaper = {.job = job, .root = getpid(), .shows_output = job->shows_output};
    sigset_t signals;

    /* Out of reach of the terminal's signals, and of those for gbtape's process group. */
    if (!job->shares_terminal)
        setsid();
    sigfillset(&signals);
    sigprocmask(SIG_SETMASK, &signals, NULL);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    prctl(PR_SET_NAME, "gbtape-reaper");
    if (job->attachment != NULL) {
        dup2(job->attachment->fd, STDIN_FILENO);
        dup2(job->attachment->outputs[0], STDOUT_FILENO);
        dup2(job->attachment->outputs[1], STDERR_FILENO);
    }
    dup2(job->control_fd, CONTROL_FD);
    fcntl(CONTROL_FD, F_SETFD, FD_CLOEXEC);
    closefrom(CONTROL_FD + 1);

    const int cause = job->attachment != NULL ? take_charge_of_bot(&reaper) : start_bot(&reaper);
    send_message(&(struct reaper_message){REAPER_STARTED, .value = cause}, 0);
    if (cause == 0) {
        while (!serve(&reaper, CONTROL_FD, -1))
            continue;
        end_everything(&reaper);
    }
    struct pollfd gbtape = {.fd = CONTROL_FD};
    if (poll(&gbtape, 1, 0) > 0) {
        folder_remove(job->files->folder);
        folder_remove(job->view->scratch_folder);
    }
    _exit(0);
}

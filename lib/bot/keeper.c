#include "lib/bot/keeper.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lib/bot/process_tree.h"
#include "lib/protocol/splitter.h"
#include "lib/util/clock.h"
#include "lib/util/file.h"

enum {
    CONTROL_FD = 3,
    STREAMS = 2,
    READ_SIZE = 16384,
    KILL_RETRY_MS = 10,
    PATIENCE_WITH_READER_MS = 500
};

static const int64_t TIME_TO_TIDY_UP_US = SECOND / 2;

struct keeper {
    const struct keeper_job *job;
    pid_t command;
    bool has_children;
    bool shows_output;
    int child_events;
    int outputs[STREAMS];
    struct splitter lines[STREAMS];
};

static void notify(void)
{
    file_write_all(CONTROL_FD, SPAN("!"));
}

static _Noreturn void become_bot(const struct keeper_job *job, const int *outputs)
{
    sigset_t none;

    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    signal(SIGPIPE, SIG_DFL);
    signal(SIGXFSZ, SIG_DFL);
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    dup2(outputs[0], STDOUT_FILENO);
    dup2(outputs[1], STDERR_FILENO);
    for (char *const *variable = job->variables; *variable != NULL; variable++)
        putenv(*variable);
    execvp(job->words[0], job->words);
    job->report->start_errno = errno;
    _exit(127);
}

static bool start_bot(struct keeper *keeper)
{
    int out[2];
    int err[2];
    int started[2];
    char nothing = 0;

    if (pipe2(out, O_CLOEXEC) != 0 || pipe2(err, O_CLOEXEC) != 0 || pipe2(started, O_CLOEXEC) != 0)
        return false;
    keeper->command = fork();
    if (keeper->command < 0)
        return false;
    if (keeper->command == 0)
        become_bot(keeper->job, (const int[]){out[1], err[1]});
    close(out[1]);
    close(err[1]);
    close(started[1]);
    keeper->outputs[0] = out[0];
    keeper->outputs[1] = err[0];
    keeper->has_children = true;
    /* The pipe closes when the exec succeeds or the child gives up. */
    return read(started[0], &nothing, 1) == 0;
}

static void match_line(const struct keeper *keeper, struct span line)
{
    regmatch_t bounds = {.rm_so = 0, .rm_eo = (regoff_t)line.size};
    char *const text = span_dup(line);

    keeper->job->report->has_matched |=
        regexec(keeper->job->pattern, text, 1, &bounds, REG_STARTEND) == 0;
    free(text);
}

/* A reader that has stopped holds the bot up, but not for long once gbtape wants it ended. */
static void show_output(struct keeper *keeper, int fd, struct span output)
{
    while (keeper->shows_output && output.size > 0) {
        struct pollfd fds[] = {{fd, POLLOUT, 0}, {CONTROL_FD, POLLIN, 0}};
        const struct span part = span_head(output, PIPE_BUF);

        poll(fds, COUNT_OF(fds), -1);
        keeper->shows_output =
            (fds[0].revents != 0 || poll(fds, 1, PATIENCE_WITH_READER_MS) == 1) &&
            file_write_all(fd, part);
        output = span_skip(output, part.size);
    }
}

static void take_output(struct keeper *keeper, size_t stream)
{
    struct keeper_report *const report = keeper->job->report;
    char bytes[READ_SIZE];
    const ssize_t size = read(keeper->outputs[stream], bytes, sizeof bytes);
    struct span output = {bytes, size > 0 ? (size_t)size : 0};
    struct span line;

    for (size_t i = 0; i < output.size; i++)
        report->tail[report->output_bytes++ % KEEPER_TAIL_BYTES] = bytes[i];
    show_output(keeper, stream == 0 ? STDOUT_FILENO : STDERR_FILENO, output);
    while (keeper->job->pattern && splitter_next(&keeper->lines[stream], &output, &line))
        match_line(keeper, line);
    if (size > 0)
        return;
    if (splitter_finish(&keeper->lines[stream], &line))
        match_line(keeper, line);
    close(keeper->outputs[stream]);
    keeper->outputs[stream] = -1;
}

/* A script may leave the real bot running and exit, so an orphan's failure counts too. */
static void reap(struct keeper *keeper)
{
    struct keeper_report *const report = keeper->job->report;
    struct signalfd_siginfo event;
    bool has_command_failed = false;
    int status = 0;
    pid_t child = 0;

    while (read(keeper->child_events, &event, sizeof event) > 0)
        continue;
    while ((child = waitpid(-1, &status, WNOHANG)) > 0) {
        if (status != 0 && !report->has_ended && !has_command_failed)
            report->wait_status = status;
        has_command_failed |= child == keeper->command && status != 0;
    }
    keeper->has_children = child == 0;
    if ((has_command_failed || !keeper->has_children) && !report->has_ended) {
        report->has_ended = true;
        notify();
    }
}

/* Handles what happens within the timeout. Returns whether gbtape has let go. */
static bool serve(struct keeper *keeper, int control_fd, int timeout_ms)
{
    struct pollfd fds[] = {
        {keeper->outputs[0], POLLIN, 0},
        {keeper->outputs[1], POLLIN, 0},
        {keeper->child_events, POLLIN, 0},
        {control_fd, POLLIN, 0},
    };

    poll(fds, COUNT_OF(fds), timeout_ms);
    for (size_t stream = 0; stream < STREAMS; stream++)
        if (fds[stream].revents != 0)
            take_output(keeper, stream);
    if (fds[2].revents != 0)
        reap(keeper);
    return fds[3].revents != 0;
}

static void end_everything(struct keeper *keeper)
{
    const int64_t deadline_us = clock_monotonic_us() + TIME_TO_TIDY_UP_US;

    if (keeper->has_children)
        process_tree_signal(getpid(), SIGTERM);
    while (keeper->has_children) {
        if (clock_monotonic_us() >= deadline_us)
            process_tree_signal(getpid(), SIGKILL);
        serve(keeper, -1, KILL_RETRY_MS);
    }
    for (size_t stream = 0; stream < STREAMS; stream++) {
        /* The pipe may have been handed to a process that is not ours to end. */
        fcntl(keeper->outputs[stream], F_SETFL, O_NONBLOCK);
        while (keeper->outputs[stream] >= 0)
            take_output(keeper, stream);
    }
}

_Noreturn void keeper_run(const struct keeper_job *job)
{
    struct keeper keeper = {.job = job, .shows_output = job->shows_output};
    sigset_t signals;

    /* Out of reach of the terminal's signals, and of those for gbtape's process group. */
    setsid();
    sigfillset(&signals);
    sigprocmask(SIG_SETMASK, &signals, NULL);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    prctl(PR_SET_NAME, "gbtape-keeper");
    dup2(job->control_fd, CONTROL_FD);
    fcntl(CONTROL_FD, F_SETFD, FD_CLOEXEC);
    closefrom(CONTROL_FD + 1);

    sigemptyset(&signals);
    sigaddset(&signals, SIGCHLD);
    signal(SIGCHLD, SIG_DFL);
    keeper.child_events = signalfd(-1, &signals, SFD_NONBLOCK | SFD_CLOEXEC);
    if (keeper.child_events < 0 || !start_bot(&keeper)) {
        job->report->start_errno = errno;
        _exit(1);
    }
    notify();
    while (!serve(&keeper, CONTROL_FD, -1))
        continue;
    end_everything(&keeper);
    _exit(0);
}

#include "tests/support/process.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

enum { OUT, ERR, READ_SIZE = 65536, PATIENCE_MS = 120000 };

struct outcome expect_status_at(struct outcome outcome, int status, const char *file, int line)
{
    ck_assert_msg(outcome.status == status, "%s:%d: status %d, not %d\n%.1500s\n%.2000s", file,
                  line, outcome.status, status, outcome.out, outcome.err);
    return outcome;
}

struct process process_start(const char *const *words)
{
    int out[2];
    int err[2];

    ck_assert_int_eq(pipe2(out, O_CLOEXEC), 0);
    ck_assert_int_eq(pipe2(err, O_CLOEXEC), 0);
    const pid_t pid = fork();
    if (pid == 0) {
        signal(SIGPIPE, SIG_DFL);
        dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
        dup2(out[1], STDOUT_FILENO);
        dup2(err[1], STDERR_FILENO);
        execvp(words[0], (char *const *)words);
        perror(words[0]);
        _exit(127);
    }
    ck_assert_int_gt(pid, 0);
    close(out[1]);
    close(err[1]);
    return (struct process){.pid = pid, .fds = {out[0], err[0]}};
}

/* Waits for more output. False once both streams have ended. */
static bool collect(struct process *process)
{
    struct pollfd fds[] = {{process->fds[OUT], POLLIN, 0}, {process->fds[ERR], POLLIN, 0}};

    if (process->fds[OUT] < 0 && process->fds[ERR] < 0)
        return false;
    if (poll(fds, 2, PATIENCE_MS) == 0)
        ck_abort_msg("the process is stuck after:\n%.3000s", buffer_text(&process->output[ERR]));
    for (size_t i = 0; i < 2; i++) {
        if (fds[i].revents == 0)
            continue;
        const ssize_t size =
            read(fds[i].fd, buffer_reserve(&process->output[i], READ_SIZE), READ_SIZE);
        if (size > 0) {
            process->output[i].size += (size_t)size;
        } else {
            close(fds[i].fd);
            process->fds[i] = -1;
        }
    }
    return true;
}

static const char *await_line(struct process *process, size_t stream, const char *text)
{
    do {
        const char *const all = buffer_text(&process->output[stream]);
        const char *const found = strstr(all + process->awaited[stream], text);
        const char *const rest = found ? found + strlen(text) : NULL;
        const char *const end = rest ? strchr(rest, '\n') : NULL;

        if (end != NULL) {
            process->awaited[stream] = (size_t)(end - all);
            return format("%.*s", (int)(end - rest), rest);
        }
    } while (collect(process));
    ck_abort_msg("ended without \"%s\":\n%.3000s", text, buffer_text(&process->output[ERR]));
    return "";
}

const char *process_await_out(struct process *process, const char *text)
{
    return await_line(process, OUT, text);
}

const char *process_await_err(struct process *process, const char *text)
{
    return await_line(process, ERR, text);
}

uint16_t process_await_port(struct process *process)
{
    const char *const colon = strrchr(process_await_err(process, "listening on "), ':');

    ck_assert_ptr_nonnull(colon);
    return (uint16_t)strtoul(colon + 1, NULL, 10);
}

struct outcome process_wait(struct process *process)
{
    int status = 0;

    while (collect(process))
        continue;
    ck_assert_int_eq(waitpid(process->pid, &status, 0), process->pid);
    const struct span out = keep(&process->output[OUT]);
    return (struct outcome){
        .status = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status),
        .out = out.data,
        .out_size = out.size,
        .err = keep(&process->output[ERR]).data,
    };
}

struct outcome process_stop(struct process *process, int signal_number)
{
    kill(process->pid, signal_number);
    return process_wait(process);
}

struct outcome process_run(const char *const *words)
{
    struct process process = process_start(words);

    return process_wait(&process);
}

void import_text(const char *tape, const char *transcript)
{
    write_file("imported.tsv", span_of(transcript));
    expect_status(GBTAPE("import", tape, "imported.tsv"), 0);
}

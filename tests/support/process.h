/* Real processes, with their output collected. Check kills what a failed test leaves running. */
#ifndef GBTAPE_TESTS_SUPPORT_PROCESS_H
#define GBTAPE_TESTS_SUPPORT_PROCESS_H

#include <stdint.h>
#include <sys/types.h>

#include "tests/support/test.h"

struct process {
    pid_t pid;
    int fds[2]; /* of its standard output and error; -1 once they have ended */
    struct buffer output[2];
    size_t awaited[2]; /* how far the waits have got in each */
};

struct outcome {
    int status; /* 128 + the signal, if one killed it */
    const char *out;
    size_t out_size;
    const char *err;
};

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

#define START(...) process_start(WORDS(__VA_ARGS__))
#define RUN(...) process_run(WORDS(__VA_ARGS__))
#define START_GBTAPE(...) START(build_path("gbtape"), __VA_ARGS__)
#define GBTAPE(...) RUN(build_path("gbtape"), __VA_ARGS__)

/* Runs gbtape, asserts status 0 and gives its standard output. */
#define GBTAPE_OK(...) outcome_text(expect_status(GBTAPE(__VA_ARGS__), 0))

/* Runs gbtape check, asserts that status and gives its standard output. */
#define CHECK(status, ...) outcome_text(expect_status(GBTAPE("check", __VA_ARGS__), status))

#define expect_status(outcome, status) expect_status_at(outcome, status, __FILE__, __LINE__)
struct outcome expect_status_at(struct outcome outcome, int status, const char *file, int line);

struct process process_start(const char *const *words);

/* Wait for text beyond what the last wait found, and return the rest of its line. */
const char *process_await_out(struct process *process, const char *text);
const char *process_await_err(struct process *process, const char *text);

/* Waits for the next "listening on HOST:PORT" on standard error. */
uint16_t process_await_port(struct process *process);

/* Waits for it to end. process_stop sends it a signal first. */
struct outcome process_wait(struct process *process);
struct outcome process_stop(struct process *process, int signal_number);

struct outcome process_run(const char *const *words);

static inline const char *outcome_text(struct outcome outcome)
{
    return outcome.out;
}

static inline struct span outcome_bytes(struct outcome outcome)
{
    return (struct span){outcome.out, outcome.out_size};
}

/* Makes a tape from a transcript, with gbtape import. */
void import_text(const char *tape, const char *transcript);

#endif

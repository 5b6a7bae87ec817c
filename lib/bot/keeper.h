/*
 * A small process between gbtape and the bot. It adopts whatever the bot orphans, collects the
 * bot's output, and kills everything below it when gbtape lets go of it, even by being killed.
 */
#ifndef GBTAPE_BOT_KEEPER_H
#define GBTAPE_BOT_KEEPER_H

#include <regex.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

enum { KEEPER_TAIL_BYTES = 8192 };

/* In memory that both processes share. */
struct keeper_report {
    atomic_bool has_ended; /* the command failed, or it and all that it started are gone */
    int wait_status;
    int start_errno;
    bool has_matched;
    size_t output_bytes;
    char tail[KEEPER_TAIL_BYTES]; /* a ring */
};

struct keeper_job {
    char *const *words;
    char *const *variables; /* NAME=VALUE, added to the environment; ended by NULL */
    bool shows_output;
    const regex_t *pattern; /* looked for in each line of output; may be NULL */
    struct keeper_report *report;
    /* The keeper writes a byte to it once the bot has started, and another once it has ended. */
    int control_fd;
};

/* Call it in a new process. */
_Noreturn void keeper_run(const struct keeper_job *job);

#endif

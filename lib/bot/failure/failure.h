/* The ways in which a bot can fail to play a tape or a match through, and how they are told. */
#ifndef GBTAPE_BOT_FAILURE_FAILURE_H
#define GBTAPE_BOT_FAILURE_FAILURE_H

#include "lib/bot/failure/output.h"
#include "lib/bot/schedule/cpu_time.h"
#include "lib/tape/run.h"

/* On one connection, within a second and with no read in between. */
enum { FLOOD_COMMANDS = 100000, FLOOD_BYTES = 16 << 20 };

enum failure_kind {
    FAILURE_NONE,
    FAILURE_NEVER_CONNECTED,
    FAILURE_TOO_FEW_CONNECTIONS,
    FAILURE_TOO_MANY_CONNECTIONS,
    FAILURE_CRASHED,
    FAILURE_LEFT, /* it closed a connection early, but did not crash */
    FAILURE_HUNG,
    FAILURE_SPUN,
    FAILURE_SILENT,
    FAILURE_FLOODED,
    FAILURE_THREW,
    FAILURE_MATCHED, /* it printed a line that matches the pattern */
};

struct failure {
    enum failure_kind kind;
    bool has_exited;
    int wait_status;
    int64_t waited_us;   /* before it was given up on */
    const char *awaited; /* the command that never came, or NULL */
    int64_t silent_batches;
    char cause[160];   /* the exception's title or the matching line, made printable */
    uint32_t identity; /* of the exception */
};

/* How one start of a bot went. */
struct bot_outcome {
    struct failure failure;
    struct buffer report;      /* lines about the failure; empty if there was none */
    struct buffer notes;       /* lines about what was odd, but no failure */
    struct buffer blamed_name; /* as bot_connection_append_name has it */
    int64_t blamed;            /* the number of the connection on which it failed, or 0 */
    int64_t failed_at_us;      /* the tape time up to which it must be played to fail again */
    int64_t missed_timing_us;  /* the tape time from which it did not keep to the tape's timings; or
                                  NEVER */
    bool has_matched;          /* its output matched the pattern in its options */
    int64_t controls;          /* the CONTROL_ bits that were in force all along */
    struct cpu_time cpu;       /* not measured in a live match */
    char *scratch_folder;      /* with the files that it wrote in its private view; or NULL */
    bool was_hindered;         /* gbtape refused it something, so the run shows nothing about it */
    struct error hindrance;
};

/* Sets the run's controls, ending, status and failure. */
void bot_outcome_describe_run(const struct bot_outcome *outcome, struct run *run);

/* If the bot wrote files, they are kept, and a report's line says where. */
void bot_outcome_keep_files(struct bot_outcome *outcome, struct buffer *out);

void bot_outcome_free(struct bot_outcome *outcome);

/* As in "exit status 3". */
void failure_append_exit(int status, struct buffer *out);

/* A sentence's predicate: "crashed (exit status 3)". */
void failure_append_summary(const struct failure *failure, struct buffer *out);

/* Whether it may only mean that the bot chose otherwise than the recorded one. */
bool failure_is_only_a_difference(enum failure_kind kind);

/* Whether the bot is in no state to go on, so that how it ends says nothing. */
bool failure_is_stuck(enum failure_kind kind);

/* Lines with the cause and the summary, which `context` ends; then the threads and the output. */
void failure_append_report(const struct failure *failure, struct span context, struct span stacks,
                           const struct output *output, struct buffer *out);

#endif

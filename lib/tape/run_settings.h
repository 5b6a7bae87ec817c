/*
 * The choices with which a bot was started. A run and a baseline both store them, as rows of a name
 * and a value, so that nobody has to remember them for a replay.
 */
#ifndef GBTAPE_TAPE_RUN_SETTINGS_H
#define GBTAPE_TAPE_RUN_SETTINGS_H

#include <stdint.h>

#include "lib/util/buffer.h"

enum { SETTING_UNSET = -1, PATTERN_CAPACITY = 1000 };

struct run_settings {
    int64_t controls;          /* the CONTROL_ bits that were not switched off */
    int64_t processors;        /* how many a JVM or .NET is told of */
    int64_t clock_spacing_us;  /* between the clocks of two processes of one program */
    int64_t most_oversleep_us; /* by which a timed wait outlasts its deadline */
    int64_t settle_us;         /* or SETTING_UNSET */
    int64_t computes_paths;
    int64_t is_derived;   /* shrink or fuzz made the tape, so it lacks the bot's own commands */
    int64_t is_simulated; /* the bot played in gbtape's world, and not in the game */
    int64_t is_opponent;  /* rematch started it with --against, so it is not the bot to test */
    char pattern[PATTERN_CAPACITY]; /* output that counts as a failure; empty for none */
};

/* For a bot that starts anew, on a tape without a run. */
struct run_settings run_settings_new(void);

/* What a run or a baseline that stores no settings was made with. */
struct run_settings run_settings_unstored(void);

/* Appends row `index`, as in "processors 4", or nothing if it need not be stored. False after the
 * last. */
bool run_settings_append_row(const struct run_settings *settings, size_t index, struct buffer *out);

/* False if it is no such row. */
bool run_settings_read_row(struct run_settings *settings, struct span name, struct span value);

#endif

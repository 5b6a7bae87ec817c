/* Writes the server's side of a made-up match as a transcript, and runs a bot with bad habits. */
#ifndef GBTAPE_TESTS_SUPPORT_STORY_H
#define GBTAPE_TESTS_SUPPORT_STORY_H

#include <signal.h>
#include <unistd.h>

#include "tests/support/process.h"

#define TRICKY_BOT build_path("tests/programs/tricky_bot")

/* Batch N is at tape time N seconds, and game time 100 + N. */
struct story_event {
    int after_batch;
    const char *line;
};

#define EVENTS(...) ((const struct story_event[]){__VA_ARGS__, {0}})
#define NO_EVENTS ((const struct story_event[]){{0}})

/* Imports one connection: a handshake, and batches of five lines with the events between them. */
void import_story(const char *tape, int batches, const struct story_event *events);

/*
 * Imports 20 batches in which the bot Fragile sees the player Foe, and nothing happens.
 * `first_lines` are those from HELLO_BOT to EHS, each ended by a LF.
 */
void import_quiet_match(const char *tape, const char *first_lines);

#endif

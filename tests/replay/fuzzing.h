/* What the tests of fuzz share. */
#ifndef GBTAPE_TESTS_REPLAY_FUZZING_H
#define GBTAPE_TESTS_REPLAY_FUZZING_H

#include "tests/support/process.h"

#define FRAGILE_BOT build_path("tests/programs/fragile_bot")
#define FUZZ(runs, ...) GBTAPE("fuzz", "t.db", "--out", "found", "--runs", runs, __VA_ARGS__)
#define NO_GRAPH "HELLO_BOT\nSHS\nNFO {Level Level} {GamePaused False}\nEHS\n"

/* A quiet deathmatch, as t.db. */
void import_with_map(void);

/* The one file that matches. */
const char *only_file(const char *pattern);

/* Runs the command that follows "To see it again". */
struct outcome see_again(const char *report);

#endif

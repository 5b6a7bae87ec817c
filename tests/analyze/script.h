/*
 * Small matches, written out. A script is a transcript with spaces for tabs, and two more kinds of
 * row. The game time of a batch is its tape time plus 100.
 *
 *   SECONDS CONNECTION + ID           a bot connects to DM-Test, joins under that name and spawns
 *   SECONDS CONNECTION @ ID X,Y,Z     a batch, with the player there; more of the SLF may follow
 */
#ifndef GBTAPE_TESTS_ANALYZE_SCRIPT_H
#define GBTAPE_TESTS_ANALYZE_SCRIPT_H

#include "tests/support/process.h"

#define TAPE "match.tape"

const char *transcript_of(const char *script);
void play_to(const char *tape, const char *script);

static inline void play(const char *script)
{
    play_to(TAPE, script);
}

/* Batches a quarter of a second apart, from and to those times, in all of which a player stands. */
const char *stand(double from, double to, int connection, const char *id, const char *place);

/* The rows of a query over TAPE, as CSV without a heading and with "; " between them. */
const char *ask(const char *sql);

#define assert_answer(sql, expected) ck_assert_str_eq(ask(sql), expected)

#endif

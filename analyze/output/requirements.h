/* Tests each recorded player against rules, for `stats --require`. */
#ifndef GBTAPE_ANALYZE_OUTPUT_REQUIREMENTS_H
#define GBTAPE_ANALYZE_OUTPUT_REQUIREMENTS_H

#include <sqlite3.h>
#include <stdio.h>

#include "analyze/figures/needs.h"
#include "lib/util/error.h"

struct requirements {
    const char *const *rules; /* SQL conditions on a row of player_stats */
    size_t count;
    const char *player;     /* a name, label or id; NULL for all */
    const char *junit_path; /* may be NULL */
};

void requirements_add_needs(const struct requirements *requirements, struct needs *needs);

/*
 * A rule that is unknown is missed, and with no player to test every rule is. A bot that crashed or
 * froze fails whatever the rules say.
 */
bool requirements_test(sqlite3 *db, const struct requirements *requirements, FILE *out,
                       bool *are_met, struct error *error);

#endif

/* Differences, summed up by the type of the command. */
#ifndef GBTAPE_REPLAY_CHECK_DIFFERENCE_COUNTS_H
#define GBTAPE_REPLAY_CHECK_DIFFERENCE_COUNTS_H

#include "replay/check/differences.h"

struct tally_row {
    char type[24];
    size_t changed;
    size_t missing;
    size_t added;
};

/* Zeroed, it is empty; free(tally.items) releases it. */
typedef ARRAY(struct tally_row) tally;

void tally_add(tally *rows, const difference_list *differences, const struct command_log *expected,
               const struct command_log *actual);

/* Lines for a report, the type with most differences first. */
void tally_append(tally *rows, struct buffer *out);

#endif

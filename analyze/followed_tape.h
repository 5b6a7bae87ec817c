/* One of the files that --follow watches, with the rows that it has given so far. */
#ifndef GBTAPE_ANALYZE_FOLLOWED_TAPE_H
#define GBTAPE_ANALYZE_FOLLOWED_TAPE_H

#include <sys/stat.h>

#include "analyze/tape_rows.h"

/* The rows of some matches. */
struct tape_part {
    struct fact_tables rows;
    int64_t latest_us; /* the greatest of their `match_times`, or INT64_MIN */
    bool is_new;       /* for the caller to clear */
};

struct followed_tape {
    char *path;
    struct tape_rows reader;
    ARRAY(struct tape_part) parts;
    bool is_paused;   /* it is live, and its last part is of the matches that are under way */
    struct stat file; /* as it was before it was read */
};

/* Its first reading has begun. */
struct followed_tape *followed_tape_new(const char *path, const struct row_settings *settings);
void followed_tape_free(struct followed_tape *tape);

/* Begins to read what is new on it. False if there is nothing. */
bool followed_tape_look(struct followed_tape *tape);

/* Completes a reading that has begun. If `reader.has_failed`, it has no parts until its file
 * changes. */
void followed_tape_catch_up(struct followed_tape *tape);

/* Whether the file is not as `status` has it, which is then brought up to date. */
bool file_has_changed(const char *path, struct stat *status);

#endif

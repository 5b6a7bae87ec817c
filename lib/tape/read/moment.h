/*
 * The WHEN of --from and --to: a tape time (90, 1:30), a game time (game:312.5), start, end, or an
 * event (death, death:3, spawn:last, WAL:2), with an optional offset (death:3-10s).
 */
#ifndef GBTAPE_TAPE_READ_MOMENT_H
#define GBTAPE_TAPE_READ_MOMENT_H

#include "lib/tape/read/merge.h"

/* Tape times; both ends belong to it. */
struct window {
    int64_t from_us;
    int64_t to_us;
};

#define WHOLE_WINDOW ((struct window){0, INT64_MAX})

#define MOMENT_HELP                                                                                \
    "WHEN is a tape time (90, 1:30), the time in a match as the report shows it\n"                 \
    "(match:1:59, match2:0:04), a game time (game:312.5), start, end, or the Nth\n"                \
    "death, kill, spawn, damage, hit, pickup, batch or message of any type (death:3,\n"            \
    "WAL:last). It can end in an offset: death:3-10s, end-1m."

/*
 * Either text can be NULL, for an open end. A game time is the earliest on the connections that the
 * scope wants, or else on its one connection. An event is that of its connection or, failing that,
 * of the first wanted one that has it.
 */
bool window_resolve(struct tape *tape, const struct selection *scope, const char *from,
                    const char *to, struct window *window, struct error *error);

/* One moment. A game time that is never reached gives INT64_MAX. */
bool moment_resolve(struct tape *tape, const struct selection *scope, const char *text,
                    int64_t *time_us, struct error *error);

/* The first batch at or after that game time, from the scope's tape time on; or INT64_MAX. */
int64_t moment_of_game_time(struct tape *tape, const struct selection *scope, int64_t game_us);

/* The first record of the last block that has a death and ends before that time; or 0. */
int64_t moment_record_before_death(struct tape *tape, const struct connection *connection,
                                   int64_t time_us);

#endif

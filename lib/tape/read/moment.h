/*
 * The WHEN of --from and --to: a tape time (90, 1:30), a game time (game:312.5), start, end, or an
 * event (death, death:3, spawn:last, WAL:2), with an optional offset (death:3-10s).
 */
#ifndef GBTAPE_TAPE_READ_MOMENT_H
#define GBTAPE_TAPE_READ_MOMENT_H

#include "lib/tape/read/tape.h"

/* Tape times; both ends belong to it. */
struct window {
    int64_t from_us;
    int64_t to_us;
};

#define WHOLE_WINDOW ((struct window){0, INT64_MAX})

#define MOMENT_HELP                                                                                \
    "WHEN is a tape time (90, 1:30), a game time (game:312.5), start, end, or the Nth\n"           \
    "death, kill, spawn, damage, hit, pickup, batch or message of any type (death:3,\n"            \
    "WAL:last). It can end in an offset: death:3-10s, end-1m."

/*
 * Either text can be NULL, for an open end. Events and game times are those of the connection or,
 * with connection 0, of the first that has them.
 */
bool window_resolve(struct tape *tape, int64_t connection, const char *from, const char *to,
                    struct window *window, struct error *error);

/* One moment. A game time past the connection's last gives INT64_MAX. */
bool moment_resolve(struct tape *tape, int64_t connection, const char *text, int64_t *time_us,
                    struct error *error);

/* A time to read from that is no later than the connection's last death before `time_us`. */
int64_t moment_before_last_death(struct tape *tape, const struct connection *connection,
                                 int64_t time_us);

#endif

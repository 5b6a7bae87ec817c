/* A place between two batches of a living bot, at which lines can be added to a tape. */
#ifndef GBTAPE_REPLAY_FUZZ_INSERTION_POINT_H
#define GBTAPE_REPLAY_FUZZ_INSERTION_POINT_H

#include "lib/util/rng.h"
#include "replay/source/editable_tape.h"

enum insertion_point_need {
    NEEDS_BATCH,
    NEEDS_ENEMY, /* in view, and none of the run's own bots */
    NEEDS_ITEM,  /* in view */
    NEEDS_PATH,  /* that was sent lately */
};

struct insertion_point {
    struct editable_tape *editable;
    struct editable_connection *own;
    size_t at;         /* the index of the next batch's first line */
    size_t spawn;      /* of the SPW that began this life, or else of the first batch */
    size_t info;       /* of the latest NFO */
    struct entry self; /* lines of the batch before; zeroed if it had none */
    struct entry enemy;
    struct entry item;
    int64_t wait_us; /* to let pass before the next line that the bot is told */
    struct rng rng;
};

/*
 * The first from that time on, or else the last before it. Connections are tried in turn, from
 * the one that `point->rng` picks. Set that and `editable`. False if there is none.
 */
bool insertion_point_find(struct insertion_point *point, enum insertion_point_need need,
                          int64_t time_us);

int64_t insertion_point_time_us(const struct insertion_point *point);

/* These add a line here: for the bot, or for the run's other bots. */
void insertion_point_tell(struct insertion_point *point, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
void insertion_point_tell_others(struct insertion_point *point, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Goes through the server's lines from an insertion point on. */
struct later_lines {
    const struct insertion_point *point;
    bool is_own_only;
    int64_t most_batches; /* on each connection */
    size_t connection;
    size_t index;
    int64_t batches;
};

#define ALL_LATER(point, batches) ((struct later_lines){(point), .most_batches = (batches)})
#define OWN_LATER(point, batches) ((struct later_lines){(point), true, .most_batches = (batches)})
#define TO_THE_END INT64_MAX

/* NULL after the last. */
struct entry *later_lines_next(struct later_lines *lines);

#endif

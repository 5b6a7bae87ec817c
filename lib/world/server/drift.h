/*
 * How far the world can be trusted on one tape. A bot's recorded commands are given to a player in
 * the world, in stretches of two seconds. Each begins where the recorded bot was, and ends some way
 * from where the recorded bot got to.
 *
 * A stretch is left out if the bot was hurt or bumped into somebody, if it died, or if neither of
 * the two moved.
 */
#ifndef GBTAPE_WORLD_SERVER_DRIFT_H
#define GBTAPE_WORLD_SERVER_DRIFT_H

#include "lib/world/server/scenario.h"

enum { DRIFT_WORST_LINKS = 5 };

/* A stretch that ends further off than this has gone astray. */
enum { DRIFT_ASTRAY = 150 };

struct link_drift {
    const char *from, *to; /* ids of points, which the scenario owns */
    size_t stretches;      /* that went astray there */
    double mean;           /* of those */
};

struct drift_result {
    size_t stretches; /* 0 if the tape has no commands that moved a bot; then the rest is 0 too */
    double median;
    double ninetieth_percentile;
    size_t astray;
    struct link_drift worst_links[DRIFT_WORST_LINKS]; /* by the sum of their drift */
    size_t worst_link_count;
};

struct drift;

/* The scenario must be finished. */
struct drift *drift_new(struct scenario *scenario);

/* The lines of any of the tape's connections, each in its order. */
void drift_note(struct drift *drift, int64_t connection, enum side side, struct span line);

/* This frees it. */
struct drift_result drift_finish(struct drift *drift);

#endif

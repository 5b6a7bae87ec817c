/* The records of a group of connections, ready to be played once. */
#ifndef GBTAPE_REPLAY_SOURCE_PLAYBACK_H
#define GBTAPE_REPLAY_SOURCE_PLAYBACK_H

#include "lib/tape/read/moment.h"
#include "lib/tape/record_source.h"
#include "lib/tape/run_setup.h"
#include "replay/source/connection_group.h"

struct seat;

struct playback {
    struct run run;
    struct run_setup setup;
    bool ignores_timings; /* which fit only the bot that was recorded */
    ARRAY(struct record_source *) sources;
    size_t route_count;
    const struct connection_group *group;
    struct seat *seat; /* in a simulated match that goes on where the sources end; or NULL */
};

/* For a caller that brings its own, and ends with playback_free. */
struct playback playback_without_sources(struct tape *tape, const struct connection_group *group);

void playback_free(struct playback *playback);

/* Leaves out the connections that begin after the window. */
struct playback playback_open(struct tape *tape, const struct connection_group *group,
                              struct window window);
void playback_close(struct playback *playback);

/* With the seed and clock that it was played with, so that a plain replay does the same. */
void playback_save(struct playback *playback, struct tape *tape, struct writer *writer);

#endif

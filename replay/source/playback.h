/* The records of a group of connections, ready to be played once. */
#ifndef GBTAPE_REPLAY_SOURCE_PLAYBACK_H
#define GBTAPE_REPLAY_SOURCE_PLAYBACK_H

#include "lib/tape/read/moment.h"
#include "lib/tape/record_source.h"
#include "replay/source/connection_group.h"

struct playback {
    struct run run;
    slip_list slips;
    ARRAY(struct record_source *) sources;
    size_t route_count;
};

/* For a caller that brings its own, and frees the two arrays. */
struct playback playback_without_sources(struct tape *tape, const struct connection_group *group);

/* Leaves out the connections that begin after the window. */
struct playback playback_open(struct tape *tape, const struct connection_group *group,
                              struct window window);
void playback_close(struct playback *playback);

/* With the seed and clock that it was played with, so that a plain replay does the same. */
void playback_save(struct playback *playback, struct tape *tape, struct writer *writer);

#endif

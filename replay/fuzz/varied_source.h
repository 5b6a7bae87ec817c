/*
 * Stands in front of a tape or the world, and changes what one connection is sent: it edits lines,
 * holds reads back for a stall, and leaves out recorded replies that the live bot did not ask for.
 * It also notes how the bot answers.
 */
#ifndef GBTAPE_REPLAY_FUZZ_VARIED_SOURCE_H
#define GBTAPE_REPLAY_FUZZ_VARIED_SOURCE_H

#include "replay/fuzz/behaviour.h"
#include "replay/fuzz/mutations.h"
#include "replay/source/traffic_source.h"

/* A mutation in the course of one run. Times are tape times. */
struct active_mutation {
    struct mutation mutation;
    size_t happened;    /* how many of its happenings have */
    bool changes_lines; /* and is not left to the world or to the faults */
    int64_t due_us;
    int64_t done_us; /* when it took effect; NEVER until then */
};

/* What the sources of one run share. */
struct variation {
    struct active_mutation mutations[MOST_MUTATIONS];
    size_t count;
    bool is_varied;     /* otherwise even the reads stay as they were recorded */
    bool drops_unasked; /* replies */
    struct behaviour *behaviour;
};

/* For a source_filter, with a struct variation as its context. */
struct traffic_source *varied_source_wrap(void *variation, struct traffic_source *inner);

#endif

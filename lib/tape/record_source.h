/* One connection's records in order, wherever they come from: a tape, or a trial of shrink's. */
#ifndef GBTAPE_TAPE_RECORD_SOURCE_H
#define GBTAPE_TAPE_RECORD_SOURCE_H

#include "lib/tape/connection.h"
#include "lib/tape/record.h"
#include "lib/tape/write/writer.h"

struct reel {
    struct connection connection;
    bool is_mid_match; /* it leaves out batches that its tape has before them */
    /* The record's bytes last until the next call. */
    bool (*next)(struct reel *reel, struct record *record);
};

/* Writes all of it as the writer's next connection. */
void reel_save(struct reel *reel, struct writer *writer);

#endif

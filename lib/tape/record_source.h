/* One connection's records in order, whether they come from a tape or from memory. */
#ifndef GBTAPE_TAPE_RECORD_SOURCE_H
#define GBTAPE_TAPE_RECORD_SOURCE_H

#include "lib/tape/connection.h"
#include "lib/tape/record.h"
#include "lib/tape/write/writer.h"

struct record_source {
    struct connection connection;
    bool is_mid_match; /* it leaves out batches that its tape has before them */
    /* The record's bytes last until the next call. */
    bool (*next)(struct record_source *source, struct record *record);
};

/* Writes all of it as the writer's next connection. */
void record_source_save(struct record_source *source, struct writer *writer);

#endif

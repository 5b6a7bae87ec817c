/* Loads the blocks of one connection as typed lines, and lets idle threads decode the next few. */
#ifndef GBTAPE_TAPE_READ_READ_AHEAD_H
#define GBTAPE_TAPE_READ_READ_AHEAD_H

#include "lib/tape/read/store.h"
#include "lib/util/tasks.h"

/* The caller sets `pool`, and `depth` whenever it likes. */
struct read_ahead {
    struct task_pool *pool;
    size_t depth; /* how many blocks may be decoded before they are asked for */
    struct typed_block
        typed; /* the lines of the block that was loaded last, if that has no bytes */
    ARRAY(struct block_task *) tasks;
};

/* As store_load. The store must stay open until all of the connection's `records` are loaded. */
bool read_ahead_load(struct read_ahead *ahead, struct store *store, int64_t connection,
                     int64_t record, int64_t records, struct block_row *row, struct block *block);

void read_ahead_free(struct read_ahead *ahead);

#endif

/*
 * Finds and decodes blocks. Each lookup is a transaction of its own, so a reader never holds up
 * the recorder. Blocks are asked for by record number, which stays the same when the recorder
 * compresses its journal in between. Several threads may use one store.
 */
#ifndef GBTAPE_TAPE_READ_STORE_H
#define GBTAPE_TAPE_READ_STORE_H

#include "lib/protocol/types.h"
#include "lib/tape/block.h"
#include "lib/tape/codec/typed_block.h"
#include "lib/tape/rows.h"

struct store;

struct store *store_new(sqlite3 *db);
void store_free(struct store *store);

/* The sound row of the block that holds this record, if the index leads to one. */
bool store_find(struct store *store, int64_t connection, int64_t record, struct block_row *row);

/* As store_find, and its data must have the right checksum too. */
bool store_check(struct store *store, int64_t connection, int64_t record, struct block_row *row);

/* As store_check, and it can be told without decoding that it has no line of a wanted type. */
bool store_surely_lacks(struct store *store, int64_t connection, int64_t record,
                        bool (*is_wanted)(enum message_type), struct block_row *row);

/*
 * Decodes the block that holds this record or, if that is damaged, the next sound one. Unless the
 * record is in its middle, its lines may go to `typed`, as codec_decode_typed has it. That may be
 * NULL.
 */
bool store_load(struct store *store, int64_t connection, int64_t record, struct block_row *row,
                struct block *block, struct typed_block *typed);

/* False if that event of a run is damaged or missing. */
bool store_read_event(struct store *store, int64_t id, struct run_event *event);

struct stored_row {
    int64_t rowid;
    struct block_row row;
};

/* Every sound row, by connection and record, found without the index. Returns how many. */
size_t store_survey(struct store *store, const struct stored_row **rows, bool *is_table_sound);

#endif

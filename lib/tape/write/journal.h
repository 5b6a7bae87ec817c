/* Writes blocks, and replaces runs of uncompressed journal rows with compressed ones. */
#ifndef GBTAPE_TAPE_WRITE_JOURNAL_H
#define GBTAPE_TAPE_WRITE_JOURNAL_H

#include "lib/tape/block.h"
#include "lib/tape/rows.h"

/* The records from `first` up to `end`. */
struct journal_run {
    int64_t connection;
    int64_t first;
    int64_t end;
    int64_t bytes;
};

struct journal;

/* Failures are those of `inserter->db`, for the caller to explain and roll back. */
struct journal *journal_new(struct row_inserter *inserter);
void journal_free(struct journal *journal);

void journal_set_haste(struct journal *journal, bool is_in_haste);

bool journal_write(struct journal *journal, struct block_row row, const struct block *block,
                   bool is_compressed);

/* Compresses one block's worth from the start of the run, and says where the rest begins. */
bool journal_compact(struct journal *journal, const struct journal_run *run, int64_t *rest);

#endif

/* Writes blocks, and replaces ranges of uncompressed journal rows with compressed ones. */
#ifndef GBTAPE_TAPE_WRITE_JOURNAL_H
#define GBTAPE_TAPE_WRITE_JOURNAL_H

#include "lib/tape/write/encoders.h"

/* The records from `first` up to `end`. */
struct journal_range {
    int64_t connection;
    int64_t first;
    int64_t end;
    int64_t bytes;
};

struct journal;

/* Failures are those of `inserter->db`, for the caller to explain and roll back. */
struct journal *journal_new(struct row_inserter *inserter, struct encoders *encoders);
void journal_free(struct journal *journal);

bool journal_insert(struct journal *journal, const struct encoding_job *encoded);

/* Compresses one block's worth from the start of the range, and says where the rest begins. */
bool journal_compact(struct journal *journal, const struct journal_range *range, int64_t *rest);

#endif

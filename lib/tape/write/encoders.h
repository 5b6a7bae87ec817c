/* Turns blocks into what their rows store, on several threads where that pays. */
#ifndef GBTAPE_TAPE_WRITE_ENCODERS_H
#define GBTAPE_TAPE_WRITE_ENCODERS_H

#include "lib/tape/codec/codec.h"
#include "lib/tape/rows.h"

enum { MOST_ENCODERS = 4 };

/* Zeroed, it is ready. */
struct encoders {
    struct codec *codecs[MOST_ENCODERS];
    bool is_fast; /* as writer_compress_fast has set it */
};

/* Encoding completes the row, and fills `stored` for the caller to free. */
struct encoding_job {
    struct block_row row;
    const struct block *block;
    bool is_compressed;
    struct buffer stored;
};

/* Other work, which one thread does while the rest encode. */
struct side_job {
    void (*run)(void *context); /* may be NULL */
    void *context;
};

void encoders_run(struct encoders *encoders, struct encoding_job *jobs, size_t count,
                  struct side_job side_job);
void encoders_free(struct encoders *encoders);

#endif

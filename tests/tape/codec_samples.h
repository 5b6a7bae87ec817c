/* Seeded traffic for the codec's tests. Each function adds records at the end of a block. */
#ifndef GBTAPE_TESTS_TAPE_CODEC_SAMPLES_H
#define GBTAPE_TESTS_TAPE_CODEC_SAMPLES_H

#include "lib/tape/block.h"
#include "lib/util/rng.h"

/* Numbers at the edges of what the codec takes for one, and near misses. */
extern const char *const odd_values[];
extern const size_t odd_value_count;

/* The text as one read, `delay_us` after the last record. It is freed. */
void add_read(struct block *block, enum side side, uint64_t delay_us, struct buffer *text);

/* One read from the server. */
void add_text(struct block *block, struct span bytes);

/* Four players on the run, as one of them is told it. */
void add_match(struct block *block, uint64_t seed, int ticks);

/* Odd lines in reads that end anywhere, among events, with any ties and delays. */
void add_oddities(struct block *block, struct rng *rng, uint64_t records);

#endif

/* Random bytes come from streams that follow from the tape's seed. Each process has its own. */
#ifndef GBTAPE_PRELOAD_RANDOM_H
#define GBTAPE_PRELOAD_RANDOM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* False if the code at `caller` is to have real ones. */
bool random_fill(void *bytes, size_t size, const void *caller);

/* The number of this process's stream, from 0. */
uint64_t random_stream(void);

#endif

/*
 * Random bytes come from a stream that follows from the tape's seed. The Nth process to ask gets
 * the Nth stream, so a script around the bot changes nothing unless it draws too.
 */
#ifndef GBTAPE_PRELOAD_RANDOM_H
#define GBTAPE_PRELOAD_RANDOM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* False if the bot is to have real ones. */
bool random_fill(void *bytes, size_t size);

/* The number of this process's stream, from 0. */
uint64_t random_stream(void);

#endif

/*
 * Keeps the ids and names that come off the wire, as valid UTF-8 of bounded length. Each id is
 * kept once, whatever its case, so ids are compared by their address.
 */
#ifndef GBTAPE_GAME_NAMES_H
#define GBTAPE_GAME_NAMES_H

#include <pthread.h>

#include "lib/game/classes.h"
#include "lib/util/array.h"
#include "lib/util/buffer.h"
#include "lib/util/lookup.h"

/* Zeroed, it is empty. */
struct name_table {
    ARRAY(struct name *) names;
    struct lookup by_hash;
};

/* Owns the names, for any number of threads. */
struct name_pool {
    pthread_mutex_t lock;
    struct name_table table;
};

/* One thread's cache of the pool, which spares it the lock. Zero it and set `pool`. */
struct names {
    struct name_pool *pool;
    struct name_table found;
};

/* These give NULL for a value that is missing, empty or None. */
const char *names_id(struct names *names, struct span value);
const struct game_class *names_class(struct names *names, struct span value);

/* The same in two steps, for a caller that meets one value often. A name lasts until names_free. */
struct name *names_find(struct names *names, struct span value);
const char *name_id(const struct name *name);
const struct game_class *name_class(struct names *names, struct name *name);

/* A copy of its own, for text whose case matters. */
const char *names_text(struct names *names, struct span text);

/* Appends such a copy, with its NUL, for a caller that keeps it itself. */
void names_append_text(struct buffer *out, struct span text);

/* Ignores case. */
uint64_t names_hash(struct span text);

void names_free(struct names *names);

/* Once the threads are done: gives each id a spelling that their timing did not decide. */
void name_pool_fix_spellings(struct name_pool *pool);
void name_pool_free(struct name_pool *pool);

#endif

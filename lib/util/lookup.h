/* A hash table from keys to indexes into an array that its user keeps. Zeroed, it is empty. */
#ifndef GBTAPE_UTIL_LOOKUP_H
#define GBTAPE_UTIL_LOOKUP_H

#include <stddef.h>
#include <stdint.h>

#define NO_INDEX SIZE_MAX

struct lookup {
    struct lookup_slot *slots;
    size_t capacity;
    size_t count;
    size_t found; /* for LOOKUP_ITEM, so that it need not search twice */
};

/* NO_INDEX if the key has none. */
size_t lookup_find(const struct lookup *lookup, uint64_t key);

/* The key's index. A key that has none is given `index`. */
size_t lookup_add(struct lookup *lookup, uint64_t key, size_t index);

/* A pointer to the item of an ARRAY that has this key. For a new key it appends the value given. */
#define LOOKUP_ITEM(lookup, key, array, ...)                                                       \
    ((lookup)->found = lookup_add(lookup, key, (array)->count),                                    \
     (lookup)->found < (array)->count ? (void)0 : ARRAY_PUSH(array, __VA_ARGS__),                  \
     &(array)->items[(lookup)->found])

void lookup_free(struct lookup *lookup);

/* The key of something that its address identifies, such as an interned name. */
static inline uint64_t key_of(const void *address)
{
    return (uintptr_t)address;
}

/* Both must fit in 32 bits. */
static inline uint64_t key_of_pair(int64_t a, int64_t b)
{
    return (uint64_t)a << 32 | (uint32_t)b;
}

#endif

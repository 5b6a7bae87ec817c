#include "lib/util/lookup.h"

#include "lib/util/alloc.h"
#include "lib/util/rng.h"

struct lookup_slot {
    uint64_t key;
    size_t ordinal; /* the index plus one, so that a zeroed slot is free */
};

/* The slots' address salts the hash, so a tape cannot be made whose keys all collide. */
static struct lookup_slot *find_slot(const struct lookup *lookup, uint64_t key)
{
    const size_t mask = lookup->capacity - 1;
    struct rng hash = {key ^ key_of(lookup->slots)};
    size_t at = rng_next(&hash) & mask;

    while (lookup->slots[at].ordinal != 0 && lookup->slots[at].key != key)
        at = (at + 1) & mask;
    return &lookup->slots[at];
}

static void grow(struct lookup *lookup)
{
    const struct lookup old = *lookup;

    lookup->capacity = old.capacity > 0 ? old.capacity * 2 : 8;
    lookup->slots = xcalloc(lookup->capacity, sizeof *lookup->slots);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.slots[i].ordinal != 0)
            *find_slot(lookup, old.slots[i].key) = old.slots[i];
    free(old.slots);
}

size_t lookup_find(const struct lookup *lookup, uint64_t key)
{
    return lookup->count > 0 ? find_slot(lookup, key)->ordinal - 1 : NO_INDEX;
}

size_t lookup_add(struct lookup *lookup, uint64_t key, size_t index)
{
    if (lookup->count >= lookup->capacity / 2)
        grow(lookup);
    struct lookup_slot *const slot = find_slot(lookup, key);
    if (slot->ordinal == 0) {
        *slot = (struct lookup_slot){key, index + 1};
        lookup->count++;
    }
    return slot->ordinal - 1;
}

void lookup_free(struct lookup *lookup)
{
    free(lookup->slots);
    *lookup = (struct lookup){0};
}

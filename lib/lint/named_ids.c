#include "lib/lint/named_ids.h"

#include "lib/game/names.h"

enum { MOST_IDS = 20000, LONGEST_ID = 255, MOST_SPELLINGS = 4 };

/* The spellings of an id have keys that follow each other. Gives the first key that is free. */
static struct span search(const struct named_ids *ids, struct span id, uint64_t *key)
{
    struct span similar = SPAN("");

    *key = names_hash(id);
    for (int i = 0; i < MOST_SPELLINGS; i++, ++*key) {
        const size_t offset = lookup_find(&ids->offsets, *key);

        if (offset == NO_INDEX)
            break;
        const struct span spelling = span_of(ids->spellings.data + offset);
        if (span_equal(spelling, id))
            return spelling;
        if (span_equal_nocase(spelling, id))
            similar = spelling;
    }
    return similar;
}

void named_ids_add(struct named_ids *ids, struct span id)
{
    uint64_t key = 0;

    if (span_equal(search(ids, id, &key), id))
        return;
    if (ids->offsets.count >= MOST_IDS || id.size > LONGEST_ID ||
        lookup_add(&ids->offsets, key, ids->spellings.size) != ids->spellings.size) {
        ids->is_incomplete = true;
        return;
    }
    buffer_append(&ids->spellings, id);
    buffer_push(&ids->spellings, '\0');
}

struct span named_ids_find(const struct named_ids *ids, struct span id)
{
    uint64_t key = 0;

    return search(ids, id, &key);
}

void named_ids_free(struct named_ids *ids)
{
    buffer_free(&ids->spellings);
    lookup_free(&ids->offsets);
}

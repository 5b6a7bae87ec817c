/*
 * An adaptive estimate of how likely each of sixteen symbols is. Symbols are only counted as they
 * come; the estimate is revised from the counts now and then, and less often as it settles.
 */
#ifndef GBTAPE_TAPE_CODEC_FREQUENCIES_H
#define GBTAPE_TAPE_CODEC_FREQUENCIES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    FREQUENCY_SYMBOLS = 16,
    FREQUENCY_BITS = 15,
    FREQUENCY_SLOTS = 1 << FREQUENCY_BITS,
    FREQUENCY_HINTS = 32,
    FREQUENCY_SLOTS_PER_HINT = FREQUENCY_SLOTS / FREQUENCY_HINTS,
};

/* Zeroed, it holds all symbols equally likely. */
struct frequencies {
    uint8_t hints[FREQUENCY_HINTS]; /* the owner of every FREQUENCY_SLOTS_PER_HINT-th slot */
    uint16_t starts[FREQUENCY_SYMBOLS + 1]; /* symbol s owns the slots from [s] up to [s + 1] */
    uint16_t due;                           /* how many more symbols until the next revision */
    uint16_t counts[FREQUENCY_SYMBOLS];
    bool started;
};

/* Most estimates are never used, so the work is left to the first revision. */
static inline void frequencies_reset(struct frequencies *frequencies, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        frequencies[i].due = 0;
        frequencies[i].started = false;
    }
}

/* One of these is called when `due` is 0. Only frequencies_find needs hints. */
void frequencies_revise(struct frequencies *frequencies);
void frequencies_revise_with_hints(struct frequencies *frequencies);

static inline unsigned frequencies_find(const struct frequencies *frequencies, unsigned slot)
{
    unsigned symbol = frequencies->hints[slot / FREQUENCY_SLOTS_PER_HINT];

    while (slot >= frequencies->starts[symbol + 1])
        symbol++;
    return symbol;
}

static inline void frequencies_count(struct frequencies *frequencies, unsigned symbol)
{
    frequencies->counts[symbol]++;
    frequencies->due--;
}

#endif

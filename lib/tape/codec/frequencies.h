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
    ODDS_SYMBOLS = 16,
    ODDS_BITS = 15,
    ODDS_SLOTS = 1 << ODDS_BITS,
    ODDS_HINTS = 32,
    ODDS_SLOTS_PER_HINT = ODDS_SLOTS / ODDS_HINTS,
};

/* Zeroed, it holds all symbols equally likely. */
struct odds {
    uint8_t hints[ODDS_HINTS];         /* the owner of every ODDS_SLOTS_PER_HINT-th slot */
    uint16_t starts[ODDS_SYMBOLS + 1]; /* symbol s owns the slots from [s] up to [s + 1] */
    uint16_t due;                      /* how many more symbols until the next revision */
    uint16_t counts[ODDS_SYMBOLS];
    bool started;
};

/* Most estimates are never used, so the work is left to the first revision. */
static inline void odds_reset(struct odds *odds, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        odds[i].due = 0;
        odds[i].started = false;
    }
}

/* One of these is called when `due` is 0. Only odds_find needs hints. */
void odds_revise(struct odds *odds);
void odds_revise_with_hints(struct odds *odds);

static inline unsigned odds_find(const struct odds *odds, unsigned slot)
{
    unsigned symbol = odds->hints[slot / ODDS_SLOTS_PER_HINT];

    while (slot >= odds->starts[symbol + 1])
        symbol++;
    return symbol;
}

static inline void odds_count(struct odds *odds, unsigned symbol)
{
    odds->counts[symbol]++;
    odds->due--;
}

#endif

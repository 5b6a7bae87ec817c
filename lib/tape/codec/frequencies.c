#include "lib/tape/codec/frequencies.h"

#include <string.h>

enum {
    LONGEST_PERIOD = 128,
    MOST_TOTAL = 1024, /* then the counts are halved, so that the past fades */
    WEIGHT = 8,        /* of a sighting; a symbol that was never seen weighs 1 */
};

void odds_revise(struct odds *odds)
{
    uint32_t total = 0;

    if (!odds->started)
        memset(odds->counts, 0, sizeof odds->counts);
    for (size_t i = 0; i < ODDS_SYMBOLS; i++)
        total += odds->counts[i];

    const uint32_t scale = ((uint32_t)ODDS_SLOTS << 16) / (total * WEIGHT + ODDS_SYMBOLS);
    uint32_t below = 0;

    for (size_t i = 0; i < ODDS_SYMBOLS; i++) {
        odds->starts[i] = (uint16_t)(below * scale >> 16);
        below += odds->counts[i] * WEIGHT + 1U;
    }
    odds->starts[ODDS_SYMBOLS] = ODDS_SLOTS;

    if (total >= MOST_TOTAL)
        for (size_t i = 0; i < ODDS_SYMBOLS; i++)
            odds->counts[i] /= 2;
    odds->due = (uint16_t)(total < LONGEST_PERIOD ? total + 1 : LONGEST_PERIOD);
    odds->started = true;
}

void odds_revise_with_hints(struct odds *odds)
{
    uint8_t hints[2 * ODDS_HINTS];

    odds_revise(odds);

    /* Each symbol claims all hints from its own on: a fill of fixed size needs no loop. */
    for (int symbol = 0; symbol < ODDS_SYMBOLS; symbol++)
        memset(hints + (odds->starts[symbol] + ODDS_SLOTS_PER_HINT - 1) / ODDS_SLOTS_PER_HINT,
               symbol, ODDS_HINTS);
    memcpy(odds->hints, hints, ODDS_HINTS);
}

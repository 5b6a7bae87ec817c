#include "lib/tape/codec/frequencies.h"

#include <string.h>

enum {
    LONGEST_PERIOD = 128,
    MOST_TOTAL = 1024, /* then the counts are halved, so that old symbols count less */
    WEIGHT = 8,        /* of each occurrence; a symbol that was never seen weighs 1 */
};

void frequencies_revise(struct frequencies *frequencies)
{
    uint32_t total = 0;

    if (!frequencies->started)
        memset(frequencies->counts, 0, sizeof frequencies->counts);
    for (size_t i = 0; i < FREQUENCY_SYMBOLS; i++)
        total += frequencies->counts[i];

    const uint32_t scale = ((uint32_t)FREQUENCY_SLOTS << 16) / (total * WEIGHT + FREQUENCY_SYMBOLS);
    uint32_t below = 0;

    for (size_t i = 0; i < FREQUENCY_SYMBOLS; i++) {
        frequencies->starts[i] = (uint16_t)(below * scale >> 16);
        below += frequencies->counts[i] * WEIGHT + 1U;
    }
    frequencies->starts[FREQUENCY_SYMBOLS] = FREQUENCY_SLOTS;

    if (total >= MOST_TOTAL)
        for (size_t i = 0; i < FREQUENCY_SYMBOLS; i++)
            frequencies->counts[i] /= 2;
    frequencies->due = (uint16_t)(total < LONGEST_PERIOD ? total + 1 : LONGEST_PERIOD);
    frequencies->started = true;
}

void frequencies_revise_with_hints(struct frequencies *frequencies)
{
    uint8_t hints[2 * FREQUENCY_HINTS];

    frequencies_revise(frequencies);

    /* Each symbol claims all hints from its own on: a fill of fixed size needs no loop. */
    for (int symbol = 0; symbol < FREQUENCY_SYMBOLS; symbol++)
        memset(hints + (frequencies->starts[symbol] + FREQUENCY_SLOTS_PER_HINT - 1) /
                           FREQUENCY_SLOTS_PER_HINT,
               symbol, FREQUENCY_HINTS);
    memcpy(frequencies->hints, hints, FREQUENCY_HINTS);
}

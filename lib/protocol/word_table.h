/* Finds a word, in any case, in a fixed list. Every line of a tape is looked up in one. */
#ifndef GBTAPE_PROTOCOL_WORD_TABLE_H
#define GBTAPE_PROTOCOL_WORD_TABLE_H

#include <stdint.h>

#include "lib/util/span.h"

enum { WORD_TABLE_SLOTS = 1024, WORD_TABLE_MOST_WORDS = UINT8_MAX };

/* A hash table with linear probing. Word 0 is not in it: that index stands for any other word. */
struct word_table {
    const struct span *words;
    uint8_t slots[WORD_TABLE_SLOTS];
};

/* The slot that has the word, or else the free one where it belongs. */
static inline size_t word_table_slot(const struct word_table *table, struct span word)
{
    size_t slot = 0;

    for (size_t i = 0; i < word.size; i++)
        slot = slot * 37 + ((uint8_t)word.data[i] & 0x1f);
    slot %= WORD_TABLE_SLOTS;
    while (table->slots[slot] != 0 && !span_equal_nocase(table->words[table->slots[slot]], word))
        slot = (slot + 1) % WORD_TABLE_SLOTS;
    return slot;
}

static inline void word_table_fill(struct word_table *table, const struct span *words, size_t count)
{
    table->words = words;
    for (size_t i = 1; i < count; i++)
        table->slots[word_table_slot(table, words[i])] = (uint8_t)i;
}

static inline uint8_t word_table_find(const struct word_table *table, struct span word)
{
    return table->slots[word_table_slot(table, word)];
}

#endif

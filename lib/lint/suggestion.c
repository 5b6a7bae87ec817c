#include "lib/lint/suggestion.h"

#include <stdint.h>
#include <stdio.h>
#include <sys/param.h>

#include "lib/protocol/message.h"

enum { LONGEST_WORD = 24 };

/* Ignores case. Two letters that have changed places are one edit. */
static size_t edit_distance(struct span a, struct span b)
{
    size_t table[LONGEST_WORD + 1][LONGEST_WORD + 1] = {{0}};

    if (a.size > LONGEST_WORD || b.size > LONGEST_WORD)
        return SIZE_MAX;
    for (size_t i = 0; i <= a.size; i++) {
        for (size_t j = 0; j <= b.size; j++) {
            if (i == 0 || j == 0) {
                table[i][j] = i + j;
                continue;
            }
            const char x = ascii_upper(a.data[i - 1]);
            const char y = ascii_upper(b.data[j - 1]);
            const size_t gap = MIN(table[i - 1][j], table[i][j - 1]) + 1;

            table[i][j] = MIN(gap, table[i - 1][j - 1] + (x != y));
            if (i > 1 && j > 1 && x == ascii_upper(b.data[j - 2]) &&
                y == ascii_upper(a.data[i - 2]))
                table[i][j] = MIN(table[i][j], table[i - 2][j - 2] + 1);
        }
    }
    return table[a.size][b.size];
}

struct word_search {
    struct span word;
    size_t distance; /* a better candidate must be nearer than this */
    struct span best;
};

static struct word_search begin_search(struct span word)
{
    return (struct word_search){word, word.size < 5 ? 2 : 3, SPAN("")};
}

static void consider(struct word_search *search, struct span candidate)
{
    const size_t distance = edit_distance(search->word, candidate);

    if (distance < search->distance) {
        search->distance = distance;
        search->best = candidate;
    }
}

static struct suggestion suggest(struct span word)
{
    struct suggestion suggestion = {""};

    if (word.size > 0)
        snprintf(suggestion.text, sizeof suggestion.text, "; did you mean %.*s?", SPAN_ARGS(word));
    return suggestion;
}

struct suggestion suggest_command(struct span word, unsigned int connections)
{
    const enum message_type older = message_type_named(word);
    struct word_search search = begin_search(word);

    if (older == GB_RUNTO || older == GB_STRAFE)
        return suggest(SPAN("MOVE"));
    for (enum message_type type = GB_UNKNOWN; type < GB_TYPE_COUNT; type++)
        if (vocabulary_find(SIDE_CLIENT, type, connections) != NULL)
            consider(&search, span_of(message_type_name(type)));
    return suggest(search.best);
}

struct suggestion suggest_attribute(struct span name, const struct vocabulary_entry *entry,
                                    struct span command)
{
    struct word_search search = begin_search(name);
    struct span lacking = SPAN("");
    const struct known_attributes *const all = vocabulary_attributes(entry);
    struct span value;

    for (size_t i = 0; i < all->count; i++) {
        const struct known_attribute known = all->items[i];

        consider(&search, known.name);
        if (!known.is_optional && !message_find(command, known.name, &value))
            lacking = known.name;
    }
    return suggest(search.best.size > 0 ? search.best : lacking);
}

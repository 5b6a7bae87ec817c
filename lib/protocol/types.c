#include "lib/protocol/types.h"

#include "lib/protocol/word_table.h"

#define AS_SPAN(name) {#name, sizeof #name - 1},
static const struct span names[GB_TYPE_COUNT] = {{"?", 1},
                                                 SERVER_TYPES(AS_SPAN) COMMAND_TYPES(AS_SPAN)};

#define AS_TRUE(name) [GB_##name] = true,
static const bool is_command[GB_TYPE_COUNT] = {COMMAND_TYPES(AS_TRUE)};

static struct word_table table;

__attribute__((constructor)) static void fill_table(void)
{
    _Static_assert((int)GB_TYPE_COUNT <= WORD_TABLE_MOST_WORDS, "a slot holds a type");
    word_table_fill(&table, names, GB_TYPE_COUNT);
}

enum message_type message_type_named(struct span word)
{
    return (enum message_type)word_table_find(&table, word);
}

const char *message_type_name(enum message_type type)
{
    return names[type].data;
}

bool message_type_is_command(enum message_type type)
{
    return is_command[type];
}

#include "lib/protocol/types.h"

#include <stdint.h>

enum { SLOT_COUNT = 1024 };

#define AS_SPAN(name) {#name, sizeof #name - 1},
static const struct span names[GB_TYPE_COUNT] = {{"?", 1},
                                                 SERVER_TYPES(AS_SPAN) COMMAND_TYPES(AS_SPAN)};

#define AS_TRUE(name) [GB_##name] = true,
static const bool is_command[GB_TYPE_COUNT] = {COMMAND_TYPES(AS_TRUE)};

/* A hash table with linear probing: every line of a tape is looked up here. */
static uint8_t slots[SLOT_COUNT];

static size_t first_slot(struct span word)
{
    size_t hash = 0;

    for (size_t i = 0; i < word.size; i++)
        hash = hash * 37 + ((uint8_t)word.data[i] & 0x1f);
    return hash % SLOT_COUNT;
}

__attribute__((constructor)) static void fill_slots(void)
{
    _Static_assert(GB_TYPE_COUNT <= UINT8_MAX, "a slot holds a type");
    for (size_t type = GB_UNKNOWN + 1; type < GB_TYPE_COUNT; type++) {
        size_t slot = first_slot(names[type]);

        while (slots[slot] != GB_UNKNOWN)
            slot = (slot + 1) % SLOT_COUNT;
        slots[slot] = (uint8_t)type;
    }
}

enum message_type message_type_named(struct span word)
{
    size_t slot = first_slot(word);

    while (slots[slot] != GB_UNKNOWN && !span_equal_nocase(names[slots[slot]], word))
        slot = (slot + 1) % SLOT_COUNT;
    return (enum message_type)slots[slot];
}

const char *message_type_name(enum message_type type)
{
    return names[type].data;
}

bool message_type_is_command(enum message_type type)
{
    return is_command[type];
}

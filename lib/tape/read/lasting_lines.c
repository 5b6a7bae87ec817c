#include "lib/tape/read/lasting_lines.h"

#include "lib/game/names.h"
#include "lib/protocol/message.h"
#include "lib/protocol/roles.h"

static void forget(struct lasting_lines *lasting, size_t index)
{
    free(lasting->lines.items[index].text);
    lasting->lines.items[index].text = NULL;
}

/* A control connection is told the settings of every bot. */
static void replace_setting(struct lasting_lines *lasting, enum message_type type, struct span line)
{
    struct span owner = SPAN("");

    message_find(line, SPAN("BotId"), &owner);
    const size_t kind =
        lookup_add(&lasting->setting_kinds, names_hash(owner) + type, lasting->settings.count);
    if (kind == lasting->settings.count)
        ARRAY_PUSH(&lasting->settings, 0);
    else
        forget(lasting, lasting->settings.items[kind]);
    lasting->settings.items[kind] = lasting->lines.count;
}

bool lasting_lines_outlive_death(enum message_type type)
{
    return role_is_lasting(type) || role_is_setting(type);
}

void lasting_lines_note(struct lasting_lines *lasting, int64_t time_us, struct span line)
{
    const enum message_type type = message_type(line);

    while (role_clears_inventory(type) && lasting->inventory.count > 0)
        forget(lasting, lasting->inventory.items[--lasting->inventory.count]);
    if (role_is_inventory(type))
        ARRAY_PUSH(&lasting->inventory, lasting->lines.count);
    else if (role_is_setting(type))
        replace_setting(lasting, type, line);
    else if (!role_is_lasting(type))
        return;
    ARRAY_PUSH(&lasting->lines, (struct lasting_line){time_us, span_dup(line), line.size});
}

void lasting_lines_free(struct lasting_lines *lasting)
{
    for (size_t i = 0; i < lasting->lines.count; i++)
        forget(lasting, i);
    free(lasting->lines.items);
    free(lasting->inventory.items);
    free(lasting->settings.items);
    lookup_free(&lasting->setting_kinds);
}

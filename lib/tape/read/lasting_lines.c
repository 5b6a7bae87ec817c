#include "lib/tape/read/lasting_lines.h"

#include "lib/game/names.h"
#include "lib/protocol/message.h"
#include "lib/protocol/roles.h"

static void forget(struct beliefs *beliefs, size_t index)
{
    free(beliefs->lines.items[index].text);
    beliefs->lines.items[index].text = NULL;
}

/* A control connection is told the settings of every bot. */
static void replace_setting(struct beliefs *beliefs, enum message_type type, struct span line)
{
    struct span owner = SPAN("");

    message_find(line, SPAN("BotId"), &owner);
    const size_t kind =
        lookup_add(&beliefs->setting_kinds, names_hash(owner) + type, beliefs->settings.count);
    if (kind == beliefs->settings.count)
        ARRAY_PUSH(&beliefs->settings, 0);
    else
        forget(beliefs, beliefs->settings.items[kind]);
    beliefs->settings.items[kind] = beliefs->lines.count;
}

bool beliefs_outlive_death(enum message_type type)
{
    return role_is_lasting(type) || role_is_setting(type);
}

void beliefs_note(struct beliefs *beliefs, int64_t time_us, struct span line)
{
    const enum message_type type = message_type(line);

    while (role_clears_inventory(type) && beliefs->inventory.count > 0)
        forget(beliefs, beliefs->inventory.items[--beliefs->inventory.count]);
    if (role_is_inventory(type))
        ARRAY_PUSH(&beliefs->inventory, beliefs->lines.count);
    else if (role_is_setting(type))
        replace_setting(beliefs, type, line);
    else if (!role_is_lasting(type))
        return;
    ARRAY_PUSH(&beliefs->lines, (struct belief){time_us, span_dup(line), line.size});
}

void beliefs_free(struct beliefs *beliefs)
{
    for (size_t i = 0; i < beliefs->lines.count; i++)
        forget(beliefs, i);
    free(beliefs->lines.items);
    free(beliefs->inventory.items);
    free(beliefs->settings.items);
    lookup_free(&beliefs->setting_kinds);
}

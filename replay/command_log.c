#include "replay/command_log.h"

#include "replay/command_match.h"

static void append_without_noise(struct buffer *text, struct span command)
{
    const enum message_type type = message_type(command);
    struct span rest = command;

    if (type == GB_PASSWORD || type == GB_SETPASS) {
        buffer_printf(text, "%s {Password *}", message_type_name(type));
        return;
    }
    for (struct attribute attribute; message_next_attribute(&rest, &attribute);) {
        if (attribute.value.size == 0 || !likeness_is_noise(type, attribute.name))
            continue;
        const size_t before_value = (size_t)(attribute.value.data - command.data);
        buffer_append(text, span_head(command, before_value));
        buffer_push(text, '*');
        command = span_skip(command, before_value + attribute.value.size);
    }
    buffer_append(text, command);
}

void script_add(struct script *script, int64_t batch, struct span game_time, struct span command)
{
    struct script_entry entry = {.batch = batch, .offset = script->text.size};

    if (span_trim(command).size == 0)
        return;
    span_copy(game_time, entry.game_time, sizeof entry.game_time);
    append_without_noise(&script->text, span_trim(command));
    entry.size = script->text.size - entry.offset;
    ARRAY_PUSH(&script->entries, entry);
}

struct span script_command(const struct script *script, size_t index)
{
    const struct script_entry *const entry = &script->entries.items[index];

    return (struct span){script->text.data + entry->offset, entry->size};
}

void script_free(struct script *script)
{
    free(script->entries.items);
    buffer_free(&script->text);
    *script = (struct script){0};
}

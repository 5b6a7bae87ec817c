#include "replay/server/command_log.h"

#include "lib/protocol/command_match.h"

static void append_without_noise(struct buffer *text, struct span command)
{
    const enum message_type type = message_type(command);
    struct span rest = command;

    if (type == GB_PASSWORD || type == GB_SETPASS) {
        buffer_printf(text, "%s {Password *}", message_type_name(type));
        return;
    }
    for (struct attribute attribute; message_next_attribute(&rest, &attribute);) {
        if (attribute.value.size == 0 || !command_attribute_is_noise(type, attribute.name))
            continue;
        const size_t before_value = (size_t)(attribute.value.data - command.data);
        buffer_append(text, span_head(command, before_value));
        buffer_push(text, '*');
        command = span_skip(command, before_value + attribute.value.size);
    }
    buffer_append(text, command);
}

void command_log_add(struct command_log *log, int64_t batch, struct span game_time,
                     struct span command)
{
    struct logged_command entry = {.batch = batch, .offset = log->text.size};

    if (span_trim(command).size == 0)
        return;
    span_copy(game_time, entry.game_time, sizeof entry.game_time);
    /* The server ignores a command after a blank, so that is kept. */
    if (span_trim(command).data > command.data && span_trim(command).data[-1] != '\0')
        buffer_push(&log->text, ' ');
    append_without_noise(&log->text, span_trim(command));
    entry.size = log->text.size - entry.offset;
    ARRAY_PUSH(&log->entries, entry);
}

struct span command_log_text(const struct command_log *log, size_t index)
{
    const struct logged_command *const entry = &log->entries.items[index];

    return (struct span){log->text.data + entry->offset, entry->size};
}

void command_log_free(struct command_log *log)
{
    free(log->entries.items);
    buffer_free(&log->text);
    *log = (struct command_log){0};
}

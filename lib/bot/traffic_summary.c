#include "lib/bot/traffic_summary.h"

#include <inttypes.h>

#include "lib/protocol/message.h"
#include "lib/protocol/roles.h"
#include "lib/util/text.h"

enum { LONGEST_QUOTE = 200, MOST_PRINTED_LINES = 3 };

void dialogue_sent(struct dialogue *dialogue, struct span bytes)
{
    dialogue->bytes_sent += bytes.size;
    for (struct span line; splitter_next(&dialogue->sent, &bytes, &line);) {
        const size_t at = dialogue->lines_sent++ % DIALOGUE_LINES;

        silence_note_line(&dialogue->silence, conversation_note(&dialogue->conversation, line),
                          line);
        dialogue->recent[at].line.size = dialogue->recent[at].printed.size = 0;
        buffer_append(&dialogue->recent[at].line, span_head(line, LONGEST_QUOTE + 1));
        buffer_append(&dialogue->recent[at].printed, buffer_span(&dialogue->printed));
        dialogue->printed.size = dialogue->lines_printed = 0;
    }
}

static void note_command_before_joining(struct dialogue *dialogue, struct span line)
{
    struct span name;

    /* The server ignores a CONF before INIT, and only Pogamut sends one. */
    dialogue->is_pogamut |= message_type(line) == GB_CONF;
    dialogue->has_heard_init = message_type(line) == role_command_of_step(STEP_JOIN);
    if (dialogue->has_heard_init && message_find(line, SPAN("Name"), &name))
        span_copy(name, dialogue->name, sizeof dialogue->name);
}

void dialogue_heard(struct dialogue *dialogue, struct span bytes)
{
    dialogue->heard.side = SIDE_CLIENT;
    dialogue->bytes_heard += bytes.size;
    for (struct span line; splitter_next(&dialogue->heard, &bytes, &line);) {
        dialogue->commands_heard++;
        dialogue->actions_heard += message_word(line).size > 0 && message_type(line) != GB_PING;
        if (!dialogue->has_heard_init)
            note_command_before_joining(dialogue, line);
    }
}

static void append_shortened(struct buffer *out, struct span line)
{
    for (; line.size > 0 && line.data[0] == '\t'; line = span_skip(line, 1))
        buffer_append(out, SPAN("    "));
    text_append_printable(out, span_head(line, LONGEST_QUOTE));
    buffer_append(out, line.size > LONGEST_QUOTE ? SPAN("...\n") : SPAN("\n"));
}

void dialogue_printed(struct dialogue *dialogue, struct span line)
{
    if (dialogue->lines_printed++ > MOST_PRINTED_LINES)
        return;
    buffer_append(&dialogue->printed, SPAN("      it printed: "));
    append_shortened(&dialogue->printed,
                     dialogue->lines_printed <= MOST_PRINTED_LINES ? line : SPAN("..."));
}

void dialogue_append_place(const struct dialogue *dialogue, struct buffer *out)
{
    if (dialogue->conversation.batch == 0)
        buffer_printf(out, "before the first batch");
    else if (dialogue->is_mid_match)
        buffer_printf(out, "at game time %s", dialogue->conversation.game_time);
    else
        buffer_printf(out, "at game time %s (batch %" PRId64 ")", dialogue->conversation.game_time,
                      dialogue->conversation.batch);
}

void dialogue_append_quote(struct buffer *out, struct span line)
{
    buffer_append(out, SPAN("    "));
    append_shortened(out, line);
}

void dialogue_append_recent(const struct dialogue *dialogue, struct buffer *out)
{
    const size_t end = dialogue->lines_sent;

    for (size_t i = end > DIALOGUE_LINES ? end - DIALOGUE_LINES : 0; i < end; i++) {
        buffer_append(out, buffer_span(&dialogue->recent[i % DIALOGUE_LINES].printed));
        dialogue_append_quote(out, buffer_span(&dialogue->recent[i % DIALOGUE_LINES].line));
    }
}

void dialogue_free(struct dialogue *dialogue)
{
    splitter_free(&dialogue->sent);
    splitter_free(&dialogue->heard);
    buffer_free(&dialogue->printed);
    for (size_t i = 0; i < DIALOGUE_LINES; i++) {
        buffer_free(&dialogue->recent[i].printed);
        buffer_free(&dialogue->recent[i].line);
    }
}

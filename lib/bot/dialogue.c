#include "lib/bot/dialogue.h"

#include <inttypes.h>

#include "lib/protocol/message.h"
#include "lib/protocol/roles.h"
#include "lib/util/text.h"

enum { LONGEST_QUOTE = 200 };

void dialogue_sent(struct dialogue *dialogue, struct span bytes)
{
    dialogue->bytes_sent += bytes.size;
    for (struct span line; splitter_next(&dialogue->sent, &bytes, &line);) {
        struct buffer *const kept = &dialogue->recent[dialogue->lines_sent++ % DIALOGUE_LINES];

        conversation_note(&dialogue->conversation, line);
        kept->size = 0;
        buffer_append(kept, span_head(line, LONGEST_QUOTE + 1));
    }
}

void dialogue_heard(struct dialogue *dialogue, struct span bytes)
{
    dialogue->heard.side = SIDE_CLIENT;
    for (struct span line;
         !dialogue->has_heard_init && splitter_next(&dialogue->heard, &bytes, &line);) {
        /* The server ignores a CONF before INIT, and only Pogamut sends one. */
        dialogue->is_pogamut |= message_type(line) == GB_CONF;
        dialogue->has_heard_init = message_type(line) == role_command_of_step(STEP_JOIN);
    }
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
    for (; line.size > 0 && line.data[0] == '\t'; line = span_skip(line, 1))
        buffer_append(out, SPAN("    "));
    text_append_printable(out, span_head(line, LONGEST_QUOTE));
    buffer_append(out, line.size > LONGEST_QUOTE ? SPAN("...\n") : SPAN("\n"));
}

void dialogue_append_recent(const struct dialogue *dialogue, struct buffer *out)
{
    const size_t end = dialogue->lines_sent;

    for (size_t i = end > DIALOGUE_LINES ? end - DIALOGUE_LINES : 0; i < end; i++)
        dialogue_append_quote(out, buffer_span(&dialogue->recent[i % DIALOGUE_LINES]));
}

void dialogue_free(struct dialogue *dialogue)
{
    splitter_free(&dialogue->sent);
    splitter_free(&dialogue->heard);
    for (size_t i = 0; i < DIALOGUE_LINES; i++)
        buffer_free(&dialogue->recent[i]);
}

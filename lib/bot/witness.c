#include "lib/bot/witness.h"

#include <inttypes.h>

#include "lib/protocol/message.h"
#include "lib/util/parse.h"
#include "lib/util/text.h"

enum { LONGEST_QUOTE = 200 };

static void note_batch(struct witness *witness, struct span line)
{
    struct span time = SPAN("");
    double seconds = 0;

    witness->batch++;
    if (!message_find(line, SPAN("Time"), &time) || !parse_number(span_trim(time), &seconds))
        time = SPAN("?");
    span_copy(span_trim(time), witness->game_time, sizeof witness->game_time);
}

void witness_sent(struct witness *witness, struct span bytes)
{
    witness->bytes_sent += bytes.size;
    for (struct span line; splitter_next(&witness->sent, &bytes, &line);) {
        const enum message_type type = message_type(line);
        struct buffer *const kept = &witness->recent[witness->lines_sent++ % WITNESS_LINES];

        if (type == MSG_BEG)
            note_batch(witness, line);
        witness->ends += type == MSG_END;
        kept->size = 0;
        buffer_append(kept, span_head(line, LONGEST_QUOTE + 1));
    }
}

void witness_heard(struct witness *witness, struct span bytes)
{
    witness->heard.side = SIDE_CLIENT;
    for (struct span line;
         !witness->has_heard_init && splitter_next(&witness->heard, &bytes, &line);) {
        /* The server ignores a CONF before INIT, and only Pogamut sends one. */
        witness->is_pogamut |= message_type(line) == MSG_CONF;
        witness->has_heard_init = message_type(line) == MSG_INIT;
    }
}

void witness_append_place(const struct witness *witness, struct buffer *out)
{
    if (witness->batch == 0)
        buffer_printf(out, "before the first batch");
    else
        buffer_printf(out, "at game time %s (batch %" PRId64 ")", witness->game_time,
                      witness->batch);
}

void witness_append_quote(struct buffer *out, struct span line)
{
    buffer_append(out, SPAN("    "));
    for (; line.size > 0 && line.data[0] == '\t'; line = span_skip(line, 1))
        buffer_append(out, SPAN("    "));
    text_append_printable(out, span_head(line, LONGEST_QUOTE));
    buffer_append(out, line.size > LONGEST_QUOTE ? SPAN("...\n") : SPAN("\n"));
}

void witness_append_recent(const struct witness *witness, struct buffer *out)
{
    const size_t end = witness->lines_sent;

    for (size_t i = end > WITNESS_LINES ? end - WITNESS_LINES : 0; i < end; i++)
        witness_append_quote(out, buffer_span(&witness->recent[i % WITNESS_LINES]));
}

void witness_free(struct witness *witness)
{
    splitter_free(&witness->sent);
    splitter_free(&witness->heard);
    for (size_t i = 0; i < WITNESS_LINES; i++)
        buffer_free(&witness->recent[i]);
}

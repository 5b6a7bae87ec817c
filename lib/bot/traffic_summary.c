#include "lib/bot/traffic_summary.h"

#include <inttypes.h>

#include "lib/protocol/message.h"
#include "lib/protocol/password.h"
#include "lib/protocol/roles.h"
#include "lib/util/text.h"

enum { LONGEST_QUOTE = 200, MOST_PRINTED_LINES = 3 };

void traffic_summary_sent(struct traffic_summary *traffic, struct span bytes)
{
    traffic->bytes_sent += bytes.size;
    for (struct span line; splitter_next(&traffic->sent, &bytes, &line);) {
        const size_t at = traffic->lines_sent++ % TRAFFIC_SUMMARY_LINES;

        silence_note_line(&traffic->silence, frame_position_note(&traffic->frames, line), line);
        traffic->recent[at].line.size = traffic->recent[at].printed.size = 0;
        buffer_append(&traffic->recent[at].line, span_head(line, LONGEST_QUOTE + 1));
        buffer_append(&traffic->recent[at].printed, buffer_span(&traffic->printed));
        traffic->printed.size = traffic->lines_printed = 0;
    }
}

static void note_command_before_joining(struct traffic_summary *traffic, struct span line)
{
    struct span name;

    /* The server ignores a CONF before INIT, and only Pogamut sends one. */
    traffic->is_pogamut |= message_type(line) == GB_CONF;
    traffic->has_heard_init = message_type(line) == role_command_of_step(STEP_JOIN);
    if (traffic->has_heard_init && message_find(line, SPAN("Name"), &name))
        span_copy(name, traffic->name, sizeof traffic->name);
}

void traffic_summary_heard(struct traffic_summary *traffic, struct span bytes)
{
    traffic->heard.side = SIDE_CLIENT;
    traffic->bytes_heard += bytes.size;
    for (struct span line; splitter_next(&traffic->heard, &bytes, &line);) {
        traffic->commands_heard++;
        traffic->actions_heard += message_word(line).size > 0 && message_type(line) != GB_PING;
        if (message_type(line) == GB_PASSWORD || message_type(line) == GB_SETPASS)
            password_note(line);
        if (!traffic->has_heard_init)
            note_command_before_joining(traffic, line);
    }
}

static void append_shortened(struct buffer *out, struct span line)
{
    for (; line.size > 0 && line.data[0] == '\t'; line = span_skip(line, 1))
        buffer_append(out, SPAN("    "));
    text_append_printable(out, span_head(line, LONGEST_QUOTE));
    buffer_append(out, line.size > LONGEST_QUOTE ? SPAN("...\n") : SPAN("\n"));
}

void traffic_summary_printed(struct traffic_summary *traffic, struct span line)
{
    if (traffic->lines_printed++ > MOST_PRINTED_LINES)
        return;
    buffer_append(&traffic->printed, SPAN("      it printed: "));
    append_shortened(&traffic->printed,
                     traffic->lines_printed <= MOST_PRINTED_LINES ? line : SPAN("..."));
}

void traffic_summary_append_place(const struct traffic_summary *traffic, struct buffer *out)
{
    if (traffic->frames.batch == 0)
        buffer_printf(out, "before the first batch");
    else if (traffic->is_mid_match)
        buffer_printf(out, "at game time %s", traffic->frames.game_time);
    else
        buffer_printf(out, "at game time %s (batch %" PRId64 ")", traffic->frames.game_time,
                      traffic->frames.batch);
}

void traffic_summary_append_quote(struct buffer *out, struct span line)
{
    buffer_append(out, SPAN("    "));
    append_shortened(out, line);
}

void traffic_summary_append_recent(const struct traffic_summary *traffic, struct buffer *out)
{
    const size_t end = traffic->lines_sent;

    for (size_t i = end > TRAFFIC_SUMMARY_LINES ? end - TRAFFIC_SUMMARY_LINES : 0; i < end; i++) {
        buffer_append(out, buffer_span(&traffic->recent[i % TRAFFIC_SUMMARY_LINES].printed));
        traffic_summary_append_quote(out,
                                     buffer_span(&traffic->recent[i % TRAFFIC_SUMMARY_LINES].line));
    }
}

void traffic_summary_free(struct traffic_summary *traffic)
{
    splitter_free(&traffic->sent);
    splitter_free(&traffic->heard);
    buffer_free(&traffic->printed);
    for (size_t i = 0; i < TRAFFIC_SUMMARY_LINES; i++) {
        buffer_free(&traffic->recent[i].printed);
        buffer_free(&traffic->recent[i].line);
    }
}

#include "replay/fuzz/varied_source.h"

#include "lib/protocol/open_requests.h"
#include "lib/protocol/roles.h"
#include "lib/util/clock.h"

static const int64_t STALL_US = 2 * SECOND;

struct varied_source {
    struct traffic_source source;
    struct traffic_source *inner;
    struct variation *variation;
    struct splitter lines;
    struct frame_position frames;
    struct splitter commands;
    struct addressee bot;
    bool is_changing; /* from here on a line is sent whole, with the read that ends it */
    enum message_type last_event; /* of the latest read */
    open_requests requests;
    bool skips_path;
    struct buffer line;
    struct buffer held; /* whole lines that have yet to be sent */
    bool is_stalled;
};

static struct varied_source *varied_of(struct traffic_source *source)
{
    return (struct varied_source *)source;
}

static void hear(struct traffic_source *source, struct span bytes)
{
    struct varied_source *const varied = varied_of(source);

    varied->inner->calls->hear(varied->inner, bytes);
    for (struct span command; splitter_next(&varied->commands, &bytes, &command);) {
        const enum message_type type = message_type(command);

        behaviour_note_command(varied->variation->behaviour, command, varied->last_event);
        if (varied->variation->drops_unasked && (role_is_request(type) || type == GB_PING) &&
            message_is_heard_by_server(command))
            open_requests_add(&varied->requests, command, 0, 0);
    }
}

/* What a stall holds back still goes before the close. */
static struct server_step next_step(const struct traffic_source *source)
{
    const struct varied_source *const varied = (const struct varied_source *)source;
    struct server_step step = varied->inner->calls->next_step(varied->inner);

    step.kind = varied->held.size > 0 ? RECORD_DATA : step.kind;
    return step;
}

static struct awaited_commands *awaited(struct traffic_source *source)
{
    return varied_of(source)->inner->calls->awaited(varied_of(source)->inner);
}

static bool is_unasked(struct varied_source *varied, enum message_type type, struct span line)
{
    if (type == GB_IPTH || type == GB_EPTH)
        return varied->skips_path;
    if (type != GB_PONG && role_request_of(type) == GB_UNKNOWN)
        return false;
    const size_t asked = open_requests_find_answered(&varied->requests, type, line);

    if (asked != NO_INDEX)
        open_requests_remove(&varied->requests, asked);
    varied->skips_path = asked == NO_INDEX;
    return asked == NO_INDEX;
}

static void hold_line(struct varied_source *varied, enum message_type type, struct span line,
                      int64_t time_us)
{
    struct variation *const variation = varied->variation;

    varied->line.size = 0;
    buffer_append(&varied->line, line);
    for (size_t i = 0; i < variation->count; i++) {
        struct active_mutation *const active = &variation->mutations[i];

        if (active->changes_lines && active->mutation.kind->type == type && type != GB_UNKNOWN &&
            time_us >= active->due_us &&
            mutation_edit(active->mutation.kind, &varied->bot, &varied->line))
            active->done_us = clock_earlier(active->done_us, time_us);
    }
    if (varied->line.size == 0)
        return;
    buffer_append(&varied->held, buffer_span(&varied->line));
    buffer_append(&varied->held, SPAN("\r\n"));
}

static bool is_in_stall(struct variation *variation, int64_t time_us)
{
    for (size_t i = 0; i < variation->count; i++) {
        struct active_mutation *const active = &variation->mutations[i];

        if (active->mutation.kind->effect != EFFECT_STALL || time_us < active->due_us)
            continue;
        active->done_us = clock_earlier(active->done_us, time_us);
        if (time_us < active->done_us + STALL_US)
            return true;
    }
    return false;
}

/* Until the bot has joined, and in other dialects, reads pass as they are. */
static struct span begin_read(struct traffic_source *source)
{
    struct varied_source *const varied = varied_of(source);
    const struct server_step step = varied->inner->calls->next_step(varied->inner);
    const struct span read =
        step.kind == RECORD_DATA ? varied->inner->calls->begin_read(varied->inner) : SPAN("");
    struct span rest = read;

    varied->is_changing |= varied->variation->is_varied && varied->bot.id[0] != '\0' &&
                           splitter_partial(&varied->lines).size == 0 && varied->frames.depth == 0;
    varied->last_event = GB_UNKNOWN;
    for (struct span line; splitter_next(&varied->lines, &rest, &line);) {
        const enum message_type type = frame_position_note(&varied->frames, line);
        const bool is_dropped = varied->variation->drops_unasked && is_unasked(varied, type, line);

        addressee_note(&varied->bot, type, line);
        varied->last_event = role_is_event(type) ? type : varied->last_event;
        if (varied->is_changing && !is_dropped)
            hold_line(varied, type, line, step.time_us);
    }
    if (!varied->is_changing)
        return read;
    varied->is_stalled = step.kind == RECORD_DATA && is_in_stall(varied->variation, step.time_us);
    return varied->is_stalled ? SPAN("") : buffer_span(&varied->held);
}

static void end_read(struct traffic_source *source)
{
    struct varied_source *const varied = varied_of(source);

    if (!varied->is_stalled)
        varied->held.size = 0;
    if (varied->inner->calls->next_step(varied->inner).kind == RECORD_DATA)
        varied->inner->calls->end_read(varied->inner);
}

static bool leave(struct traffic_source *source)
{
    return varied_of(source)->inner->calls->leave(varied_of(source)->inner);
}

static void release(struct traffic_source *source)
{
    struct varied_source *const varied = varied_of(source);

    varied->inner->calls->release(varied->inner);
    splitter_free(&varied->lines);
    splitter_free(&varied->commands);
    open_requests_free(&varied->requests);
    buffer_free(&varied->line);
    buffer_free(&varied->held);
    free(varied);
}

struct traffic_source *varied_source_wrap(void *variation, struct traffic_source *inner)
{
    static const struct traffic_calls calls = {hear,     next_step, awaited, begin_read,
                                               end_read, leave,     release};
    struct varied_source *const varied = xmalloc(sizeof *varied);

    *varied = (struct varied_source){
        {&calls, inner->connection}, inner, variation, .commands.side = SIDE_CLIENT};
    return &varied->source;
}

#include "replay/fuzz/responder.h"

#include "lib/protocol/roles.h"

/* The tape has this long to bring its own reply. */
enum { BATCHES_OF_PATIENCE = 2 };

void responder_hear(struct responder *responder, struct span command)
{
    const enum message_type type = message_type(command);

    if ((role_is_request(type) || type == GB_PING) && message_is_heard_by_server(command))
        open_requests_add(&responder->open, command, responder->frames.batch, 0);
}

static struct span value_in(struct span line, struct span name, struct span otherwise)
{
    message_find(line, name, &otherwise);
    return otherwise;
}

static bool is_to_be_sent(struct responder *responder, struct span line)
{
    const enum message_type type = message_type(line);

    if (type == GB_IPTH || type == GB_EPTH)
        return !responder->skips_path && (type == GB_EPTH || !responder->empties_paths);
    if (type != GB_PONG && role_request_of(type) == GB_UNKNOWN)
        return true;
    const size_t asked = open_requests_find_answered(&responder->open, type, line);
    responder->skips_path = asked == NO_INDEX;
    if (asked != NO_INDEX)
        open_requests_remove(&responder->open, asked);
    return asked != NO_INDEX;
}

static void pass_lines(struct responder *responder, struct span read)
{
    const size_t start = responder->out.size;

    while (read.size > 0) {
        struct span line;
        const bool is_whole = span_cut(&read, '\n', &line);

        line.size += is_whole;
        if (!is_to_be_sent(responder, is_whole ? span_head(line, line.size - 1) : SPAN("")))
            continue;
        frame_position_note(&responder->frames, line);
        buffer_append(&responder->out, line);
    }
    if (responder->path_finder != NULL)
        path_finder_note_sent(responder->path_finder,
                              span_skip(buffer_span(&responder->out), start));
}

/* Without the map's walls, every ray is clear and every place within reach. */
static void make_up_reply(struct responder *responder, const struct open_request *request,
                          struct buffer *reply)
{
    const struct span line = buffer_span(&request->line);
    const struct span id = value_in(line, SPAN("Id"), SPAN(""));
    const struct span from = value_in(line, SPAN("From"), SPAN("0.00,0.00,0.00"));
    const struct span to = value_in(line, SPAN("To"), from);

    if (request->type == GB_PING) {
        buffer_printf(reply, "PONG {Time %s}\r\n", responder->frames.game_time);
    } else if (request->type == GB_CHECKREACH) {
        buffer_printf(reply, "RCH {Id %.*s} {Reachable True} {From %.*s}\r\n", SPAN_ARGS(id),
                      SPAN_ARGS(from));
    } else if (request->type != GB_GETPATH) {
        buffer_printf(reply, "%s {Id %.*s} {From %.*s} {To %.*s} {Result False}%s\r\n",
                      request->type == GB_TRACE ? "TRC" : "FTR", SPAN_ARGS(id), SPAN_ARGS(from),
                      SPAN_ARGS(to),
                      request->type == GB_TRACE
                          ? " {HitId None} {HitLocation 0.00,0.00,0.00} {HitNormal 0.00,0.00,0.00}"
                          : "");
    } else if (!path_finder_answer(responder->path_finder, line, reply)) {
        buffer_printf(reply, "SPTH {MessageId %.*s}\r\nEPTH\r\n", SPAN_ARGS(id));
    }
}

static bool has_overdue_request(const struct responder *responder)
{
    return responder->path_finder != NULL && responder->open.count > 0 &&
           responder->frames.depth == 0 &&
           responder->frames.batch - responder->open.items[0].batch >= BATCHES_OF_PATIENCE;
}

struct span responder_rewrite(struct responder *responder, struct span read)
{
    const bool skipped_path = responder->skips_path;
    struct buffer replies = {0};

    responder->out.size = 0;
    for (size_t left = responder->open.count; left > 0 && has_overdue_request(responder); left--) {
        replies.size = 0;
        make_up_reply(responder, &responder->open.items[0], &replies);
        pass_lines(responder, buffer_span(&replies));
    }
    buffer_free(&replies);
    responder->skips_path = skipped_path;
    pass_lines(responder, read);
    return buffer_span(&responder->out);
}

void responder_free(struct responder *responder)
{
    open_requests_free(&responder->open);
    path_finder_free(responder->path_finder);
    buffer_free(&responder->out);
}

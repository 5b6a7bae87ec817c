#include "replay/source/reply_ids.h"

#include "lib/protocol/message.h"
#include "lib/protocol/roles.h"

enum { LONGEST_HELD_LINE = 64 << 10 };

void reply_ids_note_recorded(struct reply_ids *ids, struct span command)
{
    if (role_is_request(message_type(command)))
        open_requests_add(&ids->recorded, command, 0, false);
}

void reply_ids_note_live(struct reply_ids *ids, struct span command, int64_t batch)
{
    if (role_is_request(message_type(command)))
        open_requests_add(&ids->live, command, batch, false);
}

/* The live request that the reply with this recorded id answers. */
static size_t find_asker(struct reply_ids *ids, enum message_type type, struct span id)
{
    const size_t recorded = open_requests_find(&ids->recorded, type, &id, NULL);
    const struct open_request *const question =
        recorded != NO_INDEX ? &ids->recorded.items[recorded] : NULL;
    size_t asker = open_requests_find(&ids->live, type, &id, question);

    /* A tape of the server's side alone does not tell what was asked: then order decides. */
    if (asker == NO_INDEX &&
        (question != NULL || open_requests_find(&ids->recorded, type, NULL, NULL) == NO_INDEX))
        asker = open_requests_find(&ids->live, type, NULL, question);
    if (question != NULL)
        open_requests_remove(&ids->recorded, recorded);
    return asker;
}

static void append_line(struct reply_ids *ids, struct span line)
{
    const enum message_type type = message_type(line);
    struct span id;

    const size_t asker =
        role_request_of(type) != GB_UNKNOWN && message_find(line, role_id_attribute(type), &id)
            ? find_asker(ids, role_request_of(type), id)
            : NO_INDEX;
    if (asker != NO_INDEX) {
        const size_t before_id = (size_t)(id.data - line.data);

        buffer_append(&ids->out, span_head(line, before_id));
        buffer_append(&ids->out, open_request_id(&ids->live.items[asker]));
        line = span_skip(line, before_id + id.size);
        open_requests_remove(&ids->live, asker);
    }
    buffer_append(&ids->out, line);
}

static bool has_foreign_id(const struct reply_ids *ids)
{
    for (size_t i = 0; i < ids->live.count; i++) {
        const struct span id = open_request_id(&ids->live.items[i]);

        if (open_requests_find(&ids->recorded, ids->live.items[i].type, &id, NULL) == NO_INDEX)
            return true;
    }
    return false;
}

static bool may_start_reply(struct span start)
{
    const struct span word = message_word(start);

    for (enum message_type type = GB_UNKNOWN; type < GB_TYPE_COUNT; type++)
        if (role_request_of(type) != GB_UNKNOWN &&
            span_equal_nocase(span_head(span_of(message_type_name(type)), word.size), word))
            return true;
    return false;
}

/*
 * A read can end inside a reply. Its start is held back only if it may need a new id; otherwise the
 * recorded boundary stays, and the line is followed just to see which request it settles.
 */
static void take_piece(struct reply_ids *ids, struct span piece, bool ends_line)
{
    const bool is_being_sent = ids->is_inside_line;

    if (ids->held.size < LONGEST_HELD_LINE || !is_being_sent)
        buffer_append(&ids->held, piece);
    const struct span line = buffer_span(&ids->held);
    if (is_being_sent) {
        const size_t size = ids->out.size;

        if (ends_line)
            append_line(ids, line);
        ids->out.size = size;
        buffer_append(&ids->out, piece);
    } else if (ends_line) {
        append_line(ids, line);
    } else if (line.size >= LONGEST_HELD_LINE || !has_foreign_id(ids) || !may_start_reply(line)) {
        buffer_append(&ids->out, line);
        ids->is_inside_line = true;
    }
    if (ends_line) {
        ids->held.size = 0;
        ids->is_inside_line = false;
    }
}

struct span reply_ids_rewrite(struct reply_ids *ids, struct span bytes)
{
    ids->out.size = 0;
    while (bytes.size > 0) {
        struct span piece;
        const bool ends_line = span_cut(&bytes, '\n', &piece);

        piece.size += ends_line;
        take_piece(ids, piece, ends_line);
    }
    return buffer_span(&ids->out);
}

struct span reply_ids_take_held(struct reply_ids *ids)
{
    const struct span held = ids->is_inside_line ? SPAN("") : buffer_span(&ids->held);

    ids->held.size = 0;
    return held;
}

const struct open_request *reply_ids_find_unrecorded(const struct reply_ids *ids,
                                                     enum message_type type)
{
    for (size_t i = 0; i < ids->live.count; i++)
        if (ids->live.items[i].type == type &&
            open_requests_find(&ids->recorded, type, NULL, &ids->live.items[i]) == NO_INDEX)
            return &ids->live.items[i];
    return NULL;
}

void reply_ids_forget(struct reply_ids *ids, const struct open_request *request)
{
    open_requests_remove(&ids->live, (size_t)(request - ids->live.items));
}

const struct open_request *reply_ids_next_overdue(struct reply_ids *ids, int64_t batch)
{
    for (size_t i = 0; i < ids->live.count; i++) {
        struct open_request *const request = &ids->live.items[i];

        if (!request->mark && request->batch <= batch) {
            request->mark = true;
            return request;
        }
    }
    return NULL;
}

void reply_ids_free(struct reply_ids *ids)
{
    open_requests_free(&ids->recorded);
    open_requests_free(&ids->live);
    buffer_free(&ids->held);
    buffer_free(&ids->out);
}

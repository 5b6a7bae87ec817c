#include "replay/reply_ids.h"

#include "lib/protocol/roles.h"
#include "replay/command_match.h"

enum { MOST_PENDING = 256, LONGEST_HELD_LINE = 64 << 10 };

static const size_t NOT_FOUND = SIZE_MAX;

static void forget(request_list *requests, size_t index)
{
    buffer_free(&requests->items[index].line);
    ARRAY_REMOVE(requests, index, 1);
}

static void remember(request_list *requests, struct span command, int64_t batch)
{
    struct request request = {.type = message_type(command), .batch = batch};

    if (!role_is_request(request.type))
        return;
    if (requests->count == MOST_PENDING)
        forget(requests, 0);
    buffer_append(&request.line, command);
    ARRAY_PUSH(requests, request);
}

void answers_note_recorded(struct answers *answers, struct span command)
{
    remember(&answers->recorded, command, 0);
}

void answers_note_live(struct answers *answers, struct span command, int64_t batch)
{
    remember(&answers->live, command, batch);
}

static struct span id_of(const struct request *request)
{
    struct span id = SPAN("");

    message_find(buffer_span(&request->line), role_id_attribute(request->type), &id);
    return id;
}

/* The oldest request of that type that has this id and asks this; either can be NULL for any. */
static size_t find(const request_list *requests, enum message_type type, const struct span *id,
                   const struct request *question)
{
    static const struct likeness likeness = {.tolerance = USUAL_TOLERANCE};

    for (size_t i = 0; i < requests->count; i++) {
        const struct request *const request = &requests->items[i];

        if (request->type == type && (id == NULL || span_equal(id_of(request), *id)) &&
            (question == NULL ||
             likeness_holds(&likeness, buffer_span(&request->line), buffer_span(&question->line))))
            return i;
    }
    return NOT_FOUND;
}

/* The live request that the reply with this recorded id answers. */
static size_t find_asker(struct answers *answers, enum message_type type, struct span id)
{
    const size_t recorded = find(&answers->recorded, type, &id, NULL);
    const struct request *const question =
        recorded != NOT_FOUND ? &answers->recorded.items[recorded] : NULL;
    size_t asker = find(&answers->live, type, &id, question);

    /* A tape of the server's side alone does not tell what was asked: then order decides. */
    if (asker == NOT_FOUND &&
        (question != NULL || find(&answers->recorded, type, NULL, NULL) == NOT_FOUND))
        asker = find(&answers->live, type, NULL, question);
    if (question != NULL)
        forget(&answers->recorded, recorded);
    return asker;
}

static void append_line(struct answers *answers, struct span line)
{
    const enum message_type type = message_type(line);
    struct span id;

    const size_t asker =
        role_request_of(type) != GB_UNKNOWN && message_find(line, role_id_attribute(type), &id)
            ? find_asker(answers, role_request_of(type), id)
            : NOT_FOUND;
    if (asker != NOT_FOUND) {
        const size_t before_id = (size_t)(id.data - line.data);

        buffer_append(&answers->out, span_head(line, before_id));
        buffer_append(&answers->out, id_of(&answers->live.items[asker]));
        line = span_skip(line, before_id + id.size);
        forget(&answers->live, asker);
    }
    buffer_append(&answers->out, line);
}

static bool has_foreign_id(const struct answers *answers)
{
    for (size_t i = 0; i < answers->live.count; i++) {
        const struct span id = id_of(&answers->live.items[i]);

        if (find(&answers->recorded, answers->live.items[i].type, &id, NULL) == NOT_FOUND)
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
static void take_piece(struct answers *answers, struct span piece, bool ends_line)
{
    const bool is_being_sent = answers->is_inside_line;

    if (answers->held.size < LONGEST_HELD_LINE || !is_being_sent)
        buffer_append(&answers->held, piece);
    const struct span line = buffer_span(&answers->held);
    if (is_being_sent) {
        const size_t size = answers->out.size;

        if (ends_line)
            append_line(answers, line);
        answers->out.size = size;
        buffer_append(&answers->out, piece);
    } else if (ends_line) {
        append_line(answers, line);
    } else if (line.size >= LONGEST_HELD_LINE || !has_foreign_id(answers) ||
               !may_start_reply(line)) {
        buffer_append(&answers->out, line);
        answers->is_inside_line = true;
    }
    if (ends_line) {
        answers->held.size = 0;
        answers->is_inside_line = false;
    }
}

struct span answers_rewrite(struct answers *answers, struct span bytes)
{
    answers->out.size = 0;
    while (bytes.size > 0) {
        struct span piece;
        const bool ends_line = span_cut(&bytes, '\n', &piece);

        piece.size += ends_line;
        take_piece(answers, piece, ends_line);
    }
    return buffer_span(&answers->out);
}

struct span answers_take_held(struct answers *answers)
{
    const struct span held = answers->is_inside_line ? SPAN("") : buffer_span(&answers->held);

    answers->held.size = 0;
    return held;
}

const struct request *answers_next_overdue(struct answers *answers, int64_t batch)
{
    for (size_t i = 0; i < answers->live.count; i++) {
        struct request *const request = &answers->live.items[i];

        if (!request->is_reported && request->batch <= batch) {
            request->is_reported = true;
            return request;
        }
    }
    return NULL;
}

void answers_free(struct answers *answers)
{
    request_list *const lists[] = {&answers->recorded, &answers->live};

    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        while (lists[i]->count > 0)
            forget(lists[i], lists[i]->count - 1);
        free(lists[i]->items);
    }
    buffer_free(&answers->held);
    buffer_free(&answers->out);
}

#include "analyze/report/quotes.h"

#include "analyze/report/data.h"
#include "lib/util/clock.h"
#include "lib/util/text.h"

enum { LONGEST_LINE = 640 };

/* Most lines that are held are let go again, so they wait unspelled. */
struct held_line {
    int64_t number;
    struct line line;
    bool is_event;
    struct buffer text; /* of its shape; only the first LONGEST_LINE bytes if that has no holes */
    size_t size;        /* of the whole of that */
    ARRAY(struct tuple) tuples;
};

struct quoter {
    struct buffer *json;
    int64_t tape_id;
    const struct quoted_moment *next; /* the first that has not passed */
    const struct quoted_moment *end;
    int64_t line_count;
    bool was_nav;
    size_t lines_to_follow;          /* the last moment still needs this many */
    ARRAY(struct held_line *) held;  /* for the next moment */
    ARRAY(struct held_line *) spare; /* with memory to use again */
};

static bool is_event(enum message_type type)
{
    static const bool events[GB_TYPE_COUNT] = {
        [GB_SPW] = true, [GB_DIE] = true, [GB_KIL] = true, [GB_DAM] = true,
        [GB_HIT] = true, [GB_IPK] = true, [GB_CWP] = true, [GB_WAL] = true,
        [GB_FAL] = true, [GB_BMP] = true, [GB_VMS] = true, [GB_VMT] = true};

    return events[type];
}

static void append_line(const struct quoter *quoter, const struct held_line *held)
{
    struct buffer *const json = quoter->json;
    struct buffer text = {0};

    tuples_append_line(&text, buffer_span(&held->text), (unsigned)held->tuples.count,
                       held->tuples.items);
    const size_t size = held->tuples.count > 0 ? text.size : held->size;

    if (size > LONGEST_LINE) {
        text.size = LONGEST_LINE;
        buffer_printf(&text, "… (%s in all)", text_size(size).text);
    }
    buffer_printf(json, ",[%lld,%lld,%lld,", (long long)quoter->tape_id,
                  (long long)held->line.connection, (long long)held->number);
    sql_append_real(json, clock_seconds(held->line.time_us));
    buffer_append(json, held->line.side == SIDE_CLIENT ? SPAN(",1") : SPAN(",0"));
    buffer_append(json, held->is_event ? SPAN(",1,") : SPAN(",0,"));
    data_append_text(json, buffer_span(&text));
    buffer_push(json, ']');
    buffer_free(&text);
}

static void append_held(struct quoter *quoter)
{
    for (size_t i = 0; i < quoter->held.count; i++) {
        append_line(quoter, quoter->held.items[i]);
        ARRAY_PUSH(&quoter->spare, quoter->held.items[i]);
    }
    quoter->held.count = 0;
}

static void hold_line(struct quoter *quoter, const struct typed_line *typed)
{
    const struct shape *const shape = typed->shape;
    struct held_line *const held = quoter->spare.count > 0
                                       ? quoter->spare.items[--quoter->spare.count]
                                       : xcalloc(1, sizeof *held);

    held->number = quoter->line_count;
    held->line = typed->line;
    held->is_event = typed->line.side == SIDE_SERVER && is_event(shape->type);
    held->size = shape->text.size;
    held->text.size = held->tuples.count = 0;
    buffer_append(&held->text,
                  span_head(shape->text, shape->hole_count > 0 ? SIZE_MAX : LONGEST_LINE));
    for (unsigned i = 0; i < shape->hole_count; i++)
        ARRAY_PUSH(&held->tuples, typed->tuples[i]);
    ARRAY_PUSH(&quoter->held, held);
}

static void drop_held(struct quoter *quoter, size_t index)
{
    ARRAY_PUSH(&quoter->spare, quoter->held.items[index]);
    ARRAY_REMOVE(&quoter->held, index, 1);
}

/* Of the lines that are no longer among the latest, only the last few events stay. */
static void thin_held(struct quoter *quoter)
{
    const size_t latest = quoter->next->lines / 2;

    if (quoter->held.count <= latest)
        return;
    const size_t leaving = quoter->held.count - latest - 1;

    if (!quoter->held.items[leaving]->is_event)
        drop_held(quoter, leaving);
    else if (leaving >= quoter->next->lines / 4)
        drop_held(quoter, 0);
}

static void take_line(struct quoter *quoter, const struct typed_line *typed)
{
    const int64_t time_us = typed->line.time_us;
    const bool is_nav = typed->shape->type == GB_NAV;
    const bool repeats_nav = is_nav && quoter->was_nav;

    quoter->line_count++;
    quoter->was_nav = is_nav;
    /* A batch can list dozens of points in sight, which would crowd out all else. */
    if (repeats_nav)
        return;
    for (; quoter->next < quoter->end && time_us > quoter->next->at_us; quoter->next++)
        quoter->lines_to_follow = quoter->next->lines / 4;
    if (quoter->lines_to_follow > 0) {
        quoter->lines_to_follow--;
        hold_line(quoter, typed);
        append_held(quoter);
    } else if (quoter->next < quoter->end && time_us >= quoter->next->from_us) {
        hold_line(quoter, typed);
        thin_held(quoter);
    }
}

bool quotes_append(struct buffer *json, int64_t tape_id, struct typed_reader *lines,
                   const struct quoted_moment *moments, size_t count)
{
    struct quoter quoter = {json, tape_id, moments, .end = moments + count};
    bool is_complete = false;

    for (const struct typed_line *typed;
         !is_complete && (typed = typed_reader_next(lines)) != NULL;) {
        take_line(&quoter, typed);
        is_complete = quoter.next == quoter.end && quoter.lines_to_follow == 0;
    }
    append_held(&quoter);
    for (size_t i = 0; i < quoter.spare.count; i++) {
        buffer_free(&quoter.spare.items[i]->text);
        free(quoter.spare.items[i]->tuples.items);
        free(quoter.spare.items[i]);
    }
    free((void *)quoter.spare.items);
    free((void *)quoter.held.items);
    return is_complete;
}

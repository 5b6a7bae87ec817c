#include "lib/tape/read/typed_lines.h"

#include "lib/protocol/message.h"
#include "lib/protocol/splitter.h"
#include "lib/tape/read/cursor.h"
#include "lib/tape/read/read_ahead.h"

struct direction {
    struct splitter splitter;
    struct buffer spelled; /* the last of the block's lines that had to be spelled */
    struct span unread;    /* the end of that, which a later read brings */
    bool follows_gap;
};

struct typed_reader {
    struct tape *tape;
    struct cursor *cursor;
    struct read_ahead ahead;
    struct direction directions[SIDE_COUNT];
    struct record record; /* its bytes are those that the splitter has yet to get */
    size_t typed_bytes;   /* how much more of the record is in `ahead.typed` */
    bool has_cuts;        /* there is more to do when its lines have been given */
    bool has_ended;
    struct typed_line typed;
};

struct typed_reader *typed_reader_open(struct tape *tape, int64_t connection,
                                       struct task_pool *pool)
{
    struct typed_reader *const reader = xcalloc(1, sizeof *reader);

    reader->tape = tape;
    reader->cursor = cursor_open(tape, connection);
    reader->ahead.pool = pool;
    reader->directions[SIDE_CLIENT].splitter.side = SIDE_CLIENT;
    reader->typed.line.connection = connection;
    cursor_load_typed(reader->cursor, &reader->ahead);
    return reader;
}

void typed_reader_close(struct typed_reader *reader)
{
    read_ahead_free(&reader->ahead);
    cursor_close(reader->cursor);
    for (size_t side = 0; side < SIDE_COUNT; side++) {
        splitter_free(&reader->directions[side].splitter);
        buffer_free(&reader->directions[side].spelled);
    }
    typed_line_free(&reader->typed);
    free(reader);
}

void typed_reader_look_ahead(struct typed_reader *reader, size_t blocks)
{
    reader->ahead.depth = blocks;
}

static struct typed_line *give_line(struct typed_reader *reader, enum side side, bool is_cut_off,
                                    bool has_bare_lf)
{
    struct line *const line = &reader->typed.line;

    line->time_us = reader->record.time_us;
    line->side = side;
    line->is_cut_off = is_cut_off;
    line->has_bare_lf = has_bare_lf;
    line->follows_gap = reader->directions[side].follows_gap;
    reader->directions[side].follows_gap = false;
    return &reader->typed;
}

static struct typed_line *give_text(struct typed_reader *reader, enum side side, bool is_cut_off)
{
    typed_line_read_text(&reader->typed, message_type(reader->typed.line.text));
    return give_line(reader, side, is_cut_off, reader->directions[side].splitter.has_bare_lf);
}

/* A template has a shape if it is one line with the usual end, and its type has no hole. */
static void read_template(struct typed_template *template, enum side side)
{
    struct span text = template->text;
    struct span lead;

    template->use = TEMPLATE_ODD;
    if (text.size < 2 || memcmp(text.data + text.size - 2, "\r\n", 2) != 0)
        return;
    text.size -= 2;
    if (side == SIDE_CLIENT && memchr(text.data, '\r', text.size) != NULL)
        return;
    span_cut(&(struct span){text.data, text.size}, '{', &lead);
    if (template->hole_count > 0 && memchr(lead.data, SHAPE_HOLE, lead.size) != NULL)
        return;
    template->use = TEMPLATE_SHAPED;
    shape_set(&template->shape, text, message_type(text), template->hole_count);
}

/* Gives the block's next line as it is if it can, and otherwise spells it into `unread`. */
static struct typed_line *take_entry(struct typed_reader *reader, struct direction *direction)
{
    struct typed_block *const block = &reader->ahead.typed;
    const enum side side = reader->record.side;
    const struct typed_entry entry = block->lines[side].items[block->lines_taken[side]++];
    struct typed_template *const template = &block->templates.items[entry.template];
    const struct tuple *const tuples =
        template->hole_count > 0 ? &block->tuples.items[entry.first_tuple] : NULL;

    if (template->use == TEMPLATE_UNREAD)
        read_template(template, side);
    if (template->use == TEMPLATE_SHAPED && entry.size <= reader->typed_bytes &&
        splitter_is_between_lines(&direction->splitter)) {
        reader->typed_bytes -= entry.size;
        reader->typed.shape = &template->shape;
        reader->typed.tuples = tuples;
        reader->typed.line.text = tuples == NULL ? template->shape.text : (struct span){0};
        return give_line(reader, side, false, false);
    }
    direction->spelled.size = 0;
    tuples_append_line(&direction->spelled, template->text, template->hole_count, tuples);
    direction->unread = buffer_span(&direction->spelled);
    return NULL;
}

/* The next line that the current record completes; or NULL. */
static struct typed_line *next_in_record(struct typed_reader *reader)
{
    struct record *const record = &reader->record;
    struct direction *const direction = &reader->directions[record->side];

    for (;;) {
        if (record->bytes.size > 0 &&
            splitter_next(&direction->splitter, &record->bytes, &reader->typed.line.text))
            return give_text(reader, record->side, false);
        if (reader->typed_bytes == 0)
            return NULL;
        struct typed_line *const line =
            direction->unread.size == 0 ? take_entry(reader, direction) : NULL;

        if (line != NULL)
            return line;
        record->bytes = span_head(direction->unread, reader->typed_bytes);
        direction->unread = span_skip(direction->unread, record->bytes.size);
        reader->typed_bytes -= record->bytes.size;
    }
}

/* The next line that the current record cuts off; or NULL. */
static struct typed_line *next_cut_off(struct typed_reader *reader)
{
    for (enum side side = SIDE_SERVER; side <= SIDE_CLIENT; side++) {
        struct direction *const direction = &reader->directions[side];

        if ((reader->has_ended ||
             (reader->record.kind != RECORD_DATA && reader->record.side == side)) &&
            splitter_finish(&direction->splitter, &reader->typed.line.text))
            return give_text(reader, side, true);
    }
    reader->directions[reader->record.side].follows_gap |= reader->record.kind == RECORD_GAP;
    reader->has_cuts = false;
    return NULL;
}

static bool may_grow(const struct typed_reader *reader)
{
    struct error ignored;
    const struct connection *const connection =
        tape_connection(reader->tape, reader->typed.line.connection, &ignored);

    return connection != NULL && tape_may_add_to(reader->tape, connection);
}

/* A connection that was followed live can end with no record to cut its open lines off. */
static bool next_record(struct typed_reader *reader)
{
    struct record *const record = &reader->record;

    if (reader->has_ended)
        return false;
    const bool is_read = cursor_next(reader->cursor, record);

    reader->has_ended = cursor_is_at_end(reader->cursor) && !may_grow(reader);
    reader->has_cuts = reader->has_ended || (is_read && record->kind != RECORD_DATA);
    if (is_read && record->bytes.data == NULL) {
        reader->typed_bytes = record->bytes.size;
        record->bytes.size = 0;
    }
    return is_read || reader->has_ended;
}

struct typed_line *typed_reader_next(struct typed_reader *reader)
{
    struct typed_line *line = NULL;

    do {
        line = next_in_record(reader);
        if (line == NULL && reader->has_cuts)
            line = next_cut_off(reader);
    } while (line == NULL && next_record(reader));
    return line;
}

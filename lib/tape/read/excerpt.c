#include "lib/tape/read/excerpt.h"

#include <inttypes.h>

#include "lib/protocol/frame_position.h"
#include "lib/protocol/message.h"
#include "lib/protocol/roles.h"
#include "lib/protocol/splitter.h"
#include "lib/tape/block.h"
#include "lib/tape/read/cursor.h"
#include "lib/tape/read/lasting_lines.h"
#include "lib/tape/write/copy.h"
#include "lib/util/clock.h"

struct excerpt {
    struct record_source source; /* first, so that a pointer to it is one to the excerpt */
    struct tape *tape;
    struct window window;
    struct cursor *cursor;
    struct splitter splitters[SIDE_COUNT];
    struct frame_position frames;

    struct block prefix; /* given before the cursor's records */
    struct block_position prefix_position;
    bool drops_next_lf; /* the client's next read starts with the LF of a line that was left out */
    bool is_over;
};

static void rewind_to_start(struct excerpt *excerpt)
{
    cursor_close(excerpt->cursor);
    excerpt->cursor = cursor_open(excerpt->tape, excerpt->source.connection.id);
    frame_position_note_gap(&excerpt->frames);
    for (enum side side = SIDE_SERVER; side <= SIDE_CLIENT; side++) {
        splitter_free(&excerpt->splitters[side]);
        excerpt->splitters[side] = (struct splitter){.side = side};
    }
}

/* Takes the record's next line, and keeps track of the frame that the server is in. */
static bool take_line(struct excerpt *excerpt, struct record *record, struct span *line)
{
    struct splitter *const splitter = &excerpt->splitters[record->side];

    if (record->kind == RECORD_GAP && record->side == SIDE_SERVER)
        frame_position_note_gap(&excerpt->frames);
    if (record->kind != RECORD_DATA)
        splitter_finish(splitter, line);
    if (!splitter_next(splitter, &record->bytes, line))
        return false;
    if (record->side == SIDE_SERVER)
        frame_position_note(&excerpt->frames, *line);
    return true;
}

/* Bytes of one side and time join into one read. */
static void add_bytes(struct block *block, enum side side, int64_t time_us, struct span bytes)
{
    struct block_entry *const last = block->entries.count > 0 ? &ARRAY_LAST(&block->entries) : NULL;

    if (last != NULL && last->side == side && last->time_us == time_us) {
        last->size += bytes.size;
        buffer_append(&block->streams[side], bytes);
    } else if (bytes.size > 0) {
        block_append(block, &(struct record){.time_us = time_us, .side = side, .bytes = bytes});
    }
}

static void add_line(struct block *block, const struct record *record, struct span line)
{
    add_bytes(block, record->side, record->time_us, line);
    add_bytes(block, record->side, record->time_us, SPAN("\r\n"));
}

static void note_lasting_line(struct lasting_lines *lasting, const struct record *record,
                              struct span line)
{
    if (record->side == SIDE_SERVER)
        lasting_lines_note(lasting, record->time_us, line);
}

/* Leaves `record` on what follows the handshake. False if the window starts before that. */
static bool read_handshake(struct excerpt *excerpt, struct record *record,
                           struct lasting_lines *lasting)
{
    while (cursor_next(excerpt->cursor, record) && record->time_us < excerpt->window.from_us) {
        for (struct span line; take_line(excerpt, record, &line);) {
            const enum message_type type =
                record->side == SIDE_SERVER ? message_type(line) : GB_UNKNOWN;

            if (role_is_play(type) || block_bytes(&excerpt->prefix) > BLOCK_MOST_BYTES) {
                note_lasting_line(lasting, record, line);
                return true;
            }
            add_line(&excerpt->prefix, record, line);
            if (role_ends_handshake(type))
                return true;
        }
    }
    return false;
}

/* Leaves `record` on the first thing in the window. False if there is nothing. */
static bool read_up_to_window(struct excerpt *excerpt, struct record *record,
                              struct lasting_lines *lasting)
{
    const struct connection *const connection = &excerpt->source.connection;
    /* With gaps no block is skipped: each gap may hide a lasting line, and must be reported. */
    const int64_t skippable_records =
        connection->gaps > 0
            ? 0
            : moment_record_before_death(excerpt->tape, connection, excerpt->window.from_us);

    do {
        const bool is_due = record->time_us >= excerpt->window.from_us;
        struct span line;

        while (!(is_due && excerpt->frames.depth == 0) && take_line(excerpt, record, &line))
            note_lasting_line(lasting, record, line);
        if (is_due && excerpt->frames.depth == 0)
            return true;
        while (cursor_skip_block(excerpt->cursor, skippable_records, lasting_lines_outlive_death))
            frame_position_note_gap(&excerpt->frames);
    } while (cursor_next(excerpt->cursor, record));
    return false;
}

static bool trim(struct excerpt *excerpt, struct record *record);

/* The lines that are open when the window starts are given whole. */
static void enter_window(struct excerpt *excerpt, struct record *first)
{
    for (enum side side = SIDE_SERVER; side <= SIDE_CLIENT; side++)
        add_bytes(&excerpt->prefix, side, first->time_us,
                  splitter_partial(&excerpt->splitters[side]));
    excerpt->drops_next_lf = excerpt->splitters[SIDE_CLIENT].follows_cr;
    excerpt->source.connection.paced_from_us =
        clock_later(excerpt->source.connection.paced_from_us, first->time_us);
    if (!trim(excerpt, first))
        return;
    if (first->kind == RECORD_DATA)
        add_bytes(&excerpt->prefix, first->side, first->time_us, first->bytes);
    else
        block_append(&excerpt->prefix, first);
}

static void start_mid_match(struct excerpt *excerpt)
{
    struct lasting_lines lasting = {0};
    struct record record;

    if (!read_handshake(excerpt, &record, &lasting)) {
        block_clear(&excerpt->prefix);
        rewind_to_start(excerpt);
        return;
    }
    excerpt->source.is_mid_match = true;
    const bool has_more = read_up_to_window(excerpt, &record, &lasting);
    for (size_t i = 0; i < lasting.lines.count; i++) {
        const struct lasting_line lasting_line = lasting.lines.items[i];

        if (lasting_line.text != NULL)
            add_line(&excerpt->prefix, &(struct record){.time_us = lasting_line.time_us},
                     (struct span){lasting_line.text, lasting_line.size});
    }
    lasting_lines_free(&lasting);
    if (has_more)
        enter_window(excerpt, &record);
}

static bool is_inside_line_or_frame(const struct excerpt *excerpt, enum side side)
{
    return splitter_partial(&excerpt->splitters[side]).size > 0 ||
           (side == SIDE_SERVER && excerpt->frames.depth > 0);
}

/* Cuts the record down to what belongs to the excerpt. False if nothing does. */
static bool trim(struct excerpt *excerpt, struct record *record)
{
    const bool is_late = record->time_us > excerpt->window.to_us;
    struct record rest = *record;
    struct span line;

    while (excerpt->window.to_us != NEVER &&
           (!is_late || is_inside_line_or_frame(excerpt, record->side)) &&
           take_line(excerpt, &rest, &line))
        continue;
    if (is_late) {
        record->bytes.size -= rest.bytes.size;
        excerpt->is_over = !is_inside_line_or_frame(excerpt, SIDE_SERVER) &&
                           !is_inside_line_or_frame(excerpt, SIDE_CLIENT);
    }
    if (excerpt->drops_next_lf && record->side == SIDE_CLIENT) {
        excerpt->drops_next_lf = false;
        record->bytes = span_skip(record->bytes, span_starts_with(record->bytes, SPAN("\n")));
    }
    return record->kind == RECORD_DATA ? record->bytes.size > 0 : !is_late;
}

static bool next_record(struct record_source *source, struct record *record)
{
    struct excerpt *const excerpt = (struct excerpt *)source;

    if (block_next(&excerpt->prefix, &excerpt->prefix_position, record))
        return true;
    while (!excerpt->is_over && cursor_next(excerpt->cursor, record))
        if (trim(excerpt, record))
            return true;
    return false;
}

bool excerpt_is_possible(const struct connection *connection, struct window window,
                         struct error *error)
{
    if (window.from_us <= connection->end_us && window.to_us >= connection->start_us)
        return true;
    return FAIL(error, "connection %" PRId64 " runs from %s to %s, which is outside those times",
                connection->id, clock_duration(connection->start_us).text,
                clock_duration(connection->end_us).text);
}

struct record_source *excerpt_open(struct tape *tape, const struct connection *connection,
                                   struct window window)
{
    struct excerpt *const excerpt = xcalloc(1, sizeof *excerpt);
    struct connection *const own = &excerpt->source.connection;

    excerpt->source = (struct record_source){.connection = copy_connection(tape, connection),
                                             .next = next_record};
    excerpt->tape = tape;
    excerpt->window = window;
    if (window.to_us < connection->end_us) {
        own->end_us = window.to_us;
        own->ended_by[0] = '\0';
        span_copy(SPAN(ENDING_UNKNOWN), own->ending, sizeof own->ending);
    }
    rewind_to_start(excerpt);
    if (window.from_us > connection->start_us)
        start_mid_match(excerpt);
    return &excerpt->source;
}

void excerpt_close(struct record_source *source)
{
    struct excerpt *const excerpt = (struct excerpt *)source;

    cursor_close(excerpt->cursor);
    splitter_free(&excerpt->splitters[SIDE_SERVER]);
    splitter_free(&excerpt->splitters[SIDE_CLIENT]);
    block_free(&excerpt->prefix);
    free(excerpt);
}

#include "replay/shrink/removable_lines.h"

#include "lib/protocol/frame_position.h"
#include "lib/protocol/message.h"
#include "lib/protocol/roles.h"
#include "lib/protocol/splitter.h"
#include "lib/tape/block.h"
#include "lib/tape/read/cursor.h"
#include "lib/tape/write/copy.h"

enum { FARTHEST_REQUEST = 4096 };

static const size_t NO_LINE = SIZE_MAX;

struct draft_line {
    size_t end; /* in its side's stream, after the line end */
    int64_t time_us;
    enum message_type type;
    bool is_struck;
    bool is_essential;

    size_t depth;     /* of a server line */
    size_t unit_last; /* the last line of the unit that it starts, or NO_LINE if it starts none */
    size_t reply;     /* of a request: the server line that answers it, or NO_LINE */
};

typedef ARRAY(struct draft_line) line_list;

struct draft {
    struct record_source source; /* first, so that it leads back here */
    struct block block;
    line_list lines[SIDE_COUNT];

    struct block_position position;
    size_t next_line[SIDE_COUNT];
    struct buffer read;
};

static size_t line_start(const line_list *lines, size_t index)
{
    return index > 0 ? lines->items[index - 1].end : 0;
}

static struct span line_text(const struct draft *draft, enum side side, size_t index)
{
    const line_list *const lines = &draft->lines[side];

    return span_skip(span_head(buffer_span(&draft->block.streams[side]), lines->items[index].end),
                     line_start(lines, index));
}

static void add_line(struct draft *draft, enum side side, size_t end, int64_t time_us,
                     struct span text)
{
    ARRAY_PUSH(&draft->lines[side], (struct draft_line){
                                        .end = end,
                                        .time_us = time_us,
                                        .type = message_type(text),
                                        .unit_last = draft->lines[side].count,
                                        .reply = NO_LINE,
                                    });
}

static void read_lines(struct draft *draft, struct cursor *cursor)
{
    struct splitter splitters[] = {{.side = SIDE_SERVER}, {.side = SIDE_CLIENT}};
    struct span text;

    for (struct record record; cursor_next(cursor, &record);) {
        line_list *const lines = &draft->lines[record.side];

        /* That the recorded bot left would excuse this one for leaving anywhere. */
        if (record.kind == RECORD_GAP || (record.kind != RECORD_DATA && record.side == SIDE_CLIENT))
            continue;
        if (splitters[record.side].follows_cr && span_starts_with(record.bytes, SPAN("\n")))
            ARRAY_LAST(lines).end++;
        block_append(&draft->block, &record);
        while (splitter_next(&splitters[record.side], &record.bytes, &text))
            add_line(draft, record.side, draft->block.streams[record.side].size - record.bytes.size,
                     record.time_us, text);
    }
    for (enum side side = SIDE_SERVER; side <= SIDE_CLIENT; side++) {
        if (splitter_finish(&splitters[side], &text))
            add_line(draft, side, draft->block.streams[side].size, draft->source.connection.end_us,
                     text);
        splitter_free(&splitters[side]);
    }
}

/* A frame is the unit of its first line. A point's links are part of the point's. */
static void find_frames(struct draft *draft)
{
    line_list *const lines = &draft->lines[SIDE_SERVER];
    struct frame_position frames = {0};
    size_t unit_starts[FRAME_POSITION_DEEPEST_FRAME] = {0};

    for (size_t i = 0; i < lines->count; i++) {
        struct draft_line *const line = &lines->items[i];
        const enum message_type owner = role_frame_owner(line->type);
        const bool has_owner = owner != GB_UNKNOWN && i > 0 && lines->items[i - 1].type == owner;

        line->depth = role_begins_batch(line->type) ? 0 : frames.depth;
        frame_position_note(&frames, line_text(draft, SIDE_SERVER, i));
        if (frames.depth < line->depth) {
            lines->items[unit_starts[frames.depth]].unit_last = i;
            line->unit_last = NO_LINE;
        } else if (frames.depth > line->depth) {
            unit_starts[line->depth] = has_owner ? i - 1 : i;
            line->unit_last = has_owner ? NO_LINE : i;
        }
    }
}

static void find_essentials(struct draft *draft)
{
    bool is_seen[GB_TYPE_COUNT] = {false};

    for (size_t i = 0; i < draft->lines[SIDE_SERVER].count; i++) {
        struct draft_line *const line = &draft->lines[SIDE_SERVER].items[i];

        line->is_essential = role_is_essential(line->type) && !is_seen[line->type];
        is_seen[line->type] = true;
    }
    for (size_t i = 0; i < draft->lines[SIDE_CLIENT].count; i++) {
        struct draft_line *const line = &draft->lines[SIDE_CLIENT].items[i];

        line->is_essential = role_is_handshake_command(line->type);
    }
}

static struct span id_on(const struct draft *draft, enum side side, size_t index)
{
    struct span id = SPAN("");

    message_find(line_text(draft, side, index),
                 role_id_attribute(draft->lines[side].items[index].type), &id);
    return id;
}

static void find_requests(struct draft *draft)
{
    const line_list *const replies = &draft->lines[SIDE_SERVER];
    line_list *const commands = &draft->lines[SIDE_CLIENT];
    size_t sent = 0;

    for (size_t i = 0; i < replies->count; i++) {
        const enum message_type wanted = role_request_of(replies->items[i].type);

        while (sent < commands->count && commands->items[sent].time_us <= replies->items[i].time_us)
            sent++;
        for (size_t j = sent; wanted != GB_UNKNOWN && j-- > 0 && sent - j < FARTHEST_REQUEST;) {
            if (commands->items[j].type == wanted && commands->items[j].reply == NO_LINE &&
                span_equal(id_on(draft, SIDE_CLIENT, j), id_on(draft, SIDE_SERVER, i))) {
                commands->items[j].reply = i;
                break;
            }
        }
    }
}

static bool is_kept(const struct draft *draft, enum side side, size_t index)
{
    const struct draft_line *const line = &draft->lines[side].items[index];

    if (side == SIDE_SERVER)
        return !line->is_struck;
    return line->is_essential ||
           (line->reply != NO_LINE && !draft->lines[SIDE_SERVER].items[line->reply].is_struck);
}

/* Replaces the read's bytes with those of them that belong to kept lines. */
static void filter_read(struct draft *draft, struct record *record)
{
    const line_list *const lines = &draft->lines[record->side];
    const size_t read_end = draft->position.offsets[record->side];
    size_t *const index = &draft->next_line[record->side];

    draft->read.size = 0;
    for (struct span rest = record->bytes; rest.size > 0;) {
        const size_t at = read_end - rest.size;
        const struct span part = span_head(rest, lines->items[*index].end - at);

        if (is_kept(draft, record->side, *index))
            buffer_append(&draft->read, part);
        rest = span_skip(rest, part.size);
        *index += at + part.size == lines->items[*index].end;
    }
    record->bytes = buffer_span(&draft->read);
}

static bool next_record(struct record_source *source, struct record *record)
{
    struct draft *const draft = (struct draft *)source;

    while (block_next(&draft->block, &draft->position, record)) {
        filter_read(draft, record);
        if (record->kind != RECORD_DATA || record->bytes.size > 0)
            return true;
    }
    return false;
}

struct draft *draft_load(struct tape *tape, const struct connection *connection)
{
    struct draft *const draft = xcalloc(1, sizeof *draft);
    struct cursor *const cursor = cursor_open(tape, connection->id);

    draft->source = (struct record_source){.connection = copy_connection(tape, connection),
                                           .next = next_record};
    read_lines(draft, cursor);
    cursor_close(cursor);
    find_frames(draft);
    find_essentials(draft);
    find_requests(draft);
    return draft;
}

void draft_free(struct draft *draft)
{
    if (draft == NULL)
        return;
    block_free(&draft->block);
    free(draft->lines[SIDE_SERVER].items);
    free(draft->lines[SIDE_CLIENT].items);
    buffer_free(&draft->read);
    free(draft);
}

size_t draft_depth(const struct draft *draft)
{
    size_t depth = 0;

    for (size_t i = 0; i < draft->lines[SIDE_SERVER].count; i++)
        if (draft->lines[SIDE_SERVER].items[i].depth > depth)
            depth = draft->lines[SIDE_SERVER].items[i].depth;
    return depth;
}

void draft_list_units(struct draft *draft, size_t depth, unit_list *units)
{
    const line_list *const lines = &draft->lines[SIDE_SERVER];

    for (size_t i = 0; i < lines->count; i++) {
        const struct draft_line *const line = &lines->items[i];
        bool can_go = line->depth == depth && !line->is_struck && line->unit_last != NO_LINE;

        for (size_t j = i; can_go && j <= line->unit_last; j++)
            can_go = !lines->items[j].is_essential;
        if (can_go)
            ARRAY_PUSH(units, (struct unit){draft, i, line->unit_last, line->time_us});
    }
}

void draft_strike(const struct unit *units, size_t count)
{
    for (size_t i = 0; i < count; i++)
        for (size_t line = units[i].first; line <= units[i].last; line++)
            units[i].draft->lines[SIDE_SERVER].items[line].is_struck = true;
}

size_t draft_line_count(const struct draft *draft)
{
    size_t count = 0;

    for (enum side side = SIDE_SERVER; side <= SIDE_CLIENT; side++)
        for (size_t i = 0; i < draft->lines[side].count; i++)
            count += is_kept(draft, side, i);
    return count;
}

struct record_source *draft_play(struct draft *draft)
{
    draft->position = (struct block_position){0};
    draft->next_line[SIDE_SERVER] = draft->next_line[SIDE_CLIENT] = 0;
    return &draft->source;
}

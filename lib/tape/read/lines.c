#include "lib/tape/read/lines.h"

#include "lib/protocol/splitter.h"
#include "lib/util/array.h"

/* A small hostile tape can leave a huge line open on each of many connections. */
static const size_t MOST_OPEN_BYTES = (size_t)128 << 20;

struct direction {
    struct splitter splitter;
    size_t open_bytes;
    bool follows_gap;
};

struct connection_lines {
    struct direction directions[SIDE_COUNT];
};

struct line_reader {
    struct tape *tape;
    struct merge *merge;
    int64_t from_us;
    size_t first; /* the index of the connection that the first stream is of */
    ARRAY(struct connection_lines) streams;
    struct connection_lines *stream; /* that of `item` */
    struct merge_item item;          /* its bytes are what is left of the current read */
    bool is_cut[SIDE_COUNT];         /* by the current record */
    size_t open_bytes;
    size_t finished_count; /* streams looked at for an open line after the tape's end */
};

struct line_reader *line_reader_open(struct tape *tape, const struct selection *selection)
{
    struct line_reader *const reader = xcalloc(1, sizeof *reader);

    reader->tape = tape;
    reader->merge = merge_open(tape, selection);
    reader->from_us = selection->from_us;
    reader->first = selection_first_index(selection, tape);
    return reader;
}

static void free_stream(struct connection_lines *stream)
{
    splitter_free(&stream->directions[SIDE_SERVER].splitter);
    splitter_free(&stream->directions[SIDE_CLIENT].splitter);
}

void line_reader_close(struct line_reader *reader)
{
    if (reader == NULL)
        return;
    for (size_t i = 0; i < reader->streams.count; i++)
        free_stream(&reader->streams.items[i]);
    free(reader->streams.items);
    merge_close(reader->merge);
    free(reader);
}

static bool fill_line(const struct line_reader *reader, enum side side, bool is_cut_off,
                      struct line *line)
{
    struct direction *const direction = &reader->stream->directions[side];

    line->time_us = reader->item.record.time_us;
    line->connection = reader->item.connection;
    line->side = side;
    line->is_cut_off = is_cut_off;
    line->follows_gap = direction->follows_gap;
    line->has_bare_lf = direction->splitter.has_bare_lf;
    direction->follows_gap = false;
    return true;
}

static void count_open_bytes(struct line_reader *reader, struct direction *direction)
{
    reader->open_bytes -= direction->open_bytes;
    direction->open_bytes = splitter_partial(&direction->splitter).size;
    reader->open_bytes += direction->open_bytes;
}

/* Gives the lines that the current record completes, then those that it cuts off. */
static bool next_in_record(struct line_reader *reader, struct line *line)
{
    struct record *const record = &reader->item.record;
    struct connection_lines *const stream = reader->stream;

    if (splitter_next(&stream->directions[record->side].splitter, &record->bytes, &line->text))
        return fill_line(reader, record->side, false, line);
    for (enum side side = SIDE_SERVER; side <= SIDE_CLIENT; side++) {
        struct direction *const direction = &stream->directions[side];

        count_open_bytes(reader, direction);
        if ((reader->is_cut[side] || reader->open_bytes > MOST_OPEN_BYTES) &&
            splitter_finish(&direction->splitter, &line->text))
            return fill_line(reader, side, true, line);
    }
    if (record->kind == RECORD_GAP)
        stream->directions[record->side].follows_gap = true;
    if (reader->item.is_last)
        free_stream(stream);
    return false;
}

/* A connection that was followed live can end with no record to cut its open lines off. */
static bool finish_next_connection(struct line_reader *reader)
{
    if (tape_state(reader->tape) == TAPE_RECORDING ||
        reader->finished_count >= reader->streams.count)
        return false;
    reader->item.index = reader->first + reader->finished_count++;
    reader->item.connection = tape_connection_at(reader->tape, reader->item.index)->id;
    reader->item.is_last = true;
    reader->item.record.kind = RECORD_CLOSE;
    return true;
}

static bool next_record(struct line_reader *reader)
{
    if (!merge_next(reader->merge, &reader->item) && !finish_next_connection(reader))
        return false;
    while (reader->streams.count <= reader->item.index - reader->first)
        ARRAY_PUSH(&reader->streams,
                   (struct connection_lines){.directions[SIDE_CLIENT].splitter.side = SIDE_CLIENT});
    reader->stream = &reader->streams.items[reader->item.index - reader->first];
    reader->is_cut[SIDE_SERVER] = reader->is_cut[SIDE_CLIENT] = reader->item.is_last;
    if (reader->item.record.kind != RECORD_DATA)
        reader->is_cut[reader->item.record.side] = true;
    return true;
}

bool line_reader_next(struct line_reader *reader, struct line *line)
{
    do {
        while (reader->stream != NULL && next_in_record(reader, line))
            if (line->time_us >= reader->from_us)
                return true;
    } while (next_record(reader));
    return false;
}

/*
 * Imports a transcript in two passes. The first checks every row and lists the connections, so
 * that the second can begin them in the order of their numbers and end each at its last row.
 */
#include "lib/protocol/transcript.h"

#include <inttypes.h>

#include "capture/import/importer.h"
#include "lib/util/array.h"
#include "lib/util/clock.h"
#include "lib/util/lookup.h"
#include "lib/util/parse.h"

/* Bounds the memory when very many rows have one time. No read on a tape can be longer anyway. */
enum { MOST_GATHERED_BYTES = 8 << 20 };

struct listed_connection {
    int64_t number;
    int64_t first_us;
    int64_t last_us;
    int64_t last_row;
    struct track *track;
    size_t open_read; /* 1 + the index of its latest among the gathered reads; 0 if it has none */
};

struct gathered_read {
    struct listed_connection *connection;
    enum side side;
    bool is_last;
    struct buffer bytes;
};

struct transcript {
    struct destination *destination;
    bool (*take_row)(struct transcript *transcript, const struct transcript_row *row,
                     int64_t number, struct error *error); /* the pass under way */
    ARRAY(struct listed_connection) connections; /* sorted by number after the first pass */
    struct lookup by_number;
    size_t begun_count;
    ARRAY(struct gathered_read) reads; /* those of `time_us`, in the order they began */
    size_t gathered_bytes;
    int64_t time_us;
};

static int compare_numbers(const void *a, const void *b)
{
    const struct listed_connection *const first = a;
    const struct listed_connection *const second = b;

    return (first->number > second->number) - (first->number < second->number);
}

static void sort_connections(struct transcript *transcript)
{
    ARRAY_SORT(&transcript->connections, compare_numbers);
    lookup_free(&transcript->by_number);
    for (size_t i = 0; i < transcript->connections.count; i++)
        lookup_add(&transcript->by_number, (uint64_t)transcript->connections.items[i].number, i);
}

/* As `cat --output` shows it. */
static bool is_bot_output(struct span row)
{
    struct span seconds;

    return span_starts_with(row, SPAN("# ")) && span_cut(&row, '\t', &seconds) &&
           parse_number(span_skip(seconds, 2), &(double){0});
}

static bool take_line(const struct text_line *line, void *context, struct error *error)
{
    struct transcript *const transcript = context;
    struct transcript_row row;

    return span_trim(line->text).size == 0 || is_bot_output(line->text) ||
           (transcript_parse_row(line->text, &row, error) &&
            transcript->take_row(transcript, &row, line->number, error));
}

static bool survey_row(struct transcript *transcript, const struct transcript_row *row,
                       int64_t number, struct error *error)
{
    struct listed_connection *const connection = LOOKUP_ITEM(
        &transcript->by_number, (uint64_t)row->connection, &transcript->connections,
        (struct listed_connection){.number = row->connection, .first_us = row->time_us});

    if (row->time_us < connection->last_us)
        return FAIL(error,
                    "time goes backwards on connection %" PRId64
                    ", to %.6f from %.6f in row %" PRId64,
                    connection->number, clock_seconds(row->time_us),
                    clock_seconds(connection->last_us), connection->last_row);
    connection->last_us = row->time_us;
    connection->last_row = number;
    return true;
}

/* The writer numbers connections as they begin, so those with lower numbers must begin first. */
static void begin_up_to(struct transcript *transcript, const struct listed_connection *wanted)
{
    while (wanted->track == NULL) {
        struct listed_connection *const connection =
            &transcript->connections.items[transcript->begun_count++];

        connection->track = destination_begin(
            transcript->destination, (struct connection){.start_us = connection->first_us});
    }
}

static void drop_reads(struct transcript *transcript)
{
    for (size_t i = 0; i < transcript->reads.count; i++) {
        transcript->reads.items[i].connection->open_read = 0;
        buffer_free(&transcript->reads.items[i].bytes);
    }
    transcript->reads.count = 0;
    transcript->gathered_bytes = 0;
}

static bool write_reads(struct transcript *transcript, struct error *error)
{
    for (size_t i = 0; i < transcript->reads.count; i++) {
        const struct gathered_read *const read = &transcript->reads.items[i];
        const struct record record = {
            .time_us = transcript->time_us, .side = read->side, .bytes = buffer_span(&read->bytes)};

        begin_up_to(transcript, read->connection);
        if (!destination_append(transcript->destination, read->connection->track, record, error))
            return false;
        if (read->is_last)
            destination_end(transcript->destination, read->connection->track, record.time_us, "",
                            ENDING_UNKNOWN);
    }
    drop_reads(transcript);
    return true;
}

static struct gathered_read *find_read(struct transcript *transcript,
                                       struct listed_connection *connection, enum side side)
{
    if (connection->open_read == 0 ||
        transcript->reads.items[connection->open_read - 1].side != side) {
        ARRAY_PUSH(&transcript->reads,
                   (struct gathered_read){.connection = connection, .side = side});
        connection->open_read = transcript->reads.count;
    }
    return &transcript->reads.items[connection->open_read - 1];
}

static bool gather_row(struct transcript *transcript, const struct transcript_row *row,
                       int64_t number, struct error *error)
{
    const size_t index = lookup_find(&transcript->by_number, (uint64_t)row->connection);
    if (index == NO_INDEX || number > transcript->connections.items[index].last_row)
        return FAIL(error, "it changed while it was read");
    struct listed_connection *const connection = &transcript->connections.items[index];
    if ((row->time_us != transcript->time_us || transcript->gathered_bytes > MOST_GATHERED_BYTES) &&
        !write_reads(transcript, error))
        return false;

    struct gathered_read *const read = find_read(transcript, connection, row->side);
    transcript_append_line(&read->bytes, row);
    buffer_append(&read->bytes, SPAN("\r\n"));
    read->is_last = number == connection->last_row;
    transcript->gathered_bytes += row->escaped_line.size + 2;
    transcript->time_us = row->time_us;
    return true;
}

static bool import_rows(struct transcript *transcript, const struct source *source,
                        struct error *error)
{
    if (!source_read_lines(source, "checking", take_line, transcript, error))
        return false;
    sort_connections(transcript);
    destination_place(transcript->destination, source, 0, 0);
    transcript->take_row = gather_row;
    return source_read_lines(source, "importing", take_line, transcript, error) &&
           write_reads(transcript, error);
}

static void free_transcript(struct transcript *transcript)
{
    drop_reads(transcript);
    free(transcript->reads.items);
    free(transcript->connections.items);
    lookup_free(&transcript->by_number);
}

static bool import_transcript(const struct source *source, struct destination *destination,
                              struct error *error)
{
    struct transcript transcript = {.destination = destination, .take_row = survey_row};
    const bool is_ok = import_rows(&transcript, source, error);

    free_transcript(&transcript);
    return is_ok;
}

bool transcript_importer_check(const struct source *source, struct error *error)
{
    struct transcript transcript = {.take_row = survey_row};
    const bool is_ok = source_read_lines(source, "checking", take_line, &transcript, error);

    free_transcript(&transcript);
    return is_ok;
}

/* One sound row is enough: the others then get errors of their own. */
static bool recognizes_transcript(struct span head)
{
    struct transcript_row row;
    struct error ignored;

    for (struct text_line line; text_take_line(&head, &line);)
        if (is_bot_output(line.text) || transcript_parse_row(line.text, &row, &ignored))
            return true;
    return false;
}

const struct importer transcript_importer = {
    .recognizes = recognizes_transcript,
    .run = import_transcript,
};

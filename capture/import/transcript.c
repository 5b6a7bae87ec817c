/*
 * Imports a transcript in two passes. The first checks every row and lists the connections, so
 * that the second can begin them in the order of their numbers and end each at its last row.
 */
#include "lib/protocol/transcript.h"

#include <inttypes.h>
#include <search.h>

#include "capture/import/importer.h"
#include "capture/import/text_file.h"
#include "lib/util/array.h"
#include "lib/util/clock.h"

/* Bounds memory when very many rows have one time. A tape holds no longer read anyway. */
enum { MOST_GATHERED_BYTES = 8 << 20 };

/* A connection of the transcript. */
struct party {
    int64_t number;
    int64_t first_us;
    int64_t last_us;
    int64_t last_row;
    struct track *track;
    size_t open_read; /* 1 + the index of its latest among the gathered reads; 0 if it has none */
};

struct gathered_read {
    struct party *party;
    enum side side;
    bool is_last;
    struct buffer bytes;
};

struct transcript {
    struct destination *destination;
    bool (*take_row)(struct transcript *transcript, const struct transcript_row *row,
                     int64_t number, struct error *error); /* the pass under way */
    void *party_tree;
    ARRAY(struct party *) parties; /* by number, after the first pass */
    size_t begun_count;
    ARRAY(struct gathered_read) reads; /* those of `time_us`, in the order they began */
    size_t gathered_bytes;
    int64_t time_us;
};

static int compare_parties(const void *a, const void *b)
{
    const struct party *const first = a;
    const struct party *const second = b;

    return (first->number > second->number) - (first->number < second->number);
}

static struct party *find_party(const struct transcript *transcript, int64_t number)
{
    const struct party key = {.number = number};
    struct party *const *const found = tfind(&key, &transcript->party_tree, compare_parties);

    return found ? *found : NULL;
}

static bool take_line(const struct text_line *line, void *context, struct error *error)
{
    struct transcript *const transcript = context;
    struct transcript_row row;

    return span_trim(line->text).size == 0 ||
           (transcript_parse_row(line->text, &row, error) &&
            transcript->take_row(transcript, &row, line->number, error));
}

static bool survey_row(struct transcript *transcript, const struct transcript_row *row,
                       int64_t number, struct error *error)
{
    struct party *party = find_party(transcript, row->connection);
    if (party == NULL) {
        party = xmalloc(sizeof *party);
        *party = (struct party){.number = row->connection, .first_us = row->time_us};
        if (tsearch(party, &transcript->party_tree, compare_parties) == NULL) {
            free(party);
            return FAIL(error, "out of memory");
        }
    }
    if (row->time_us < party->last_us)
        return FAIL(error,
                    "time goes backwards on connection %" PRId64
                    ", to %.6f from %.6f in row %" PRId64,
                    party->number, clock_seconds(row->time_us), clock_seconds(party->last_us),
                    party->last_row);
    party->last_us = row->time_us;
    party->last_row = number;
    return true;
}

static void list_party(const void *node, VISIT visit, void *context)
{
    struct transcript *const transcript = context;

    if (visit == postorder || visit == leaf)
        ARRAY_PUSH(&transcript->parties, *(struct party *const *)node);
}

/* The writer numbers connections as they begin, so those with lower numbers must begin first. */
static void begin_up_to(struct transcript *transcript, const struct party *wanted)
{
    while (wanted->track == NULL) {
        struct party *const party = transcript->parties.items[transcript->begun_count++];

        party->track = destination_begin(transcript->destination,
                                         (struct connection){.start_us = party->first_us});
    }
}

static void drop_reads(struct transcript *transcript)
{
    for (size_t i = 0; i < transcript->reads.count; i++) {
        transcript->reads.items[i].party->open_read = 0;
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

        begin_up_to(transcript, read->party);
        if (!destination_append(transcript->destination, read->party->track, record, error))
            return false;
        if (read->is_last)
            destination_end(transcript->destination, read->party->track, record.time_us, "",
                            ENDING_UNKNOWN);
    }
    drop_reads(transcript);
    return true;
}

static struct gathered_read *find_read(struct transcript *transcript, struct party *party,
                                       enum side side)
{
    if (party->open_read == 0 || transcript->reads.items[party->open_read - 1].side != side) {
        ARRAY_PUSH(&transcript->reads, (struct gathered_read){.party = party, .side = side});
        party->open_read = transcript->reads.count;
    }
    return &transcript->reads.items[party->open_read - 1];
}

static bool gather_row(struct transcript *transcript, const struct transcript_row *row,
                       int64_t number, struct error *error)
{
    struct party *const party = find_party(transcript, row->connection);
    if (party == NULL || number > party->last_row)
        return FAIL(error, "it changed while it was read");
    if ((row->time_us != transcript->time_us || transcript->gathered_bytes > MOST_GATHERED_BYTES) &&
        !write_reads(transcript, error))
        return false;

    struct gathered_read *const read = find_read(transcript, party, row->side);
    transcript_append_line(&read->bytes, row);
    buffer_append(&read->bytes, SPAN("\r\n"));
    read->is_last = number == party->last_row;
    transcript->gathered_bytes += row->escaped_line.size + 2;
    transcript->time_us = row->time_us;
    return true;
}

static bool import_rows(struct transcript *transcript, const struct source *source,
                        struct error *error)
{
    if (!text_file_read(source, "checking", take_line, transcript, error))
        return false;
    twalk_r(transcript->party_tree, list_party, transcript);
    destination_place(transcript->destination, source, 0, 0);
    transcript->take_row = gather_row;
    return text_file_read(source, "importing", take_line, transcript, error) &&
           write_reads(transcript, error);
}

static bool import_transcript(const struct source *source, struct destination *destination,
                              struct error *error)
{
    struct transcript transcript = {.destination = destination, .take_row = survey_row};
    const bool is_ok = import_rows(&transcript, source, error);

    drop_reads(&transcript);
    free(transcript.reads.items);
    free(transcript.parties.items);
    tdestroy(transcript.party_tree, free);
    return is_ok;
}

bool transcript_importer_check(const struct source *source, struct error *error)
{
    struct transcript transcript = {.take_row = survey_row};
    const bool is_ok = text_file_read(source, "checking", take_line, &transcript, error);

    tdestroy(transcript.party_tree, free);
    return is_ok;
}

/* One sound row is enough: the others then get errors of their own. */
static bool recognizes_transcript(struct span head)
{
    struct transcript_row row;
    struct error ignored;

    for (struct span text; text_head_next(&head, &text);)
        if (transcript_parse_row(text, &row, &ignored))
            return true;
    return false;
}

const struct importer transcript_importer = {
    .recognizes = recognizes_transcript,
    .run = import_transcript,
};

/* Imports another tape: each connection as it is, and of a damaged one whatever can be read. */
#include "capture/import/importer.h"
#include "lib/tape/read/merge.h"
#include "lib/tape/write/copy.h"
#include "lib/tape/write/run_copier.h"
#include "lib/util/alloc.h"
#include "lib/util/clock.h"

struct tape_copy {
    struct destination *destination;
    struct tape *tape;
    struct track **tracks; /* by the connection's index; NULL unless it is under way */
    size_t begun_count;
    struct run_copier runs;
};

/* The writer numbers connections as they begin, so those with lower numbers must begin first. */
static void begin_first(struct tape_copy *copy, size_t count)
{
    for (; copy->begun_count < count; copy->begun_count++)
        copy->tracks[copy->begun_count] = destination_begin(
            copy->destination,
            run_copier_adopt(&copy->runs, tape_connection_at(copy->tape, copy->begun_count)));
}

static void end_connection(struct tape_copy *copy, size_t index)
{
    const struct connection connection =
        copy_connection(copy->tape, tape_connection_at(copy->tape, index));

    destination_end(copy->destination, copy->tracks[index], connection.end_us, connection.ended_by,
                    connection.ending);
    copy->tracks[index] = NULL;
}

static bool copy_item(struct tape_copy *copy, const struct merge_item *item, struct error *error)
{
    begin_first(copy, item->index + 1);
    if (!destination_append(copy->destination, copy->tracks[item->index], item->record, error))
        return false;
    if (item->is_last)
        end_connection(copy, item->index);
    return true;
}

static bool copy_connections(struct tape_copy *copy, const struct source *source,
                             struct error *error)
{
    const size_t count = tape_connection_count(copy->tape);
    const int64_t end_us = tape_end_us(copy->tape);
    struct merge *const merge = merge_open(copy->tape, &(struct selection){0});
    bool is_ok = true;

    for (struct merge_item item; is_ok && merge_next(merge, &item);)
        is_ok = copy_item(copy, &item, error) &&
                source_progress(source, "importing", item.record.time_us, end_us, error);
    merge_close(merge);
    if (!is_ok)
        return false;

    /* What is left has no records, or is still being recorded. */
    begin_first(copy, count);
    for (size_t i = 0; i < count; i++)
        if (copy->tracks[i] != NULL)
            end_connection(copy, i);
    return true;
}

static int64_t find_first_start_us(const struct tape *tape)
{
    int64_t first_us = TAPE_LATEST_US;

    for (size_t i = 0; i < tape_connection_count(tape); i++)
        first_us = clock_earlier(first_us, tape_connection_at(tape, i)->start_us);
    for (int64_t id = 1; id <= tape_run_count(tape); id++)
        first_us = clock_earlier(first_us, tape_run(tape, id)->start_us);
    return first_us;
}

static bool import_tape(const struct source *source, struct destination *destination,
                        struct error *error)
{
    struct tape_copy copy = {.destination = destination, .tape = tape_open(source->path, error)};

    if (copy.tape == NULL)
        return false;
    copy.tracks = xcalloc(tape_connection_count(copy.tape), sizeof(struct track *));
    destination_place(destination, source, tape_origin_unix_us(copy.tape),
                      find_first_start_us(copy.tape));
    copy.runs = (struct run_copier){copy.tape, destination->writer, WHOLE_WINDOW,
                                    .shift_us = destination->shift_us};
    run_copier_copy_all(&copy.runs);
    const bool is_ok = copy_connections(&copy, source, error);
    run_copier_free(&copy.runs);
    destination->result.flaws += tape_flaw_count(copy.tape);
    free(copy.tracks);
    tape_close(copy.tape);
    return is_ok;
}

static int64_t find_tape_origin(const struct source *source)
{
    struct error reported_on_import;
    struct tape *const tape = tape_open(source->path, &reported_on_import);

    if (tape == NULL)
        return 0;
    const int64_t origin_unix_us = tape_origin_unix_us(tape);
    tape_close(tape);
    return origin_unix_us;
}

/* Any SQLite file, so that tape_open gets to say what is wrong with one that is no tape. */
static bool recognizes_tape(struct span head)
{
    return span_starts_with(head, SPAN("SQLite format 3\0"));
}

const struct importer tape_importer = {
    .recognizes = recognizes_tape,
    .find_origin_unix_us = find_tape_origin,
    .run = import_tape,
};

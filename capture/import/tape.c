/* Imports another tape: each connection as it is, and of a damaged one whatever can be read. */
#include "capture/import/importer.h"
#include "lib/tape/write/copy.h"
#include "lib/util/clock.h"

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
    struct tape *const tape = tape_open(source->path, error);

    if (tape == NULL)
        return false;
    destination_place(destination, source, tape_origin_unix_us(tape), find_first_start_us(tape));

    struct tape_copy copy = {.source = tape,
                             .name = source->name,
                             .writer = destination->writer,
                             .shift_us = destination->shift_us};
    const bool is_ok = copy_tape(&copy, error);

    destination->result.connections += tape_connection_count(tape);
    destination->result.flaws += tape_flaw_count(tape);
    tape_close(tape);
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

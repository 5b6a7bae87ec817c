/*
 * Any events of a run give a setup within the limits, and one that is written and read again is the
 * same. Each line is an event: a byte for its kind, then its time, its amount and its text, with
 * blanks between them. Where the first byte is a capital, its text is also its data, well packed.
 */
#include <assert.h>

#include "lib/bot/schedule/timings.h"
#include "lib/tape/record.h"
#include "lib/tape/run_setup.h"
#include "lib/util/parse.h"

enum { KINDS = 16 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void take_any(void *setup, const struct run_event *event)
{
    run_setup_add_event(setup, event);
}

static void take_sound(void *setup, const struct run_event *event)
{
    const bool makes_sense = run_setup_add_event(setup, event);

    assert(makes_sense);
}

/* The reader of a tape's rows lets no other numbers through. */
static int64_t take_number(struct span *rest)
{
    struct span word;
    int64_t number = 0;

    span_cut(rest, ' ', &word);
    return parse_integer(word, &number) && number >= 0 && number <= TAPE_LATEST_US ? number : 0;
}

static void read_event(struct span line, struct run_setup *setup)
{
    const struct run_event_sink sink = {take_any, setup};
    const uint8_t first = (uint8_t)line.data[0];
    const enum run_event_kind kind = (enum run_event_kind)(first % KINDS);
    struct span rest = span_skip(line, 1);
    const int64_t time_us = take_number(&rest);
    const int64_t amount = take_number(&rest);

    if (first >= 'A' && first <= 'Z')
        run_write_with_data(sink, time_us, kind, rest, rest);
    else
        run_write_event(sink, time_us, kind, amount, rest);
}

static void compare_files(const struct run_setup *setup, const struct run_setup *again)
{
    size_t bytes = 0;

    assert(again->files.count == setup->files.count && setup->files.count <= MOST_STORED_FILES);
    for (size_t i = 0; i < setup->files.count; i++) {
        const struct stored_file *const a = &setup->files.items[i];
        const struct stored_file *const b = &again->files.items[i];

        assert(strcmp(a->path, b->path) == 0 && a->was_created == b->was_created);
        assert(span_equal(buffer_span(&a->contents), buffer_span(&b->contents)));
        bytes += a->contents.size;
    }
    assert(bytes <= MOST_STORED_FILE_BYTES);
}

static struct buffer rows_of(const struct run_settings *settings)
{
    struct buffer rows = {0};

    for (size_t i = 0; run_settings_append_row(settings, i, &rows); i++)
        buffer_push(&rows, '\n');
    return rows;
}

static void write_and_read_again(const struct run_setup *setup)
{
    struct run_setup again = run_setup_new(run_settings_unstored());

    run_write_setup((struct run_event_sink){take_sound, &again}, 0, setup);
    struct buffer rows[] = {rows_of(&setup->settings), rows_of(&again.settings)};

    assert(span_equal(buffer_span(&rows[0]), buffer_span(&rows[1])));
    assert(span_equal(buffer_span(&setup->timings), buffer_span(&again.timings)));
    assert(setup->endless_work.count == again.endless_work.count);
    compare_files(setup, &again);
    buffer_free(&rows[0]);
    buffer_free(&rows[1]);
    run_setup_free(&again);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct run_setup setup = run_setup_new(run_settings_unstored());
    struct span rest = {(const char *)data, size};

    for (struct span line; rest.size > 0;) {
        span_cut(&rest, '\n', &line);
        if (line.size > 0)
            read_event(line, &setup);
    }
    free(timings_decode(buffer_span(&setup.timings)).items);
    write_and_read_again(&setup);
    run_setup_free(&setup);
    return 0;
}

#include "tests/analyze/tape_maker.h"

#include <math.h>

#include "lib/tape/write/writer.h"
#include "lib/util/array.h"
#include "lib/util/clock.h"
#include "tests/support/test.h"

static struct track *begin_track(struct writer *writer, const char *identity, const char *server,
                                 int64_t start_us, int64_t run)
{
    struct connection connection = {.start_us = start_us, .run = run};

    span_copy(span_of(identity), connection.identity, sizeof connection.identity);
    span_copy(span_of(server ? server : ""), connection.server_address,
              sizeof connection.server_address);
    return writer_begin(writer, &connection);
}

void make_tape(const char *tape, const char *transcript, struct tape_recipe recipe)
{
    struct error error;
    struct writer *const writer = writer_open(tape, (struct writer_options){0}, &error);
    struct track *tracks[10] = {NULL};
    int64_t ends_us[COUNT_OF(tracks)] = {0};
    struct buffer bytes = {0};

    assert_ok(writer, error);
    writer_set_origin(writer, DEFAULT_CLOCK_ORIGIN_US + recipe.delay_us);

    const int64_t run = recipe.run ? writer_begin_run(writer, recipe.run) : 0;

    for (struct span rest = span_of(transcript), row; span_cut(&rest, '\n', &row); bytes.size = 0) {
        char *fields = NULL; /* "\t1\tS\tLINE" */
        const int64_t time_us = llround(strtod(row.data, &fields) * (double)SECOND);
        const int number = fields[1] - '0';

        if (recipe.connections != NULL && strchr(recipe.connections, fields[1]) == NULL)
            continue;
        if (tracks[number] == NULL)
            tracks[number] =
                begin_track(writer, format("%s/%d", tape, number), recipe.server, time_us, run);
        buffer_append(&bytes, span_skip(row, (size_t)(fields + 5 - row.data)));
        buffer_append(&bytes, SPAN("\r\n"));
        writer_append(writer, tracks[number],
                      &(struct record){.time_us = time_us,
                                       .side = fields[3] == 'C' ? SIDE_CLIENT : SIDE_SERVER,
                                       .bytes = buffer_span(&bytes)});
        ends_us[number] = time_us;
    }
    for (size_t i = 0; i < recipe.event_count; i++)
        writer_append_event(writer, &recipe.events[i]);
    for (size_t i = 0; recipe.clients_close && i < COUNT_OF(tracks); i++)
        if (tracks[i] != NULL)
            writer_end(writer, tracks[i], ends_us[i], side_name(SIDE_CLIENT), ENDING_CLOSE);
    if (recipe.run != NULL)
        writer_end_run(writer, run, recipe.run);
    buffer_free(&bytes);
    assert_ok(writer_close(writer, &error), error);
}

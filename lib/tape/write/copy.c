#include "lib/tape/write/copy.h"

#include "lib/tape/read/internal.h"
#include "lib/tape/read/merge.h"
#include "lib/util/alloc.h"
#include "lib/util/interrupt.h"
#include "lib/util/log.h"

/* The most in a row, since a hostile tape can claim to have lost any number of connections. */
enum { MOST_PLACEHOLDERS = 1000 };

struct writer *copy_open_target(const struct tape *source, const char *path, bool replaces,
                                struct error *error)
{
    const struct writer_options options = {
        .keeps_passwords = true, .keeps_ties = true, .must_be_new = true, .replaces = replaces};
    struct writer *const writer = writer_open(path, options, error);

    if (writer != NULL)
        writer_set_origin(writer, tape_origin_unix_us(source));
    return writer;
}

struct connection copy_connection(const struct tape *source, const struct connection *original)
{
    struct connection copy = *original;
    const bool was_killed = tape_state(source) == TAPE_UNCLOSED;

    if (strcmp(copy.ending, ENDING_OPEN) == 0) {
        span_copy(span_of(was_killed ? ENDED_BY_GBTAPE : ""), copy.ended_by, sizeof copy.ended_by);
        span_copy(span_of(was_killed ? ENDING_INTERRUPTED : ENDING_UNKNOWN), copy.ending,
                  sizeof copy.ending);
    }
    return copy;
}

static void append_gaps(struct writer *writer, struct track *track)
{
    for (enum side side = SIDE_SERVER; side <= SIDE_CLIENT; side++)
        writer_append(writer, track, &(struct record){.side = side, .kind = RECORD_GAP});
}

/* A connection of which nothing is left becomes a gap, so that the others keep their numbers. */
static void add_placeholders(const struct tape_copy *copy, int64_t end_id)
{
    const int64_t first_id =
        copy->begun_count > 0 ? tape_connection_at(copy->source, copy->begun_count - 1)->id + 1 : 1;

    for (int64_t id = first_id;
         copy->marks_losses && id < end_id && id - first_id < MOST_PLACEHOLDERS; id++) {
        struct track *const track = writer_begin(copy->writer, &(struct connection){0});

        append_gaps(copy->writer, track);
        writer_end(copy->writer, track, 0, "", ENDING_UNKNOWN);
    }
}

/* The writer numbers connections as they begin, so those with lower numbers must begin first. */
static void begin_first(struct tape_copy *copy, size_t count)
{
    for (; copy->begun_count < count; copy->begun_count++) {
        struct connection connection =
            run_copier_adopt(&copy->runs, tape_connection_at(copy->source, copy->begun_count));

        add_placeholders(copy, connection.id);
        connection.start_us += copy->shift_us;
        if (connection.paced_from_us > 0)
            connection.paced_from_us = tape_time_clamp(connection.paced_from_us + copy->shift_us);
        copy->tracks[copy->begun_count] = writer_begin(copy->writer, &connection);
    }
}

static void end_connection(const struct tape_copy *copy, size_t index)
{
    const struct connection ended =
        copy_connection(copy->source, tape_connection_at(copy->source, index));

    /* Where the connection's own row was lost, nobody knows how much more there was. */
    if (copy->marks_losses && ended.identity[0] == '\0')
        append_gaps(copy->writer, copy->tracks[index]);
    writer_end(copy->writer, copy->tracks[index], ended.end_us + copy->shift_us, ended.ended_by,
               ended.ending);
    copy->tracks[index] = NULL;
}

static bool copy_records(struct tape_copy *copy, int64_t end_us, struct error *error)
{
    struct merge *const merge = merge_open(copy->source, &(struct selection){0});
    bool ok = true;

    for (struct merge_item item; ok && merge_next(merge, &item);) {
        log_progress("copying %s: %.0f%%", copy->name,
                     100 * (double)item.record.time_us / (double)(end_us + 1));
        begin_first(copy, item.index + 1);
        item.record.time_us += copy->shift_us;
        writer_append(copy->writer, copy->tracks[item.index], &item.record);
        if (item.is_last)
            end_connection(copy, item.index);
        ok = writer_is_healthy(copy->writer, error) && interrupt_check(error);
    }
    merge_close(merge);
    return ok;
}

bool copy_tape(struct tape_copy *copy, struct error *error)
{
    const size_t count = tape_connection_count(copy->source);
    const int64_t end_us = tape_end_us(copy->source);

    if (end_us + copy->shift_us > TAPE_LATEST_US)
        return FAIL(error, "its times run past the latest that a tape can hold");
    copy->tracks = xcalloc(count, sizeof(struct track *));
    copy->runs = (struct run_copier){.source = copy->source,
                                     .writer = copy->writer,
                                     .window = WHOLE_WINDOW,
                                     .shift_us = copy->shift_us};
    for (int64_t id = 1; id <= tape_run_count(copy->source); id++)
        run_copier_copy(&copy->runs, tape_run(copy->source, id));

    const bool ok = copy_records(copy, end_us, error);

    /* What is left has no records, or is still being recorded. */
    begin_first(copy, count);
    add_placeholders(copy, copy->source->header.connections + 1);
    for (size_t i = 0; i < count; i++)
        if (copy->tracks[i] != NULL)
            end_connection(copy, i);
    run_copier_free(&copy->runs);
    free(copy->tracks);
    return ok;
}

#include "lib/tape/write/copy.h"

#include "lib/tape/read/internal.h"
#include "lib/tape/read/merge.h"
#include "lib/tape/write/run_copier.h"
#include "lib/util/alloc.h"
#include "lib/util/log.h"

/* In a row. A hostile tape can claim to have lost any number. */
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
static void add_placeholders(struct writer *writer, int64_t first_id, int64_t end_id)
{
    for (int64_t id = first_id; id < end_id && id - first_id < MOST_PLACEHOLDERS; id++) {
        struct track *const track = writer_begin(writer, &(struct connection){0});

        append_gaps(writer, track);
        writer_end(writer, track, 0, "", ENDING_UNKNOWN);
    }
}

/* Where the connection's own row was lost, nobody knows how much more there was. */
static void end_copy(struct writer *writer, struct track *track, const struct tape *source,
                     size_t index)
{
    const struct connection copy = copy_connection(source, tape_connection_at(source, index));

    if (copy.identity[0] == '\0')
        append_gaps(writer, track);
    writer_end(writer, track, copy.end_us, copy.ended_by, copy.ending);
}

bool copy_tape(struct tape *source, const char *path, struct error *error)
{
    struct writer *const writer = copy_open_target(source, path, false, error);
    const size_t count = tape_connection_count(source);

    if (writer == NULL)
        return false;
    struct track **const tracks = xcalloc(count, sizeof(struct track *));
    struct run_copier runs = {source, writer, .window = WHOLE_WINDOW};
    int64_t next_id = 1;
    run_copier_copy_all(&runs);
    for (size_t i = 0; i < count; i++) {
        const struct connection connection = run_copier_adopt(&runs, tape_connection_at(source, i));

        add_placeholders(writer, next_id, connection.id);
        tracks[i] = writer_begin(writer, &connection);
        next_id = connection.id + 1;
    }
    run_copier_free(&runs);
    add_placeholders(writer, next_id, source->header.connections + 1);

    struct merge *const merge = merge_open(source, &(struct selection){0});
    for (struct merge_item item; merge_next(merge, &item);) {
        writer_append(writer, tracks[item.index], &item.record);
        log_progress("copying connection %zu of %zu", item.index + 1, count);
        if (item.is_last) {
            end_copy(writer, tracks[item.index], source, item.index);
            tracks[item.index] = NULL;
        }
    }
    merge_close(merge);
    for (size_t i = 0; i < count; i++)
        if (tracks[i] != NULL)
            end_copy(writer, tracks[i], source, i);
    free(tracks);
    log_clear_status();
    return writer_close(writer, error);
}

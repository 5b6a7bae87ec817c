#include "lib/tape/copy.h"

#include "lib/tape/merge.h"
#include "lib/util/alloc.h"
#include "lib/util/log.h"

struct writer *copy_open_target(const struct tape *source, const char *path, struct error *error)
{
    const struct writer_options options = {.keeps_passwords = true, .must_be_new = true};
    struct writer *const writer = writer_open(path, options, error);

    if (writer != NULL)
        writer_set_origin(writer, tape_origin_unix_us(source));
    return writer;
}

void copy_end_track(struct writer *writer, struct track *track, const struct connection *original)
{
    if (strcmp(original->ending, ENDING_OPEN) == 0)
        writer_end(writer, track, original->end_us, ENDED_BY_GBTAPE, ENDING_INTERRUPTED);
    else
        writer_end(writer, track, original->end_us, original->ended_by, original->ending);
}

bool copy_tape(struct tape *source, const char *path, struct error *error)
{
    struct writer *const writer = copy_open_target(source, path, error);
    const size_t count = tape_connection_count(source);

    if (writer == NULL)
        return false;
    struct track **const tracks = xcalloc(count, sizeof(struct track *));
    for (size_t i = 0; i < count; i++)
        tracks[i] = writer_begin(writer, tape_connection_at(source, i));

    struct merge *const merge = merge_open(source, &(struct selection){0});
    for (struct merge_item item; merge_next(merge, &item);) {
        writer_append(writer, tracks[item.index], &item.record);
        log_progress("copying connection %zu of %zu", item.index + 1, count);
        if (item.is_last) {
            copy_end_track(writer, tracks[item.index], tape_connection_at(source, item.index));
            tracks[item.index] = NULL;
        }
    }
    merge_close(merge);
    for (size_t i = 0; i < count; i++)
        if (tracks[i] != NULL)
            copy_end_track(writer, tracks[i], tape_connection_at(source, i));
    free(tracks);
    log_clear_status();
    return writer_close(writer, error);
}

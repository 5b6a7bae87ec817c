#include "analyze/followed_tape.h"

bool file_has_changed(const char *path, struct stat *status)
{
    const struct stat old = *status;

    if (stat(path, status) != 0)
        *status = (struct stat){0};
    return status->st_ino != old.st_ino || status->st_size != old.st_size ||
           status->st_mtim.tv_sec != old.st_mtim.tv_sec ||
           status->st_mtim.tv_nsec != old.st_mtim.tv_nsec;
}

static void drop_last_part(struct followed_tape *tape)
{
    tables_free(&tape->parts.items[--tape->parts.count].rows);
}

static void drop_all(struct followed_tape *tape)
{
    tape_rows_free(&tape->reader);
    while (tape->parts.count > 0)
        drop_last_part(tape);
    tape->is_paused = false;
}

static void read_from_start(struct followed_tape *tape)
{
    drop_all(tape);
    file_has_changed(tape->path, &tape->file);
    tape->reader = (struct tape_rows){tape->reader.settings, .path = tape->path};
    tape_rows_start_step(&tape->reader);
}

struct followed_tape *followed_tape_new(const char *path, const struct row_settings *settings)
{
    struct followed_tape *const tape = xmalloc(sizeof *tape);

    *tape = (struct followed_tape){xstrdup(path), .reader.settings = settings};
    read_from_start(tape);
    return tape;
}

void followed_tape_free(struct followed_tape *tape)
{
    drop_all(tape);
    free(tape->parts.items);
    free(tape->path);
    free(tape);
}

bool followed_tape_look(struct followed_tape *tape)
{
    const bool has_changed = file_has_changed(tape->path, &tape->file);
    const enum tape_news news = tape->is_paused ? tape_rows_resume(&tape->reader) : TAPE_IS_LOST;

    if (tape->is_paused ? news == TAPE_IS_UNCHANGED : !has_changed)
        return false;
    if (news == TAPE_HAS_GROWN) {
        drop_last_part(tape);
        tape->is_paused = false;
        tape_rows_start_step(&tape->reader);
    } else {
        read_from_start(tape);
    }
    return true;
}

static void add_part(struct followed_tape *tape, struct fact_tables rows)
{
    struct row_reader times = {.table = tables_find(&rows, "match_times")};
    struct tape_part part = {rows, INT64_MIN, true};

    while (times.table != NULL && row_reader_next(&times))
        part.latest_us = clock_later(part.latest_us, times.values[1].integer);
    ARRAY_PUSH(&tape->parts, part);
}

void followed_tape_catch_up(struct followed_tape *tape)
{
    struct tape_rows *const reader = &tape->reader;

    for (bool has_more = true; has_more;) {
        tape_rows_finish_step(reader);
        if (reader->rows.tables.count > 0)
            add_part(tape, reader->rows);
        reader->rows = (struct fact_tables){0};
        has_more = !reader->is_at_end;
        if (has_more)
            tape_rows_start_step(reader);
    }
    tape->is_paused = reader->is_live && !reader->has_failed;
    if (tape->is_paused)
        add_part(tape, tape_rows_pause(reader));
    else if (reader->has_failed)
        drop_all(tape);
}

#include "capture/import/destination.h"

#include "lib/util/clock.h"
#include "lib/util/log.h"

/* Between the end of the tape and an input that is placed after it. */
#define PAUSE_US SECOND

static bool is_wall_clock_time(int64_t unix_us)
{
    return unix_us > 0 && unix_us <= TAPE_LATEST_US;
}

/* Leaves room for an input that is named later but was recorded earlier. */
static void choose_origin(struct destination *destination, int64_t origin_unix_us, int64_t free_us)
{
    if (is_wall_clock_time(destination->earliest_origin_unix_us))
        origin_unix_us = clock_earlier(origin_unix_us, destination->earliest_origin_unix_us);
    if (origin_unix_us > free_us)
        writer_set_origin(destination->writer, origin_unix_us - free_us);
}

void destination_place(struct destination *destination, const struct source *source,
                       int64_t origin_unix_us, int64_t first_us)
{
    const int64_t end_us = writer_end_us(destination->writer);
    const int64_t free_us = end_us < 0 ? 0 : end_us + PAUSE_US;

    destination->shift_us = free_us;
    if (!is_wall_clock_time(origin_unix_us))
        return;
    if (writer_origin_unix_us(destination->writer) == 0)
        choose_origin(destination, origin_unix_us, free_us);
    const int64_t tape_origin_unix_us = writer_origin_unix_us(destination->writer);
    if (!is_wall_clock_time(tape_origin_unix_us))
        return;
    if (origin_unix_us + first_us >= tape_origin_unix_us)
        destination->shift_us = origin_unix_us - tape_origin_unix_us;
    else
        log_warning("%s begins before the tape does, so it goes after the tape's end; to line "
                    "the two up, import both into a new tape",
                    source->name);
}

static int64_t shifted(const struct destination *destination, int64_t time_us)
{
    return tape_time_clamp(time_us + destination->shift_us);
}

struct track *destination_begin(struct destination *destination, struct connection connection)
{
    connection.start_us = shifted(destination, connection.start_us);
    destination->result.connections++;
    return writer_begin(destination->writer, &connection);
}

bool destination_append(struct destination *destination, struct track *track, struct record record,
                        struct error *error)
{
    if (record.time_us + destination->shift_us > TAPE_LATEST_US)
        return FAIL(error, "its times run past the latest that a tape can hold");
    record.time_us = shifted(destination, record.time_us);
    writer_append(destination->writer, track, &record);
    return writer_is_healthy(destination->writer, error);
}

void destination_end(struct destination *destination, struct track *track, int64_t time_us,
                     const char *ended_by, const char *ending)
{
    writer_end(destination->writer, track, shifted(destination, time_us), ended_by, ending);
}

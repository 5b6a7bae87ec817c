#include "lib/tape/write/run_copier.h"

#include "lib/util/clock.h"

static void copy_events(const struct run_copier *copier, const struct run *run)
{
    struct run_event event;

    for (int64_t next = 0; run_next_event(copier->source, run, &next, &event);) {
        /* A replay of any window starts the bot afresh, so it needs what came before. */
        const bool is_wanted =
            event.time_us <= copier->window.to_us &&
            (!run_event_is_output(&event) || event.time_us >= copier->window.from_us);

        event.time_us += copier->shift_us;
        if (is_wanted && (event.kind != RUN_SETTING || copier->settings == NULL))
            writer_append_event(copier->writer, &event);
    }
}

int64_t run_copier_copy(struct run_copier *copier, const struct run *run)
{
    const size_t known = lookup_find(&copier->ids, (uint64_t)run->id);

    if (known != NO_INDEX)
        return (int64_t)known;

    struct run copy = *run;
    if (strcmp(run->ending, ENDING_OPEN) == 0 || run->end_us > copier->window.to_us) {
        copy.end_us = clock_earlier(run->end_us, copier->window.to_us);
        copy.status = 0;
        copy.failure[0] = '\0';
        span_copy(SPAN(ENDING_UNKNOWN), copy.ending, sizeof copy.ending);
    }
    copy.start_us += copier->shift_us;
    copy.end_us += copier->shift_us;
    const int64_t id = writer_begin_run(copier->writer, &copy);
    if (copier->settings != NULL)
        run_write_settings(writer_event_sink(copier->writer), copy.start_us, copier->settings);
    copy_events(copier, run);
    writer_end_run(copier->writer, id, &copy);
    lookup_add(&copier->ids, (uint64_t)run->id, (size_t)id);
    return id;
}

struct connection run_copier_adopt(struct run_copier *copier, const struct connection *connection)
{
    struct connection copy = *connection;

    if (copy.run != 0)
        copy.run = run_copier_copy(copier, tape_run(copier->source, copy.run));
    return copy;
}

void run_copier_free(struct run_copier *copier)
{
    lookup_free(&copier->ids);
}

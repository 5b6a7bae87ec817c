#include "lib/tape/read/run_output.h"

void output_reader_add_run(struct output_reader *reader, int64_t id)
{
    for (size_t i = 0; i < reader->runs.count; i++)
        if (reader->runs.items[i].id == id)
            return;
    ARRAY_PUSH(&reader->runs, (struct output_run){.id = id});
}

bool output_reader_next(struct output_reader *reader, int64_t time_us, int64_t *run,
                        struct run_event *event)
{
    struct output_run *first = NULL;

    for (size_t i = 0; i < reader->runs.count; i++) {
        struct output_run *const own = &reader->runs.items[i];

        while (!own->has_event && run_next_event(reader->tape, tape_run(reader->tape, own->id),
                                                 &own->next, &own->event))
            own->has_event = run_event_is_output(&own->event);
        if (own->has_event && own->event.time_us < (first ? first->event.time_us : time_us))
            first = own;
    }
    if (first == NULL)
        return false;
    *run = first->id;
    *event = first->event;
    first->has_event = false;
    return true;
}

void output_reader_free(struct output_reader *reader)
{
    free(reader->runs.items);
}

/* What a tape says about one start of a bot's command. schema.sql describes each field. */
#ifndef GBTAPE_TAPE_RUN_H
#define GBTAPE_TAPE_RUN_H

#include <stdbool.h>
#include <stdint.h>

/* Values of `ending`, beside those of a connection: open, stopped, interrupted and unknown. */
#define ENDING_EXIT "exit"
#define ENDING_SIGNAL "signal"

enum { MOST_ROUTES = 1024 };

struct run {
    int64_t id;
    int64_t start_us;
    int64_t end_us;
    int64_t clock_origin_us;
    int64_t seed;
    int64_t controls;
    char ending[16];
    int64_t status;
    char failure[256];
    int64_t connections;
    int64_t first_event;
    int64_t events;
};

/* The values are stored on tapes. */
enum run_event_kind {
    RUN_STDOUT = 0,
    RUN_STDERR = 1,
    RUN_LINES_LEFT_OUT = 2,
    RUN_SLIP = 3,
    RUN_EARLY_READ = 4,
    RUN_TIMINGS = 5,
    RUN_ENDLESS_WORK = 6,
    RUN_UNREPEATABLE = 7,
    RUN_DELAY = 8,
    RUN_SETTING = 9,
    RUN_CHANGED_FILE = 10,
    RUN_CREATED_FILE = 11,
    RUN_DATA = 12,
};

struct run_event {
    int64_t id;
    int64_t time_us;
    int64_t kind;
    int64_t amount;
    char text[1024];
};

static inline bool run_event_is_output(const struct run_event *event)
{
    return event->kind <= RUN_LINES_LEFT_OUT;
}

/* Takes the events of a run that is being written. */
struct run_event_sink {
    void (*take)(void *context, const struct run_event *event);
    void *context;
};

#endif

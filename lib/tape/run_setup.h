/*
 * All that a replay needs to start a run again as it started live, and to give it the same timing.
 * On the tape it is spread over the run's events.
 */
#ifndef GBTAPE_TAPE_RUN_SETUP_H
#define GBTAPE_TAPE_RUN_SETUP_H

#include "lib/tape/run.h"
#include "lib/tape/run_settings.h"
#include "lib/util/array.h"

/* Of the earlier contents of all files of one run together. */
enum { MOST_STORED_FILE_BYTES = 64 << 20, MOST_STORED_FILES = 10000 };

/* From this tape time on, the bot's clock is that much further behind the tape's. */
struct slip {
    int64_t time_us;
    int64_t amount_us; /* negative where it catches up again */
};

/* A file as it was before the run changed it. */
struct stored_file {
    char *path;       /* from the working folder, or from the home folder after "~/" */
    bool was_created; /* so it has no contents */
    struct buffer contents;
};

struct run_setup {
    struct run_settings settings;
    ARRAY(struct slip) slips;
    struct buffer timings;       /* see lib/bot/schedule/timings.h */
    ARRAY(int64_t) endless_work; /* run times at which a thread began work that it never ended */
    ARRAY(struct stored_file) files;
    int64_t unrepeatable_us; /* the tape time from which a replay may differ; or NEVER */
    char *unrepeatable_reason;
    struct buffer data; /* while it is read: the bytes of the event to come */
    size_t file_bytes;
};

struct run_setup run_setup_new(struct run_settings settings);

/* Takes a run's events in order. False if this one makes no sense. */
bool run_setup_add_event(struct run_setup *setup, const struct run_event *event);

void run_setup_free(struct run_setup *setup);

/* These write events. */
void run_write_event(struct run_event_sink sink, int64_t time_us, enum run_event_kind kind,
                     int64_t amount, struct span text);
void run_write_settings(struct run_event_sink sink, int64_t time_us,
                        const struct run_settings *settings);

/* All that a replay is to follow. */
void run_write_setup(struct run_event_sink sink, int64_t start_us, const struct run_setup *setup);

/* An event of a kind that has bytes, which go before it as RUN_DATA. */
void run_write_with_data(struct run_event_sink sink, int64_t time_us, enum run_event_kind kind,
                         struct span text, struct span data);

#endif

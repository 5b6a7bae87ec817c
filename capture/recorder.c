#include "capture/recorder.h"

#include <pthread.h>
#include <signal.h>

#include "lib/util/alloc.h"
#include "lib/util/buffer.h"
#include "lib/util/clock.h"
#include "lib/util/log.h"

/* The queue's sizes at which the disk thread is woken, heavy senders pause, and all must wait. */
enum { WAKING_BYTES = 2 << 20, BEHIND_BYTES = 4 << 20, QUEUE_BYTES = 8 << 20 };

static const int64_t COMMIT_INTERVAL_US = 100 * MILLISECOND;
/* Once senders have had to pause, speed comes before size for this long. */
static const int64_t HASTE_US = SECOND / 2;

static const int64_t STALL_AT_CLOSE_US = 10 * SECOND;

struct recording {
    struct connection connection; /* as it began */
    struct placement placement;   /* the disk thread's */
    struct {
        uint64_t bytes;
        int64_t since_us;
    } lost[SIDE_COUNT]; /* the relay thread's: gaps that are still to be queued */
};

/* In the queue, an event is followed by its record's bytes, which for a run are a row. */
struct event {
    enum {
        EVENT_BEGIN,
        EVENT_APPEND,
        EVENT_END,
        EVENT_ROTATE,
        EVENT_BEGIN_RUN,
        EVENT_IN_RUN,
        EVENT_END_RUN
    } type;
    struct recording *recording;
    struct record record;
    const char *ended_by;
    const char *ending;
};

struct recorder {
    struct rotation *rotation;
    pthread_t thread;
    bool is_started;
    bool has_reported_stall; /* the relay thread's */

    pthread_mutex_t lock; /* of everything below */
    pthread_cond_t changed;
    struct buffer queue;
    struct recorder_status status;
    int64_t progress_us;
    bool is_closing;
    bool is_closed;
    bool is_whole;
};

static void wait_until(struct recorder *recorder, int64_t deadline_us)
{
    const struct timespec deadline = clock_timespec(deadline_us);

    pthread_cond_timedwait(&recorder->changed, &recorder->lock, &deadline);
}

static void apply(struct rotation *rotation, struct span events)
{
    struct run run;
    struct run_event run_event = {0};

    for (struct event event; events.size > 0;) {
        memcpy(&event, events.data, sizeof event);
        event.record.bytes.data = events.data + sizeof event;
        events = span_skip(events, sizeof event + event.record.bytes.size);
        switch (event.type) {
        case EVENT_BEGIN:
            rotation_begin(rotation, &event.recording->placement, &event.recording->connection);
            break;
        case EVENT_APPEND:
            rotation_append(rotation, &event.recording->placement, &event.record);
            break;
        case EVENT_END:
            rotation_end(rotation, &event.recording->placement, event.record.time_us,
                         event.ended_by, event.ending);
            free(event.recording);
            break;
        case EVENT_ROTATE:
            rotation_start_next_tape(rotation, event.record.time_us);
            break;
        case EVENT_BEGIN_RUN:
            rotation_begin_run(rotation, memcpy(&run, event.record.bytes.data, sizeof run));
            break;
        case EVENT_IN_RUN:
            rotation_add_run_event(
                rotation, memcpy(&run_event, event.record.bytes.data, event.record.bytes.size));
            break;
        case EVENT_END_RUN:
            rotation_end_run(rotation, memcpy(&run, event.record.bytes.data, sizeof run));
            break;
        }
    }
}

/* The disk thread's own state. */
struct disk_thread {
    struct buffer events;
    int64_t next_commit_us;
    int64_t haste_until_us;
    bool has_backlog;
};

/* Waits for work and takes the queue, if there is room for it. Returns whether it is the last. */
static bool take_events(struct recorder *recorder, struct disk_thread *disk_thread)
{
    const bool has_room = !rotation_is_crowded(recorder->rotation);

    pthread_mutex_lock(&recorder->lock);
    while (!recorder->is_closing && !disk_thread->has_backlog &&
           !(has_room && recorder->queue.size >= WAKING_BYTES) &&
           clock_monotonic_us() < disk_thread->next_commit_us)
        wait_until(recorder, disk_thread->next_commit_us);
    const bool is_last = recorder->is_closing;
    disk_thread->events.size = 0;
    if (has_room || is_last) {
        const struct buffer full = recorder->queue;

        recorder->queue = disk_thread->events;
        disk_thread->events = full;
        pthread_cond_broadcast(&recorder->changed);
    }
    pthread_mutex_unlock(&recorder->lock);
    return is_last;
}

static bool needs_haste(struct disk_thread *disk_thread)
{
    if (disk_thread->events.size >= BEHIND_BYTES)
        disk_thread->haste_until_us = clock_monotonic_us() + HASTE_US;
    return clock_monotonic_us() < disk_thread->haste_until_us;
}

static void note_progress(struct recorder *recorder)
{
    const int64_t file_bytes = rotation_file_bytes(recorder->rotation);

    pthread_mutex_lock(&recorder->lock);
    recorder->progress_us = clock_monotonic_us();
    recorder->status.file_bytes = file_bytes;
    pthread_mutex_unlock(&recorder->lock);
}

static void commit(struct recorder *recorder, struct disk_thread *disk_thread)
{
    disk_thread->next_commit_us = clock_monotonic_us() + COMMIT_INTERVAL_US;
    if (rotation_commit(recorder->rotation))
        note_progress(recorder);
}

static void *write_tapes(void *argument)
{
    struct recorder *const recorder = argument;
    struct disk_thread disk_thread = {0};

    for (bool is_last = false; !is_last;) {
        is_last = take_events(recorder, &disk_thread);
        rotation_set_haste(recorder->rotation, needs_haste(&disk_thread));
        apply(recorder->rotation, buffer_span(&disk_thread.events));
        if (is_last || clock_monotonic_us() >= disk_thread.next_commit_us ||
            (disk_thread.events.size > 0 && rotation_is_crowded(recorder->rotation)))
            commit(recorder, &disk_thread);
        disk_thread.has_backlog = rotation_compact(recorder->rotation);
    }
    buffer_free(&disk_thread.events);
    while (rotation_compact(recorder->rotation))
        note_progress(recorder);
    const bool is_whole = rotation_close(recorder->rotation);

    pthread_mutex_lock(&recorder->lock);
    recorder->is_whole = is_whole;
    recorder->is_closed = true;
    pthread_cond_broadcast(&recorder->changed);
    pthread_mutex_unlock(&recorder->lock);
    return NULL;
}

struct recorder *recorder_open(const struct rotation_options *options, struct error *error)
{
    struct rotation *const rotation = rotation_open(options, error);
    pthread_condattr_t monotonic;

    if (rotation == NULL)
        return NULL;
    alloc_keep_freed_memory();
    struct recorder *const recorder = xcalloc(1, sizeof *recorder);
    recorder->rotation = rotation;
    pthread_mutex_init(&recorder->lock, NULL);
    pthread_condattr_init(&monotonic);
    pthread_condattr_setclock(&monotonic, CLOCK_MONOTONIC);
    pthread_cond_init(&recorder->changed, &monotonic);
    pthread_condattr_destroy(&monotonic);
    return recorder;
}

bool recorder_start(struct recorder *recorder, struct error *error)
{
    sigset_t all;
    sigset_t before;

    /* A signal must not go to a thread that may be stuck on the disk. */
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    recorder->progress_us = clock_monotonic_us();
    const int cause = pthread_create(&recorder->thread, NULL, write_tapes, recorder);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    recorder->is_started = cause == 0;
    return recorder->is_started || FAIL(error, "cannot start a thread: %s", strerror(cause));
}

/* Needs the lock. Waking the disk thread for every read would show in the relay's latency. */
static void push(struct recorder *recorder, const struct event *event)
{
    const bool was_small = recorder->queue.size < WAKING_BYTES;

    buffer_append(&recorder->queue, (struct span){(const char *)event, sizeof *event});
    buffer_append(&recorder->queue, event->record.bytes);
    if (was_small && recorder->queue.size >= WAKING_BYTES)
        pthread_cond_broadcast(&recorder->changed);
}

/* Needs the lock. */
static void push_gaps(struct recorder *recorder, struct recording *recording)
{
    const enum side first =
        recording->lost[SIDE_CLIENT].since_us < recording->lost[SIDE_SERVER].since_us ? SIDE_CLIENT
                                                                                      : SIDE_SERVER;
    const enum side order[] = {first, side_opposite(first)};

    for (size_t i = 0; i < SIDE_COUNT; i++) {
        const struct record gap = {
            .time_us = recording->lost[order[i]].since_us,
            .side = order[i],
            .kind = RECORD_GAP,
            .lost = recording->lost[order[i]].bytes,
        };

        if (gap.lost > 0)
            push(recorder,
                 &(struct event){.type = EVENT_APPEND, .recording = recording, .record = gap});
        recording->lost[order[i]].bytes = 0;
    }
}

/* Events other than reads are small and few, so they are queued however full the queue is. */
static void post(struct recorder *recorder, const struct event *event)
{
    pthread_mutex_lock(&recorder->lock);
    if (event->recording != NULL)
        push_gaps(recorder, event->recording);
    push(recorder, event);
    pthread_mutex_unlock(&recorder->lock);
}

struct recording *recorder_begin(struct recorder *recorder, const struct connection *connection)
{
    struct recording *const recording = xcalloc(1, sizeof *recording);

    recording->connection = *connection;
    post(recorder, &(struct event){.type = EVENT_BEGIN, .recording = recording});
    return recording;
}

/* Needs the lock. False if the disk thread has stalled with the queue full. */
static bool wait_for_room(struct recorder *recorder)
{
    while (recorder->queue.size >= QUEUE_BYTES) {
        if (clock_monotonic_us() >= recorder->progress_us + DISK_PATIENCE_US)
            return false;
        wait_until(recorder, recorder->progress_us + DISK_PATIENCE_US);
    }
    return true;
}

void recorder_append(struct recorder *recorder, struct recording *recording,
                     const struct record *record)
{
    const struct event event = {.type = EVENT_APPEND, .recording = recording, .record = *record};

    pthread_mutex_lock(&recorder->lock);
    const bool is_kept = record->kind != RECORD_DATA || wait_for_room(recorder);
    const bool is_first_loss = !is_kept && recorder->status.lost_bytes == 0;
    recorder->status.bytes += record->bytes.size;
    if (is_kept) {
        push_gaps(recorder, recording);
        push(recorder, &event);
    } else {
        if (recording->lost[record->side].bytes == 0)
            recording->lost[record->side].since_us = record->time_us;
        recording->lost[record->side].bytes += record->bytes.size;
        recorder->status.lost_bytes += record->bytes.size;
    }
    pthread_mutex_unlock(&recorder->lock);
    if (is_first_loss)
        log_warning("the disk is not taking data: traffic is relayed but not recorded, and the "
                    "tape will have a gap");
}

bool recorder_is_behind(struct recorder *recorder)
{
    pthread_mutex_lock(&recorder->lock);
    const bool is_behind = recorder->queue.size >= BEHIND_BYTES &&
                           clock_monotonic_us() < recorder->progress_us + DISK_PATIENCE_US;
    pthread_mutex_unlock(&recorder->lock);
    return is_behind;
}

void recorder_end(struct recorder *recorder, struct recording *recording, const char *ended_by,
                  const char *ending)
{
    post(recorder, &(struct event){.type = EVENT_END,
                                   .recording = recording,
                                   .record.time_us = clock_monotonic_us(),
                                   .ended_by = ended_by,
                                   .ending = ending});
}

void recorder_begin_run(struct recorder *recorder, const struct run *run)
{
    post(recorder, &(struct event){.type = EVENT_BEGIN_RUN,
                                   .record.bytes = {(const char *)run, sizeof *run}});
}

void recorder_add_run_event(struct recorder *recorder, const struct run_event *event)
{
    const size_t size = offsetof(struct run_event, text) + strlen(event->text) + 1;

    post(recorder,
         &(struct event){.type = EVENT_IN_RUN, .record.bytes = {(const char *)event, size}});
}

void recorder_end_run(struct recorder *recorder, const struct run *run)
{
    post(recorder,
         &(struct event){.type = EVENT_END_RUN, .record.bytes = {(const char *)run, sizeof *run}});
}

void recorder_rotate(struct recorder *recorder)
{
    post(recorder, &(struct event){.type = EVENT_ROTATE, .record.time_us = clock_monotonic_us()});
}

struct recorder_status recorder_check(struct recorder *recorder)
{
    pthread_mutex_lock(&recorder->lock);
    struct recorder_status status = recorder->status;
    status.is_stalled = clock_monotonic_us() >= recorder->progress_us + DISK_PATIENCE_US;
    pthread_mutex_unlock(&recorder->lock);

    if (status.is_stalled && !recorder->has_reported_stall)
        log_warning("nothing has reached the disk for %g s", clock_seconds(DISK_PATIENCE_US));
    recorder->has_reported_stall = status.is_stalled;
    return status;
}

static bool finish_thread(struct recorder *recorder)
{
    pthread_mutex_lock(&recorder->lock);
    recorder->is_closing = true;
    recorder->progress_us = clock_monotonic_us();
    pthread_cond_broadcast(&recorder->changed);
    while (!recorder->is_closed && clock_monotonic_us() < recorder->progress_us + STALL_AT_CLOSE_US)
        wait_until(recorder, recorder->progress_us + STALL_AT_CLOSE_US);
    const bool is_closed = recorder->is_closed;
    pthread_mutex_unlock(&recorder->lock);
    if (is_closed)
        pthread_join(recorder->thread, NULL);
    else
        pthread_detach(recorder->thread);
    return is_closed;
}

bool recorder_close(struct recorder *recorder)
{
    if (!recorder->is_started) {
        recorder->is_whole = rotation_close(recorder->rotation);
    } else if (!finish_thread(recorder)) {
        /* The thread still has the recorder, so it cannot be freed. */
        log_error("the disk hangs: the tape is left unclosed, and its end is missing");
        return false;
    }
    const bool is_whole = recorder->is_whole;
    pthread_cond_destroy(&recorder->changed);
    pthread_mutex_destroy(&recorder->lock);
    buffer_free(&recorder->queue);
    free(recorder);
    return is_whole;
}

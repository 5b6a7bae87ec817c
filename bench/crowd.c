/*
 * crowd SERVER_PORT RELAY_PORT TAPE CONNECTIONS SPEED SECONDS [RUSHED]: plays both sides of the
 * tape's connections, in turn, on that many, for that much tape time. The first RUSHED seconds go
 * at RUSH_SPEED, and a line says when they are over. Prints the bytes that went through.
 */
#include <err.h>
#include <inttypes.h>
#include <sys/epoll.h>
#include <sys/socket.h>

#include "bench/driver.h"
#include "lib/tape/block.h"
#include "lib/tape/read/cursor.h"
#include "lib/util/clock.h"

enum { EVENTS_AT_ONCE = 256, READ_SIZE = 64 << 10 };

static const int64_t BETWEEN_ARRIVALS_US = 5 * MILLISECOND;

static const double RUSH_SPEED = 2000;

struct playback {
    struct ends ends;
    const struct block *records;
    struct block_position position;
    struct record next; /* its bytes are what is left to send of it */
    int64_t start_us;
};

struct crowd {
    struct playback *playbacks;
    size_t count;
    double speed;
    int64_t rushed_us;
    int epoll_fd;
    uint64_t sent;
    uint64_t received;
};

static void load_records(struct tape *tape, size_t index, int64_t length_us, struct block *records)
{
    const struct connection *const connection = tape_connection_at(tape, index);
    struct cursor *const cursor = cursor_open(tape, connection->id);

    for (struct record record; cursor_next(cursor, &record);) {
        record.time_us -= connection->start_us;
        if (record.time_us > length_us)
            break;
        block_append(records, &record);
    }
    cursor_close(cursor);
}

static int64_t real_us(const struct crowd *crowd, int64_t tape_us)
{
    const int64_t rushed_us = clock_earlier(tape_us, crowd->rushed_us);

    return (int64_t)((double)rushed_us / RUSH_SPEED + (double)(tape_us - rushed_us) / crowd->speed);
}

/* Sends what is due, and returns when there will be more. */
static int64_t send_due_records(struct crowd *crowd, struct playback *playback, int64_t now_us)
{
    struct record *const next = &playback->next;

    while (next->bytes.size > 0 || block_next(playback->records, &playback->position, next)) {
        const int64_t due_us = playback->start_us + real_us(crowd, next->time_us);

        if (due_us > now_us)
            return due_us;
        const ssize_t size =
            send(next->side == SIDE_SERVER ? playback->ends.server : playback->ends.bot,
                 next->bytes.data, next->bytes.size, MSG_DONTWAIT);
        if (size < 0)
            return now_us + MILLISECOND;
        crowd->sent += (uint64_t)size;
        next->bytes = span_skip(next->bytes, (size_t)size);
    }
    return NEVER;
}

static void receive_until(struct crowd *crowd, int64_t deadline_us)
{
    const struct timespec timeout =
        clock_timespec(clock_later(clock_earlier(deadline_us - clock_monotonic_us(), SECOND), 0));
    struct epoll_event events[EVENTS_AT_ONCE];
    const int count = epoll_pwait2(crowd->epoll_fd, events, EVENTS_AT_ONCE, &timeout, NULL);
    char bytes[READ_SIZE];

    for (int i = 0; i < count; i++) {
        const ssize_t size = recv(events[i].data.fd, bytes, sizeof bytes, 0);

        if (size <= 0)
            errx(1, "the relay closed a connection");
        crowd->received += (uint64_t)size;
    }
}

static void play_all(struct crowd *crowd)
{
    const int64_t start_us = clock_monotonic_us();
    bool is_rushing = crowd->rushed_us > 0;

    for (size_t i = 0; i < crowd->count; i++)
        crowd->playbacks[i].start_us = start_us + (int64_t)i * BETWEEN_ARRIVALS_US;
    for (;;) {
        const int64_t now_us = clock_monotonic_us();
        int64_t next_us = NEVER;

        for (size_t i = 0; i < crowd->count; i++)
            next_us = clock_earlier(next_us, send_due_records(crowd, &crowd->playbacks[i], now_us));
        if (is_rushing && crowd->playbacks[0].next.time_us > crowd->rushed_us) {
            is_rushing = false;
            puts("the rush is over");
            fflush(stdout);
        }
        if (next_us == NEVER && crowd->received == crowd->sent)
            return;
        receive_until(crowd, next_us);
    }
}

void job_crowd(char *const *words)
{
    const struct wiring wiring = wiring_open(words);
    struct error error = {"the tape has no connections"};
    struct tape *const tape = tape_open(words[2], &error);
    const size_t recording_count = tape ? tape_connection_count(tape) : 0;
    struct crowd crowd = {.count = (size_t)number_of(words[3]),
                          .speed = number_of(words[4]),
                          .rushed_us = words[6] != NULL ? (int64_t)number_of(words[6]) * SECOND : 0,
                          .epoll_fd = epoll_create1(0)};

    if (recording_count == 0)
        errx(1, "%s", error.text);
    struct block *const recordings = xcalloc(recording_count, sizeof *recordings);
    crowd.playbacks = xcalloc(crowd.count, sizeof *crowd.playbacks);
    for (size_t i = 0; i < crowd.count; i++) {
        const struct ends ends = wiring_connect(&wiring);
        const int fds[] = {ends.bot, ends.server};

        if (i < recording_count)
            load_records(tape, i, (int64_t)(number_of(words[5]) * (double)SECOND), &recordings[i]);
        crowd.playbacks[i] =
            (struct playback){.ends = ends, .records = &recordings[i % recording_count]};
        for (size_t j = 0; j < COUNT_OF(fds); j++)
            epoll_ctl(crowd.epoll_fd, EPOLL_CTL_ADD, fds[j],
                      &(struct epoll_event){.events = EPOLLIN, .data.fd = fds[j]});
    }
    play_all(&crowd);
    printf("%" PRIu64 "\n", crowd.received);
    for (size_t i = 0; i < recording_count; i++)
        block_free(&recordings[i]);
    free(recordings);
    free(crowd.playbacks);
    tape_close(tape);
}

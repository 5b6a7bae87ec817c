#include "lib/tape/codec/records.h"

#include "lib/tape/codec/predictor.h"

/* A record's head is one symbol: its side plus these. */
enum {
    HEAD_SIZED = 2,
    HEAD_TICK = 4,    /* timed by the server's clock, not from the record before */
    HEAD_UNUSUAL = 8, /* its kind and its tie follow */
};

enum {
    SIZE_CLASSES = 4,
    CONTEXTS = SIDE_COUNT * SIZE_CLASSES,
    BURST_US = 5000, /* what one server tick sends can arrive in several reads, this close */
};

struct record_model {
    int64_t previous_us;
    int64_t tick_us;
    struct predictor ticks;
    unsigned context; /* the side and size of the record before: bots answer batches */
    struct frequencies heads[CONTEXTS];
    struct frequencies kinds;
    struct number_frequencies ties;
    struct number_frequencies sizes[SIDE_COUNT];
    struct number_frequencies delays[SIDE_COUNT][CONTEXTS];
    struct number_frequencies jitter;
};

/* How far one side's reads have come. */
struct side_progress {
    const struct marks *marks;
    size_t next_mark;
    uint64_t end;
};

static void history_add(struct record_model *history, unsigned head,
                        const struct block_entry *entry)
{
    const int size_class = (entry->size >= 32) + (entry->size >= 128) + (entry->size >= 512);

    if (head & HEAD_TICK) {
        predictor_learn(&history->ticks, entry->time_us - history->tick_us);
        history->tick_us = entry->time_us;
    }
    history->previous_us = entry->time_us;
    history->context = (unsigned)(entry->side * SIZE_CLASSES + size_class);
}

static void encode_entry(struct record_model *history, unsigned head,
                         const struct block_entry *entry, struct rans_writer *writer)
{
    rans_put(writer, &history->heads[history->context], head);
    if (head & HEAD_UNUSUAL) {
        rans_put(writer, &history->kinds, entry->kind);
        rans_put_number(writer, &history->ties, entry->tie);
    }
    if (head & HEAD_SIZED)
        rans_put_number(writer, &history->sizes[entry->side], entry->size);
    if (head & HEAD_TICK)
        rans_put_number(writer, &history->jitter,
                        zigzag(entry->time_us - history->tick_us - history->ticks.usual));
    else
        rans_put_number(writer, &history->delays[entry->side][history->context],
                        (uint64_t)(entry->time_us - history->previous_us));
    history_add(history, head, entry);
}

void records_encode(const struct block *block, struct rans_writer *writer)
{
    struct record_model history = {0};
    size_t ends[SIDE_COUNT] = {0};
    int64_t server_us = 0;

    for (size_t i = 0; i < block->entries.count; i++) {
        const struct block_entry *const entry = &block->entries.items[i];
        const struct buffer *const stream = &block->streams[entry->side];
        unsigned head = entry->side;

        if (entry->kind == RECORD_DATA) {
            const size_t end = ends[entry->side] += entry->size;

            head |= end < stream->size && stream->data[end - 1] != '\n' ? HEAD_SIZED : 0;
        } else {
            head |= entry->size != 0 ? HEAD_SIZED : 0;
        }
        if (entry->side == SIDE_SERVER) {
            head |= entry->time_us - server_us >= BURST_US ? HEAD_TICK : 0;
            server_us = entry->time_us;
        }
        head |= entry->kind != RECORD_DATA || entry->tie != 0 ? HEAD_UNUSUAL : 0;
        encode_entry(&history, head, entry, writer);
    }
}

static uint64_t decode_time(struct record_model *history, unsigned head, struct rans_reader *reader)
{
    if (head & HEAD_TICK)
        return (uint64_t)(history->tick_us + history->ticks.usual) +
               (uint64_t)unzigzag(rans_take_number(reader, &history->jitter));
    return (uint64_t)history->previous_us +
           rans_take_number(reader, &history->delays[head & 1][history->context]);
}

static bool decode_entry(struct record_model *history, struct side_progress sides[SIDE_COUNT],
                         struct block_entry *entry, struct rans_reader *reader)
{
    const unsigned head = rans_take(reader, &history->heads[history->context]);
    const unsigned side = head & 1;
    const unsigned kind = head & HEAD_UNUSUAL ? rans_take(reader, &history->kinds) : RECORD_DATA;
    const uint64_t tie = head & HEAD_UNUSUAL ? rans_take_number(reader, &history->ties) : 0;
    uint64_t size = head & HEAD_SIZED ? rans_take_number(reader, &history->sizes[side]) : 0;
    const uint64_t time_us = decode_time(history, head, reader);
    struct side_progress *const progress = &sides[side];

    if (tie > UINT32_MAX || time_us > (uint64_t)TAPE_LATEST_US)
        return false;
    if (kind == RECORD_DATA && !(head & HEAD_SIZED)) {
        if (progress->next_mark == progress->marks->offsets.count)
            return false;
        size = progress->marks->offsets.items[progress->next_mark++] - progress->end;
    }
    progress->end += kind == RECORD_DATA ? size : 0;
    *entry = (struct block_entry){
        .time_us = (int64_t)time_us,
        .size = size,
        .tie = (uint32_t)tie,
        .side = (uint8_t)side,
        .kind = (uint8_t)kind,
    };
    history_add(history, head, entry);
    return true;
}

bool records_decode(struct block *block, size_t count, const struct marks marks[SIDE_COUNT],
                    struct rans_reader *reader)
{
    struct record_model history = {0};
    struct side_progress sides[SIDE_COUNT] = {{.marks = &marks[0]}, {.marks = &marks[1]}};

    for (size_t i = 0; i < count; i++) {
        struct block_entry entry;

        if (!decode_entry(&history, sides, &entry, reader))
            return false;
        ARRAY_PUSH(&block->entries, entry);
    }
    return true;
}

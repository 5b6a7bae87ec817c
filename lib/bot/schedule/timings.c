#include "lib/bot/schedule/timings.h"

#include "lib/tape/record.h"
#include "lib/util/varint.h"

enum { FIELDS = 4 + CALL_KINDS, MOST_TIMINGS = 10 * 1000 * 1000 };

void timings_take(struct shared_page *page, struct buffer *stored)
{
    for (size_t i = 0;
         i < NEW_TIMINGS &&
         page->new_timings[page->timings_taken % NEW_TIMINGS].number == page->timings_taken + 1;
         i++) {
        const struct timing timing = page->new_timings[page->timings_taken % NEW_TIMINGS].timing;

        page->timings_taken++;
        varint_append(stored, timing.kind * 2U + timing.is_pause);
        varint_append(stored, timing.thread);
        varint_append(stored, (uint64_t)timing.since_us);
        varint_append(stored, (uint64_t)timing.time_us - (uint64_t)timing.since_us);
        for (size_t kind = 0; kind < CALL_KINDS; kind++)
            varint_append(stored, timing.calls[kind]);
    }
}

static bool take_timing(struct span *stored, struct timing *timing)
{
    uint64_t fields[FIELDS];

    for (size_t i = 0; i < FIELDS; i++)
        if (!varint_take(stored, &fields[i]))
            return false;
    if (fields[0] / 2 >= CALL_KINDS || fields[2] > TAPE_LATEST_US || fields[3] > TAPE_LATEST_US)
        return false;
    *timing = (struct timing){.kind = (uint8_t)(fields[0] / 2),
                              .is_pause = fields[0] % 2,
                              .thread = fields[1],
                              .since_us = (int64_t)fields[2],
                              .time_us = (int64_t)(fields[2] + fields[3])};
    for (size_t kind = 0; kind < CALL_KINDS; kind++)
        timing->calls[kind] = (uint32_t)fields[4 + kind];
    return true;
}

static int compare_timings(const void *first, const void *second)
{
    const struct timing *const a = first;
    const struct timing *const b = second;

    if (a->thread != b->thread)
        return a->thread < b->thread ? -1 : 1;
    if (a->since_us != b->since_us)
        return a->since_us < b->since_us ? -1 : 1;
    if (a->time_us != b->time_us)
        return a->time_us < b->time_us ? -1 : 1;
    return (a->calls[a->kind] > b->calls[b->kind]) - (a->calls[a->kind] < b->calls[b->kind]);
}

timing_list timings_decode(struct span stored)
{
    timing_list timings = {0};

    for (struct timing timing; timings.count < MOST_TIMINGS && take_timing(&stored, &timing);)
        ARRAY_PUSH(&timings, timing);
    ARRAY_SORT(&timings, compare_timings);
    return timings;
}

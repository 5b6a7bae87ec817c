#include "analyze/match/clock.h"

#include "lib/tape/record.h"

#include "lib/util/clock.h"

/* The game's own rate, for when the ticks are too few to tell. */
static const double USUAL_RATE = 1.1;

/* Over a longer time without a batch, the other connections know better how the clock ran. */
static const int64_t LONGEST_OWN_GAP_US = SECOND;

/* Of game time around an event that is replayed. */
static const double SECONDS_BEFORE = 10;
static const double SECONDS_AFTER = 2;

double ticks_rate(const struct tick *ticks, size_t count)
{
    if (count == 0 || ticks[count - 1].tape_us - ticks[0].tape_us < 100 * MILLISECOND)
        return USUAL_RATE;
    return (ticks[count - 1].game_time - ticks[0].game_time) /
           clock_seconds(ticks[count - 1].tape_us - ticks[0].tape_us);
}

size_t ticks_before(const struct tick *ticks, size_t count, int64_t tape_us)
{
    size_t low = 0;

    for (size_t high = count; low < high;) {
        const size_t middle = low + (high - low) / 2;

        if (ticks[middle].tape_us < tape_us)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static int compare_ticks(const void *first, const void *second)
{
    const struct tick *const a = first;
    const struct tick *const b = second;

    if (a->tape_us != b->tape_us)
        return a->tape_us < b->tape_us ? -1 : 1;
    return (a->game_time > b->game_time) - (a->game_time < b->game_time);
}

struct game_clock game_clock_make(const facts_list *connections)
{
    struct game_clock clock = {0};
    size_t kept = 0;

    for (size_t i = 0; i < connections->count; i++)
        ARRAY_APPEND(&clock.ticks, &connections->items[i]->ticks);
    ARRAY_SORT(&clock.ticks, compare_ticks);

    /* Whoever heard a time first was delayed the least. */
    for (size_t i = 0; i < clock.ticks.count; i++)
        if (kept == 0 || clock.ticks.items[i].game_time > clock.ticks.items[kept - 1].game_time)
            clock.ticks.items[kept++] = clock.ticks.items[i];
    clock.ticks.count = kept;
    clock.rate = ticks_rate(clock.ticks.items, kept);
    return clock;
}

static double interpolate(struct tick from, struct tick to, int64_t tape_us)
{
    if (to.tape_us <= from.tape_us)
        return from.game_time;
    if (tape_us >= to.tape_us)
        return to.game_time;
    return from.game_time + (to.game_time - from.game_time) * (double)(tape_us - from.tape_us) /
                                (double)(to.tape_us - from.tape_us);
}

/* A match without a tick runs on the tape's clock. */
static double game_clock_read(const struct game_clock *clock, int64_t tape_us)
{
    const struct tick *const ticks = clock->ticks.items;
    const size_t before = ticks_before(ticks, clock->ticks.count, tape_us);

    if (clock->ticks.count == 0)
        return clock_seconds(tape_us);
    if (before > 0 && before < clock->ticks.count)
        return interpolate(ticks[before - 1], ticks[before], tape_us);
    const struct tick nearest = ticks[before > 0 ? before - 1 : 0];
    return nearest.game_time + clock_seconds(tape_us - nearest.tape_us) * clock->rate;
}

/* A connection may lag behind the others, but its own batches always enclose its events. */
static double game_time_of(const struct game_clock *clock, const struct connection_facts *facts,
                           const struct fact_time *at)
{
    const struct tick *const last = at->ticks > 0 ? &facts->ticks.items[at->ticks - 1] : NULL;
    const struct tick *const next =
        at->ticks < facts->ticks.count ? &facts->ticks.items[at->ticks] : NULL;

    if (last != NULL && next != NULL && next->tape_us - last->tape_us <= LONGEST_OWN_GAP_US)
        return interpolate(*last, *next, at->tape_us);
    const double time = game_clock_read(clock, at->tape_us);
    return fmax(last ? last->game_time : time, fmin(time, next ? next->game_time : time));
}

static void apply_to(const struct game_clock *clock, const struct connection_facts *facts,
                     void *items, size_t count, size_t fact_size, int64_t before_us)
{
    for (size_t i = 0; i < count; i++) {
        struct fact_time *const at = (void *)((char *)items + i * fact_size);

        if (isnan(at->game_time) && at->tape_us < before_us)
            at->game_time = game_time_of(clock, facts, at);
    }
}

void game_clock_apply(const struct game_clock *clock, struct connection_facts *facts,
                      int64_t before_us)
{
#define APPLY(name)                                                                                \
    apply_to(clock, facts, facts->name.items, facts->name.count, sizeof *facts->name.items,        \
             before_us);
    TIMED_FACTS(APPLY)
#undef APPLY
}

/* The reverse of game_clock_read. */
static double tape_seconds_at(const struct game_clock *clock, double game_time)
{
    const struct tick *const ticks = clock->ticks.items;
    size_t before = 0;

    if (clock->ticks.count == 0)
        return game_time;
    for (size_t high = clock->ticks.count; before < high;) {
        const size_t middle = before + (high - before) / 2;

        if (ticks[middle].game_time <= game_time)
            before = middle + 1;
        else
            high = middle;
    }

    const struct tick *const from = &ticks[before > 0 ? before - 1 : 0];
    const double pace =
        before > 0 && before < clock->ticks.count
            ? clock_seconds(from[1].tape_us - from->tape_us) / (from[1].game_time - from->game_time)
            : 1 / clock->rate;

    return clock_seconds(from->tape_us) + (game_time - from->game_time) * pace;
}

static int64_t whole_milliseconds_us(double seconds)
{
    return llround(fmin(fmax(seconds, 0), clock_seconds(TAPE_LATEST_US)) * 1000) * MILLISECOND;
}

struct replay_window game_clock_window(const struct game_clock *clock, struct fact_time at,
                                       double seconds)
{
    /* The fact's own connection may be behind the one that heard each time first. */
    const double delay = fmax(0, clock_seconds(at.tape_us) - tape_seconds_at(clock, at.game_time));

    return (struct replay_window){
        whole_milliseconds_us(tape_seconds_at(clock, at.game_time - SECONDS_BEFORE)),
        whole_milliseconds_us(tape_seconds_at(clock, at.game_time + seconds + SECONDS_AFTER) +
                              delay),
    };
}

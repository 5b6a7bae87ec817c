#include "analyze/match/steps.h"

/* A step between two ticks is slow if it takes this much longer than it should. */
static const double SLOW_SHARE = 0.25;
static const double SLOW_SLACK = 0.03;

/* A delay that is made up this soon was the network's, unless it was a long one. */
static const int64_t CATCH_UP_US = 2 * SECOND;
static const double LONG_STALL = 1;
enum { MOST_TICKS_AHEAD = 128 };

/* Slow steps this close together are one lag, which is stored if it lost enough. */
static const int64_t JOINING_GAP_US = SECOND;
static const double LEAST_LOSS = 0.25;

struct lag {
    struct tick start;
    int64_t end_us;
    double start_delay;
    double lost;
};

static int compare_numbers(const void *first, const void *second)
{
    const double a = *(const double *)first;
    const double b = *(const double *)second;

    return (a > b) - (a < b);
}

/* Tape seconds to a game second: the median over spans long enough to even out jitter. */
static double usual_tape_seconds(const struct tick *ticks, size_t count)
{
    const double span = fmin((ticks[count - 1].game_time - ticks[0].game_time) / 16, 4);
    ARRAY(double) paces = {0};
    int64_t arrived_us = tick_earliest_us(ticks[0]);

    for (size_t from = 0, to = 1; to < count; to++) {
        const double passed = ticks[to].game_time - ticks[from].game_time;

        /* Of ticks that waited together, only the first one's arrival is known. */
        if (ticks[to].waited_us > 0 && tick_earliest_us(ticks[to]) <= arrived_us)
            continue;
        arrived_us = tick_earliest_us(ticks[to]);
        if (passed >= span) {
            ARRAY_PUSH(&paces, clock_seconds(arrived_us - tick_earliest_us(ticks[from])) / passed);
            from = to;
        }
    }
    ARRAY_SORT(&paces, compare_numbers);
    const double median = paces.count > 0 ? paces.items[(paces.count - 1) / 2] : NAN;
    free(paces.items);
    return median;
}

static void store_lag(const struct match *match, const struct lag *lag)
{
    if (lag->lost >= LEAST_LOSS)
        ADD_ROW(match->tables, "server_lags", ID(MATCH, match->row_id), REAL(lag->start.game_time),
                TAPE_TIME(lag->start.tape_us),
                REAL(clock_seconds(lag->end_us - lag->start.tape_us)), REAL(lag->lost));
}

/* How late a tick is, on a scale whose zero does not matter. */
static double delay_of(struct tick tick, double pace)
{
    return clock_seconds(tick.tape_us) - tick.game_time * pace;
}

/* Of the first of these ticks: the part of its delay that those after it do not make up. */
static double lasting_delay(const struct tick *ticks, size_t count, double pace)
{
    double least = delay_of(ticks[0], pace);

    for (size_t i = 1;
         i < count && i < MOST_TICKS_AHEAD && ticks[i].tape_us - ticks[0].tape_us <= CATCH_UP_US;
         i++)
        least = fmin(least, delay_of(ticks[i], pace));
    return least;
}

/* A tick that waited is taken to have arrived as nearly on time as it can have. */
static struct tick *as_arrived(const struct tick *recorded, size_t count, double pace)
{
    struct tick *const ticks = xcalloc(count, sizeof *ticks);

    ticks[0] = recorded[0];
    for (size_t i = 1; i < count; i++) {
        const double due_us =
            (double)ticks[i - 1].tape_us +
            (recorded[i].game_time - ticks[i - 1].game_time) * pace * (double)SECOND;

        ticks[i] = recorded[i];
        ticks[i].tape_us = clock_later(llround(fmin(fmax(due_us, 0), (double)recorded[i].tape_us)),
                                       tick_earliest_us(recorded[i]));
    }
    return ticks;
}

/* The ticks are those of a period in which nobody paused the game or changed its speed. */
static void search_period(const struct match *match, const struct tick *recorded, size_t count)
{
    const double pace = usual_tape_seconds(recorded, count);

    if (isnan(pace))
        return;
    struct tick *const ticks = as_arrived(recorded, count, pace);
    struct lag lag = {0};
    double delay = lasting_delay(ticks, count, pace);

    for (size_t i = 1; i < count; i++) {
        const double due = (ticks[i].game_time - ticks[i - 1].game_time) * pace;
        const double stall = delay_of(ticks[i], pace) - delay_of(ticks[i - 1], pace);
        const double last_delay = delay;

        delay = lasting_delay(&ticks[i], count - i, pace);
        if (!(delay - last_delay > due * SLOW_SHARE + SLOW_SLACK || stall >= LONG_STALL))
            continue;
        if (lag.end_us == 0 || ticks[i - 1].tape_us - lag.end_us > JOINING_GAP_US) {
            store_lag(match, &lag);
            lag = (struct lag){.start = ticks[i - 1], .start_delay = last_delay};
        }
        lag.end_us = ticks[i].tape_us;
        lag.lost = fmax(lag.lost, delay - lag.start_delay);
        if (stall >= LONG_STALL)
            lag.lost = fmax(lag.lost, stall);
    }
    store_lag(match, &lag);
    free(ticks);
}

void lags_store(const struct match *match)
{
    const struct tick *const ticks = match->clock.ticks.items;
    const size_t count = match->clock.ticks.count;
    bool *const begins_period = xcalloc(count + 1, sizeof *begins_period);

    for (size_t i = 0; i < match->connections.count; i++) {
        const struct connection_facts *const facts = match->connections.items[i];

        for (size_t k = 0; k < facts->speed_changes_us.count; k++)
            begins_period[ticks_before(ticks, count, facts->speed_changes_us.items[k] + 1)] = true;
    }
    for (size_t first = 0, i = 1; i <= count; i++) {
        if (i == count || begins_period[i]) {
            search_period(match, &ticks[first], i - first);
            first = i;
        }
    }
    free(begins_period);
}

/* Reads that waited for gbtape or for the bot, as a run's events tell. */
#include <math.h>

#include "lib/util/array.h"
#include "lib/util/clock.h"
#include "lib/util/rng.h"
#include "tests/analyze/script.h"
#include "tests/analyze/tape_maker.h"

#define LAGS "SELECT count(*) FROM server_lags"

struct hold {
    int connection;
    double from;
    double to;
};

/*
 * The connection's lines of that time are recorded at its end, and each read is stored as having
 * waited since its start, as the recorder does it. Without `is_told`, the run has no such events.
 */
static void record(const char *script, const struct hold *holds, size_t count, bool is_told)
{
    struct buffer moved = {0};
    ARRAY(struct run_event) events = {0};

    for (struct span rest = span_of(transcript_of(script)), row; span_cut(&rest, '\n', &row);) {
        char *fields = NULL;
        const double time = strtod(row.data, &fields);
        int64_t time_us = llround(time * (double)SECOND);

        for (const struct hold *hold = holds; hold < holds + count; hold++) {
            if (fields[1] - '0' != hold->connection || time < hold->from || time >= hold->to)
                continue;
            time_us = llround((hold->to - (hold->to - time) / 1000) * (double)SECOND);
            ARRAY_PUSH(&events, (struct run_event){.time_us = time_us,
                                                   .kind = RUN_DELAY,
                                                   .amount = time_us -
                                                             llround(hold->from * (double)SECOND)});
        }
        buffer_printf(&moved, "%.6f%.*s\n", clock_seconds(time_us),
                      SPAN_ARGS(span_skip(row, (size_t)(fields - row.data))));
    }
    remove(TAPE);
    make_tape(TAPE, keep(&moved).data,
              (struct tape_recipe){.run = &(struct run){.ending = ENDING_EXIT},
                                   .events = events.items,
                                   .event_count = is_told ? events.count : 0});
    free(events.items);
}

static void assert_held(const char *script, struct hold hold, const char *sql, const char *untold,
                        const char *told)
{
    record(script, &hold, 1, false);
    assert_answer(sql, untold);
    record(script, &hold, 1, true);
    assert_answer(sql, told);
}

static const char *standing(double seconds)
{
    return format("0 1 + A\n%s", stand(0, seconds, 1, "A", "0,0,0"));
}

TEST(a_read_that_waited_is_no_lag_of_the_server)
{
    assert_held(standing(20), (struct hold){1, 5, 8}, LAGS, "1", "0");
    assert_answer("SELECT round(longest_wait, 1) FROM player_stats", "3.0");
    play_to("imported.tape", standing(2));
    assert_contains(GBTAPE_OK("stats", "imported.tape", "--format=json"), "\"longest_wait\": null");
}

TEST(no_pattern_of_waits_makes_a_lag)
{
    struct rng rng = {4};

    for (int trial = 0; trial < 20; trial++) {
        struct hold holds[8];
        double time = 0.25;

        for (size_t i = 0; i < COUNT_OF(holds); i++) {
            const double from = time + (double)rng_below(&rng, 4) / 4;

            holds[i] = (struct hold){1, from, from + 0.1 + (double)rng_below(&rng, 20) / 4};
            time = holds[i].to + 0.15;
        }
        record(standing(time), holds, COUNT_OF(holds), true);
        assert_answer(LAGS, "0");
    }
}

TEST(a_lag_of_the_server_is_found_beside_a_wait_and_is_no_longer_for_it)
{
    struct buffer script = {0};

    buffer_printf(&script, "%s", standing(10));
    for (int batch = 0; batch < 40; batch++)
        buffer_printf(&script, "%.2f 1 S BEG {Time %.2f}\n", 12 + batch / 4.0,
                      110.25 + batch / 4.0);
    assert_held(keep(&script).data, (struct hold){1, 12, 15},
                "SELECT round(seconds, 1), round(seconds_lost, 1) FROM server_lags", "5.0,4.8",
                "2.0,1.8");
}

TEST(a_bot_is_not_idle_or_silent_while_its_batches_wait)
{
    assert_held(format("%s6 1 C STOP\n", standing(6)), (struct hold){1, 1, 5.1},
                "SELECT seconds_idle, longest_silence FROM player_stats", "6.0,6.0", "2.0,2.0");
}

TEST(nor_is_it_stuck_or_frozen)
{
    assert_held(format("%s0.1 1 C CMOVE\n%s", standing(0), stand(0.25, 14, 1, "A", "0,0,0")),
                (struct hold){1, 1, 13.1},
                "SELECT times_stuck, (SELECT count(*) FROM failures) FROM player_stats", "1,1",
                "0,0");
    assert_contains(GBTAPE_OK("stats", TAPE, "--require", "deaths = 0"),
                    "It read nothing for 12 s");
}

TEST(nor_is_it_slow_to_shoot)
{
    struct buffer script = {0};

    buffer_printf(&script, "0 1 + A\n");
    for (int batch = 0; batch <= 12; batch++) {
        const double time = batch / 4.0;

        buffer_printf(&script,
                      "%.2f 1 S BEG {Time %.2f}\n%.2f 1 S SLF {BotId A} {Location 0,0,0}\n"
                      "%.2f 1 S PLR {Id B} {Visible True} {Location 90,0,0}\n%.2f 1 S END\n",
                      time, 100 + time, time, time, time);
    }
    buffer_printf(&script, "3.2 1 C SHOOT\n");
    assert_held(keep(&script).data, (struct hold){1, 0.25, 3.1},
                "SELECT seconds_to_shot FROM fights", "3.0", "0.25");
}

TEST(a_reply_that_waited_was_given)
{
    assert_held(format("%s1.1 1 C GETPATH {Id p} {Location 1,2,3}\n%s1.3 1 S SPTH {MessageId p}\n"
                       "1.3 1 S IPTH {RouteId n} {Location 1,2,3}\n1.3 1 S EPTH\n%s",
                       standing(1), stand(1.25, 1.25, 1, "A", "0,0,0"),
                       stand(1.5, 9, 1, "A", "0,0,0")),
                (struct hold){1, 1.25, 8},
                "SELECT count(*) FROM findings WHERE message LIKE '%no reply'", "1", "0");
}

TEST(a_bot_that_hears_of_the_finish_first_was_not_kicked)
{
    assert_held(format("0 1 + A\n0 2 + B\n%s%s9.1 1 S FIN\n9.1 2 S FIN\n",
                       stand(0, 9, 1, "A", "0,0,0"), stand(0, 9, 2, "B", "0,0,0")),
                (struct hold){2, 8, 11}, "SELECT ending, seconds_alive FROM player_stats",
                "kicked,9.0; finished,9.0", "finished,9.0; finished,9.0");
}

TEST(a_bot_that_joins_while_another_waits_is_in_the_same_match)
{
    assert_held(format("%s12 2 + B\n%s", standing(30), stand(12, 30, 2, "B", "0,0,0")),
                (struct hold){1, 2, 14}, "SELECT count(*) FROM matches", "2", "1");
}

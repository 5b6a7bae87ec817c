/* The CPU time that a bot takes for a batch. */
#include "lib/bot/schedule/cpu_time.h"

#include "tests/support/arena.h"
#include "tests/support/story.h"
#include "tests/world/game.h"

static double mean_ms_in(const char *report)
{
    static const char heading[] = "CPU time for a batch: ";

    assert_contains(report, heading);
    return strtod(strstr(report, heading) + strlen(heading), NULL);
}

TEST_EACH(work_in_any_thread_or_child_counts_and_check_can_limit_it, index, 3)
{
    const char *const place = WORDS("here", "thread", "child")[index];

    import_quiet_match("t.db", storeys_handshake(DEATHMATCH));
    const char *const rematch = GBTAPE_OK("rematch", "t.db", "r.db", "--time", "3", "--",
                                          THINKING_BOT, "burn", "0.04", place);
    ck_assert_double_ge(mean_ms_in(rematch), 35);
    ck_assert_double_ge(mean_ms_in(CHECK(0, "r.db", "--cpu-limit", "10s", "--", THINKING_BOT,
                                         "burn", "0.04", place)),
                        35);
    assert_contains(
        CHECK(1, "r.db", "--cpu-limit", "30ms", "--", THINKING_BOT, "burn", "0.04", place),
        "the bot is too slow: the average batch takes more than 30 ms of CPU time");
}

TEST(a_limit_that_cannot_be_tested_is_no_pass)
{
    import_story("t.db", 1, NO_EVENTS);
    assert_contains(
        expect_status(GBTAPE("check", "t.db", "--cpu-limit", "1s", "--", TRICKY_BOT), 2).err,
        "too few batches");
}

/* Batches come every 250 ms. The first takes 9 s, and every `period`th after it `long_ms`. */
static struct cpu_time measure(int64_t period, int64_t long_ms)
{
    struct cpu_meter meter = {0};
    int64_t used_us = 9 * SECOND;

    for (int64_t batch = 1; batch <= 101; batch++) {
        cpu_meter_read(&meter, batch, used_us, batch * 250 * MILLISECOND);
        used_us += (batch % period == 0 ? long_ms : 10) * MILLISECOND;
    }
    return meter.time;
}

TEST(a_bot_keeps_up_unless_late_batches_fill_a_quarter_of_the_match)
{
    ck_assert_double_eq(cpu_time_mean_ms(measure(1, 240)), 240);
    ck_assert(cpu_time_keeps_up(measure(1, 240)));
    ck_assert(!cpu_time_keeps_up(measure(1, 260)));
    ck_assert_int_eq(measure(50, 1000).longest_us, SECOND);
    ck_assert(cpu_time_keeps_up(measure(50, 1000)));
    ck_assert(!cpu_time_keeps_up(measure(10, 1000)));
}

/* How often a whole comparison errs, on seeded synthetic matches with failures in them. */
#include "replay/compare/conclusion.h"

#include "lib/util/rng.h"
#include "tests/support/test.h"

enum { TRIALS = 400 };

struct synthetic_bot {
    double mean;
    double failure_rate;
    double cpu_ms; /* for a batch of 250 ms; it varies by a fifth from match to match */
};

static struct played_match play(struct rng *rng, struct synthetic_bot bot)
{
    const int64_t cpu_us = llrint(bot.cpu_ms * (800 + 400 * rng_fraction(rng)));
    struct played_match match = {
        .outcome = {.commands_hash = (uint32_t)rng_next(rng),
                    .cpu = {1, cpu_us, cpu_us, cpu_us > 250 * MILLISECOND ? cpu_us : 0,
                            250 * MILLISECOND}}};
    double frags = bot.mean - 15;

    for (int i = 0; i < 30; i++)
        frags += (double)rng_below(rng, 2);
    if (rng_fraction(rng) < bot.failure_rate)
        match.outcome.failure.kind = FAILURE_CRASHED;
    ARRAY_PUSH(&match.figures, (struct match_figure){.value = frags});
    return match;
}

static int count_verdicts(struct synthetic_bot base, struct synthetic_bot changed,
                          const char *verdict)
{
    struct rng rng = {1};
    int count = 0;

    for (int trial = 0; trial < TRIALS; trial++) {
        struct conclusion_rules rules = {MARGIN_BY_SCATTER, .tape_count = 1};
        struct conclusion conclusion = {0};
        struct pairs pairs = {0};

        while (conclusion.kind == FOUND_NOTHING_YET && !rules.has_run_out) {
            struct played_match matches[] = {play(&rng, base), play(&rng, changed)};

            /* The bug is set off by what the bot is sent, so a base that has it fails on the tape.
             */
            matches[NEW_BOT].base_fails_alike = base.failure_rate > 0;
            pairs_add(&pairs, matches);
            rules.has_run_out = pairs.list.count == DEFAULT_MOST_MATCHES;
            conclusion = conclusion_draw(&pairs, rules);
        }
        count += strcmp(conclusion_verdict(&conclusion), verdict) == 0;
        pairs_free(&pairs);
    }
    return count;
}

static const struct synthetic_bot equal_bots[] = {
    {3, 0, 1}, {3, 0.01, 1}, {3, 0.1, 1}, {3, 0, 230}};

TEST_EACH(an_equal_bot_is_level_though_it_crashes_now_and_then_or_barely_keeps_up, i,
          COUNT_OF(equal_bots))
{
    ck_assert_int_ge(count_verdicts(equal_bots[i], equal_bots[i], "level"), TRIALS * 94 / 100);
}

static const struct synthetic_bot worse_bots[] = {{0, 0, 1}, {3, 0.1, 1}, {9, 1, 1}, {3, 0, 320}};

TEST_EACH(fewer_frags_a_new_crash_and_slowness_are_each_worse, i, COUNT_OF(worse_bots))
{
    const struct synthetic_bot base = {3, 0, worse_bots[i].cpu_ms > 1 ? 190 : 1};

    ck_assert_int_ge(count_verdicts(base, worse_bots[i], "worse"), TRIALS * 99 / 100);
}

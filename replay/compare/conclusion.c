#include "replay/compare/conclusion.h"

#include <math.h>

/* A change in code that seldom runs needs a few matches to show. */
enum { FEWEST_FOR_IDENTICAL = 10, PAIRS_TO_GIVE_UP = 10 };

/* For the tests beside the deciding one. Together they must leave the error rate as it is. */
static const struct stopping_rule STRICT_RULE = {DEFAULT_ERROR_RATE / 10, 0};

/* Whether the new bot's figure is clearly the higher (1) or the lower (-1). */
static int find_direction(const struct pairs *pairs, double (*figure)(const struct match_outcome *))
{
    struct figure_pair *const values = xcalloc(pairs->list.count, sizeof *values);

    for (size_t i = 0; i < pairs->list.count; i++) {
        const struct match_pair *const pair = &pairs->list.items[i];

        values[i] =
            (struct figure_pair){pair_is_void(pair) ? NAN : figure(&pair->outcomes[BASE_BOT]),
                                 figure(&pair->outcomes[NEW_BOT])};
    }
    const enum verdict verdict = difference_decide(values, pairs->list.count, STRICT_RULE).verdict;

    free(values);
    return (verdict == VERDICT_BETTER) - (verdict == VERDICT_WORSE);
}

static double broken_off(const struct match_outcome *outcome)
{
    return match_was_broken_off(outcome);
}

static double mean_cpu_ms(const struct match_outcome *outcome)
{
    return cpu_time_mean_ms(outcome->cpu);
}

/* CPU time varies with the machine's load, so two bots near the limit need more than one pair. */
static bool is_too_slow(const struct pairs *pairs)
{
    const struct cpu_time base = pairs_cpu_time(pairs, BASE_BOT);
    const struct cpu_time changed = pairs_cpu_time(pairs, NEW_BOT);

    return base.batches > 0 && cpu_time_keeps_up(base) && !cpu_time_keeps_up(changed) &&
           (cpu_time_mean_ms(changed) >= 3 * cpu_time_mean_ms(base) ||
            find_direction(pairs, mean_cpu_ms) > 0);
}

/* 0 once any pair has differed. */
static size_t count_identical(const struct pairs *pairs)
{
    size_t count = 0;

    for (size_t i = 0; i < pairs->list.count; i++) {
        const struct match_outcome *const base = &pairs->list.items[i].outcomes[BASE_BOT];
        const struct match_outcome *const changed = &pairs->list.items[i].outcomes[NEW_BOT];

        if (base->commands_hash != changed->commands_hash ||
            match_was_broken_off(base) != match_was_broken_off(changed))
            return 0;
        count += !pair_is_void(&pairs->list.items[i]);
    }
    return count;
}

static bool is_failure_new(const struct pairs *pairs, const struct match_pair *pair)
{
    if (pair->base_fails_alike)
        return false;
    for (size_t i = 0; i < pairs->list.count; i++) {
        const struct match_outcome *const base = &pairs->list.items[i].outcomes[BASE_BOT];

        if (match_was_broken_off(base) &&
            failures_are_alike(&base->failure, &pair->outcomes[NEW_BOT].failure))
            return false;
    }
    return !match_was_broken_off(&pair->outcomes[BASE_BOT]);
}

static size_t find_failure(const struct pairs *pairs, bool must_be_new)
{
    for (size_t i = 0; i < pairs->list.count; i++)
        if (match_was_broken_off(&pairs->list.items[i].outcomes[NEW_BOT]) &&
            (!must_be_new || is_failure_new(pairs, &pairs->list.items[i])))
            return i;
    return NO_INDEX;
}

static enum finding_kind find_kind(const struct pairs *pairs, const struct decision *decision,
                                   struct conclusion_rules rules)
{
    static const enum finding_kind by_figure[] = {[VERDICT_UNDECIDED] = FOUND_NOTHING_YET,
                                                  [VERDICT_BETTER] = FOUND_HIGHER_FIGURE,
                                                  [VERDICT_WORSE] = FOUND_LOWER_FIGURE,
                                                  [VERDICT_LEVEL] = FOUND_LEVEL};
    const size_t count = pairs->list.count;
    const size_t identical = count_identical(pairs);
    const int more_failures = find_direction(pairs, broken_off);

    if (more_failures > 0 ||
        ARRAY_LAST(&pairs->list).outcomes[NEW_BOT].failure.kind == FAILURE_NEVER_CONNECTED)
        return FOUND_NEW_FAILURES;
    if (is_too_slow(pairs))
        return FOUND_TOO_SLOW;
    if (count < rules.tape_count && !rules.has_run_out)
        return FOUND_NOTHING_YET;
    if (identical > 0)
        return identical >= FEWEST_FOR_IDENTICAL || rules.has_run_out ? FOUND_IDENTICAL
                                                                      : FOUND_NOTHING_YET;
    if (more_failures < 0 && 2 * pairs_count_broken_off(pairs, BASE_BOT) > count)
        return FOUND_FEWER_FAILURES;
    /* While one bot plays more matches through than the other, the failures may yet decide. */
    if (decision->difference.first.matches == 0 &&
        (count >= PAIRS_TO_GIVE_UP || rules.has_run_out) &&
        pairs_count_broken_off(pairs, BASE_BOT) == pairs_count_broken_off(pairs, NEW_BOT))
        return FOUND_NO_FIGURES;
    return by_figure[decision->verdict];
}

struct conclusion conclusion_draw(const struct pairs *pairs, struct conclusion_rules rules)
{
    const size_t count = pairs->list.count;
    const size_t new_failure = find_failure(pairs, true);
    struct conclusion conclusion = {
        .decision =
            difference_decide(count > 0 ? pairs->figures.items[0].values.items : NULL, count,
                              (struct stopping_rule){DEFAULT_ERROR_RATE, rules.margin}),
        .failed_pair = new_failure != NO_INDEX ? new_failure : find_failure(pairs, false)};

    if (count > 0)
        conclusion.kind = find_kind(pairs, &conclusion.decision, rules);
    if (new_failure != NO_INDEX && !conclusion_is_worse(&conclusion) &&
        (conclusion.kind != FOUND_NOTHING_YET || rules.has_run_out || rules.was_stopped))
        conclusion.kind = FOUND_NEW_FAILURES;
    return conclusion;
}

const char *conclusion_verdict(const struct conclusion *conclusion)
{
    if (conclusion_is_unclear(conclusion))
        return "unclear";
    if (conclusion_is_worse(conclusion))
        return "worse";
    if (conclusion->kind == FOUND_IDENTICAL)
        return "identical";
    return conclusion->kind == FOUND_LEVEL ? "level" : "better";
}

bool conclusion_is_worse(const struct conclusion *conclusion)
{
    return conclusion->kind == FOUND_LOWER_FIGURE || conclusion->kind == FOUND_NEW_FAILURES ||
           conclusion->kind == FOUND_TOO_SLOW;
}

bool conclusion_is_unclear(const struct conclusion *conclusion)
{
    return conclusion->kind == FOUND_NOTHING_YET || conclusion->kind == FOUND_NO_FIGURES;
}

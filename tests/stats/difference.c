/* The error rates of both methods, on seeded synthetic scores. */
#include "lib/stats/difference.h"

#include <math.h>

#include "lib/stats/student.h"
#include "lib/util/array.h"
#include "lib/util/rng.h"
#include "tests/support/test.h"

enum { TRIALS = 2000 };

#define FRAG_MARGIN 1.5
#define GOAL_MARGIN 0.25

static double normal(struct rng *rng)
{
    const double length = sqrt(-2 * log(1 - rng_fraction(rng)));

    return length * cos(2 * M_PI * rng_fraction(rng));
}

/* Each of these gives one match's figure, with that mean. */
typedef double (*scorer)(struct rng *rng, double mean);

static double frags(struct rng *rng, double mean)
{
    return round(mean + 2.7 * normal(rng));
}

static double captures(struct rng *rng, double mean)
{
    const double limit = exp(-mean);
    double product = rng_fraction(rng);
    int count = 0;

    for (; product > limit; count++)
        product *= rng_fraction(rng);
    return count;
}

static double wins(struct rng *rng, double mean)
{
    return rng_fraction(rng) < mean;
}

/* Mostly 0, and now and then a great deal. */
static double seconds_stuck(struct rng *rng, double mean)
{
    return rng_fraction(rng) < 0.2 ? -5 * mean * log(1 - rng_fraction(rng)) : 0;
}

static double constant(struct rng *rng, double mean)
{
    (void)rng;
    return mean;
}

struct contest {
    scorer score;
    double first;
    double second;
    double margin;
};

struct tally {
    int verdicts[VERDICT_LEVEL + 1];
    int decided_by[DEFAULT_MOST_MATCHES + 1]; /* how many trials, after that many matches */
};

/* It looks after every match. */
static struct tally run_trials(struct contest contest)
{
    const struct stopping_rule rule = {DEFAULT_ERROR_RATE, contest.margin};
    struct tally tally = {0};
    struct rng rng = {1};

    for (int trial = 0; trial < TRIALS; trial++) {
        struct figure_pair pairs[DEFAULT_MOST_MATCHES];
        enum verdict verdict = VERDICT_UNDECIDED;
        size_t count = 0;

        while (verdict == VERDICT_UNDECIDED && count < DEFAULT_MOST_MATCHES) {
            pairs[count].first = contest.score(&rng, contest.first);
            pairs[count].second = contest.score(&rng, contest.second);
            verdict = difference_decide(pairs, ++count, rule).verdict;
        }
        tally.verdicts[verdict]++;
        for (; verdict != VERDICT_UNDECIDED && count <= DEFAULT_MOST_MATCHES; count++)
            tally.decided_by[count]++;
    }
    return tally;
}

static const struct contest equal_bots[] = {
    {frags, 3, 3, FRAG_MARGIN},          {captures, 0.2, 0.2, GOAL_MARGIN},
    {captures, 0.02, 0.02, GOAL_MARGIN}, {wins, 0.5, 0.5, GOAL_MARGIN},
    {seconds_stuck, 1, 1, FRAG_MARGIN},  {constant, 0, 0, GOAL_MARGIN},
};

TEST_EACH(an_equal_bot_is_seldom_better_or_worse_and_nearly_always_level, i, COUNT_OF(equal_bots))
{
    const struct tally tally = run_trials(equal_bots[i]);

    ck_assert_int_le(tally.verdicts[VERDICT_BETTER] + tally.verdicts[VERDICT_WORSE], TRIALS / 20);
    ck_assert_int_ge(tally.verdicts[VERDICT_LEVEL], TRIALS * 95 / 100);
}

TEST_EACH(so_it_is_with_the_default_margin_whatever_the_figure, i, COUNT_OF(equal_bots))
{
    struct contest contest = equal_bots[i];

    contest.margin = MARGIN_BY_SCATTER;
    const struct tally tally = run_trials(contest);
    ck_assert_int_le(tally.verdicts[VERDICT_BETTER] + tally.verdicts[VERDICT_WORSE], TRIALS / 20);
    ck_assert_int_ge(tally.verdicts[VERDICT_LEVEL], TRIALS * 95 / 100);
}

TEST(with_no_margin_to_end_it_an_equal_bot_is_still_seldom_better_or_worse)
{
    const struct tally tally = run_trials((struct contest){frags, 3, 3, 0});

    ck_assert_int_ge(tally.verdicts[VERDICT_UNDECIDED], TRIALS * 95 / 100);
}

TEST(a_large_loss_is_found_within_thirty_matches_and_usually_within_ten)
{
    const struct tally tally = run_trials((struct contest){frags, 3, 3 - 5.4, MARGIN_BY_SCATTER});

    ck_assert_int_eq(tally.verdicts[VERDICT_WORSE], TRIALS);
    ck_assert_int_eq(tally.decided_by[30], TRIALS);
    ck_assert_int_gt(tally.decided_by[10], TRIALS / 2);
}

static const struct contest gains_of_the_margin[] = {
    {frags, 3, 3 + FRAG_MARGIN, FRAG_MARGIN}, {frags, 3, 3 + 2.7 / 2, MARGIN_BY_SCATTER},
    {captures, 0, GOAL_MARGIN, GOAL_MARGIN},  {captures, 0.2, 0.2 + GOAL_MARGIN, GOAL_MARGIN},
    {constant, 0, GOAL_MARGIN, GOAL_MARGIN},
};

TEST_EACH(a_gain_as_large_as_the_margin_is_seldom_called_level, i, COUNT_OF(gains_of_the_margin))
{
    const struct tally tally = run_trials(gains_of_the_margin[i]);

    ck_assert_int_ge(tally.verdicts[VERDICT_BETTER], TRIALS * 95 / 100);
}

TEST(an_undecided_test_says_how_many_more_matches_would_do)
{
    const struct stopping_rule rule = {DEFAULT_ERROR_RATE, FRAG_MARGIN};
    struct figure_pair pairs[DEFAULT_MOST_MATCHES];

    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        pairs[i] = (struct figure_pair){(double)i, (double)i + (i % 2 == 0 ? 4 : -4)};

    const size_t needed = 20 + difference_decide(pairs, 20, rule).more_matches;
    const struct decision at_last = difference_decide(pairs, needed + needed % 2, rule);

    ck_assert_int_eq(difference_decide(pairs, needed - 2, rule).verdict, VERDICT_UNDECIDED);
    ck_assert_int_eq(at_last.verdict, VERDICT_LEVEL);
    ck_assert_uint_eq(at_last.more_matches, 0);
}

TEST(no_matches_and_unknown_figures_decide_nothing)
{
    const struct stopping_rule rule = {DEFAULT_ERROR_RATE, FRAG_MARGIN};
    const struct figure_pair pairs[] = {{1, NAN}, {NAN, 9}};
    const struct decision decision = difference_decide(pairs, COUNT_OF(pairs), rule);

    ck_assert_int_eq(decision.verdict, VERDICT_UNDECIDED);
    ck_assert_uint_eq(decision.difference.first.matches, 0);
    ck_assert_uint_eq(decision.more_matches, 30);
    ck_assert_double_infinite(decision.difference.radius);
    ck_assert_double_infinite(difference_estimate(pairs, COUNT_OF(pairs), 0.05).radius);
}

TEST(students_t_is_as_in_the_tables)
{
    ck_assert_double_eq_tol(student_radius(1, 0.05), 12.706, 0.001);
    ck_assert_double_eq_tol(student_radius(4, 0.05), 2.776, 0.001);
    ck_assert_double_eq_tol(student_radius(9, 0.01), 3.250, 0.001);
    ck_assert_double_eq_tol(student_radius(120, 0.001), 3.373, 0.001);
}

TEST(the_interval_is_welchs_for_separate_matches_and_the_paired_one_for_shared_matches)
{
    const struct figure_pair apart[] = {{1, NAN}, {2, NAN}, {3, NAN}, {NAN, 6}, {NAN, 4}, {NAN, 2}};
    const struct figure_pair shared[] = {{1, 6}, {2, 4}, {3, 2}};
    const struct difference welch = difference_estimate(apart, COUNT_OF(apart), 0.05);

    ck_assert_double_eq(welch.mean, 2);
    ck_assert_double_eq_tol(welch.radius, 4.303 * sqrt((1 + 4) / 3.0), 0.001);
    ck_assert_double_eq_tol(difference_estimate(shared, COUNT_OF(shared), 0.05).radius,
                            4.303 * sqrt(9 / 3.0), 0.001);
}

struct season {
    size_t first_matches;
    size_t second_matches;
    bool are_opponents;
};

/* Whether the interval of one figure misses 0. What one opponent has, the other lacks. */
static bool is_misled(struct rng *rng, const struct contest *contest, struct season season,
                      double error_rate)
{
    struct figure_pair pairs[220];
    size_t count = 0;

    for (; count < season.first_matches; count++) {
        const double figure = contest->score(rng, contest->first);

        pairs[count] = (struct figure_pair){figure, NAN};
        if (season.are_opponents)
            pairs[count].second =
                contest->score == wins ? 1 - figure : contest->score(rng, contest->second);
    }
    while (count < season.first_matches + season.second_matches)
        pairs[count++] = (struct figure_pair){NAN, contest->score(rng, contest->second)};

    const struct difference difference = difference_estimate(pairs, count, error_rate);

    return fabs(difference.mean) > difference.radius;
}

static const struct season seasons[] = {
    {2, 2, false},    {3, 3, false},   {5, 5, false}, {3, 30, false}, {10, 60, false},
    {20, 200, false}, {40, 40, false}, {3, 0, true},  {8, 0, true},   {40, 0, true},
};

TEST_EACH(equal_bots_seldom_differ_in_any_of_many_figures, i, COUNT_OF(seasons))
{
    enum { FIGURES = 2 * COUNT_OF(equal_bots) };
    struct rng rng = {1};
    int misled = 0;

    for (int trial = 0; trial < TRIALS; trial++) {
        bool is_any = false;

        for (size_t k = 0; k < FIGURES; k++)
            is_any |= is_misled(&rng, &equal_bots[k / 2], seasons[i], DEFAULT_ERROR_RATE / FIGURES);
        misled += is_any;
    }
    ck_assert_int_le(misled, TRIALS / 20);
}

#include "lib/stats/difference.h"

#include <math.h>

#include "lib/stats/student.h"

/*
 * What happens in one match of ten shows in this many, 19 times in 20. With fewer, two bots that
 * seldom score would be called level before either had scored.
 */
enum { FEWEST_FOR_LEVEL = 30 };

/* With no margin, two equal bots are never told apart. */
enum { MOST_MATCHES_FORESEEN = 1000000 };

struct sample {
    size_t count;
    double mean;
    double squares; /* the sum of the squared distances from the mean */
};

/* Welford's method, which leaves `squares` exactly 0 if all the values are equal. */
static void sample_add(struct sample *sample, double value)
{
    const double distance = value - sample->mean;

    if (isnan(value))
        return;
    sample->mean += distance / (double)++sample->count;
    sample->squares += distance * (value - sample->mean);
}

/*
 * A few equal values do not prove that a figure never varies. They are taken to vary as much as
 * they would if one of them had been off by the difference that is in question.
 */
static double squares_if_constant(const struct sample *sample, double difference)
{
    const double count = (double)sample->count;

    return sample->squares == 0 ? difference * difference * (count - 1) / count : 0;
}

static struct difference subtract(const struct sample *first, const struct sample *second)
{
    struct difference difference = {
        .first = {first->count, first->count > 0 ? first->mean : NAN},
        .second = {second->count, second->count > 0 ? second->mean : NAN},
        .radius = INFINITY,
    };

    difference.mean = difference.second.mean - difference.first.mean;
    return difference;
}

/* Divides a sample's squares to give the variance of its mean. */
static double divisor_of(const struct sample *sample)
{
    return (double)sample->count * (double)(sample->count - 1);
}

static double share_of_error(const struct sample *sample, double value)
{
    return isnan(value) ? 0 : (value - sample->mean) / sqrt(divisor_of(sample));
}

/*
 * A side with few matches easily misses a rare, large value. So it is taken to vary at least as
 * much as the other side, and this is what that adds to the variance of its mean.
 */
static double variance_missed(const struct sample *few, const struct sample *many)
{
    const double lack =
        many->squares / (double)(many->count - 1) - few->squares / (double)(few->count - 1);

    return fmax(0, lack) * (1 / (double)few->count - 1 / (double)many->count);
}

/*
 * The variance is summed match by match, since what one side wins in a match that both played, the
 * other may lose. That is Welch's variance if they never met, and the paired one if they always
 * did. The smaller side gives the degrees of freedom, which errs towards a wide interval.
 */
struct difference difference_estimate(const struct figure_pair *pairs, size_t count,
                                      double error_rate)
{
    struct sample first = {0};
    struct sample second = {0};

    for (size_t i = 0; i < count; i++) {
        sample_add(&first, pairs[i].first);
        sample_add(&second, pairs[i].second);
    }

    struct difference difference = subtract(&first, &second);
    const struct sample *const few = first.count < second.count ? &first : &second;
    const struct sample *const many = few == &first ? &second : &first;

    if (few->count < 2)
        return difference;

    double variance = squares_if_constant(&first, difference.mean) / divisor_of(&first) +
                      squares_if_constant(&second, difference.mean) / divisor_of(&second) +
                      variance_missed(few, many);

    for (size_t i = 0; i < count; i++)
        variance += pow(
            share_of_error(&second, pairs[i].second) - share_of_error(&first, pairs[i].first), 2);
    difference.radius = student_radius(few->count - 1, error_rate) * sqrt(variance);
    return difference;
}

static double sequence_radius(size_t count, double deviation, double error_rate)
{
    const double deviations = student_sequence_radius(count, error_rate);

    return isinf(deviations) ? INFINITY : deviations * deviation;
}

static enum verdict verdict_of(size_t count, double mean, double radius, double margin)
{
    if (count >= FEWEST_FOR_LEVEL && fabs(mean) + radius < margin)
        return VERDICT_LEVEL;
    if (fabs(mean) > radius)
        return mean > 0 ? VERDICT_BETTER : VERDICT_WORSE;
    return VERDICT_UNDECIDED;
}

static size_t matches_needed(size_t count, double mean, double deviation, struct stopping_rule rule)
{
    for (size_t enough = MOST_MATCHES_FORESEEN; count < enough;) {
        const size_t middle = count + (enough - count) / 2;
        const double radius = sequence_radius(middle, deviation, rule.error_rate);

        if (verdict_of(middle, mean, radius, rule.margin) == VERDICT_UNDECIDED)
            count = middle + 1;
        else
            enough = middle;
    }
    return count;
}

/* `deviation` is that of the gains, each of which holds the scatter of two matches. */
static double margin_by_scatter(double deviation)
{
    /* If no pair has differed, then one in ten could have, by 1. See FEWEST_FOR_LEVEL. */
    return deviation > 0 ? deviation / sqrt(2) / 2 : 0.1;
}

/* It goes by the difference within each pair, so the pairs may be of different maps. */
struct decision difference_decide(const struct figure_pair *pairs, size_t count,
                                  struct stopping_rule rule)
{
    struct sample first = {0};
    struct sample second = {0};
    struct sample gains = {0};

    for (size_t i = 0; i < count; i++) {
        if (isnan(pairs[i].first) || isnan(pairs[i].second))
            continue;
        sample_add(&first, pairs[i].first);
        sample_add(&second, pairs[i].second);
        sample_add(&gains, pairs[i].second - pairs[i].first);
    }

    struct decision decision = {.difference = subtract(&first, &second)};
    const double squares = gains.squares + squares_if_constant(&gains, gains.mean);
    const double deviation = gains.count > 0 ? sqrt(squares / (double)gains.count) : 0;

    if (rule.margin == MARGIN_BY_SCATTER)
        rule.margin = margin_by_scatter(deviation);
    decision.margin = rule.margin;
    decision.difference.radius = sequence_radius(gains.count, deviation, rule.error_rate);
    decision.verdict = verdict_of(gains.count, gains.mean, decision.difference.radius, rule.margin);
    if (decision.verdict == VERDICT_UNDECIDED)
        decision.more_matches =
            matches_needed(gains.count, gains.mean, deviation, rule) - gains.count;
    return decision;
}

/*
 * Is one bot's mean figure higher than another's? There are two ways to ask.
 *
 * difference_estimate is for a number of matches that was fixed beforehand. It is wrong more often
 * than it says if matches are added until it shows something.
 *
 * difference_decide may be asked after every match. Its interval is wider, but the chance that any
 * of its intervals, however many, misses the true difference is at most the error rate.
 *
 * Both are exact for normally distributed figures. tests/stats/difference.c measures them on small
 * integers, on figures that are mostly 0, and on figures that never vary.
 */
#ifndef GBTAPE_STATS_DIFFERENCE_H
#define GBTAPE_STATS_DIFFERENCE_H

#include <stddef.h>

#define DEFAULT_ERROR_RATE 0.05

/*
 * A margin of half of what one match's figure scatters by. It suits any figure and any length of
 * match: an equal bot ends level about 19 times in 20, and usually after 120 matches a side.
 */
#define MARGIN_BY_SCATTER (-1.0)
enum { DEFAULT_MOST_MATCHES = 300 };

/*
 * The figures of both sides in one match, or in two matches that were played under the same
 * conditions. A side that did not play, or whose figure is unknown, has NaN.
 */
struct figure_pair {
    double first;
    double second;
};

struct side_mean {
    size_t matches;
    double mean; /* NaN with no matches */
};

struct difference {
    struct side_mean first;
    struct side_mean second;
    double mean; /* the second's less the first's */
    /* The true difference is within this of `mean`. Infinite while the matches are too few. */
    double radius;
};

/* For N figures at once, give each an Nth of the error rate. */
struct difference difference_estimate(const struct figure_pair *pairs, size_t count,
                                      double error_rate);

struct stopping_rule {
    double error_rate;
    double margin; /* a smaller difference does not matter; or MARGIN_BY_SCATTER */
};

/* Of the second side, where a higher figure is the better one. */
enum verdict { VERDICT_UNDECIDED, VERDICT_BETTER, VERDICT_WORSE, VERDICT_LEVEL };

struct decision {
    enum verdict verdict;
    struct difference difference;
    double margin; /* in the figure's unit */
    /* If undecided: how many more pairs would do, if they went as these did. Otherwise 0. */
    size_t more_matches;
};

/*
 * Stop at the first verdict. A pair with a NaN is left out. Add the pairs in the order in which
 * their matches were started: the order of their ends can depend on how they went.
 */
struct decision difference_decide(const struct figure_pair *pairs, size_t count,
                                  struct stopping_rule rule);

#endif

#include "lib/stats/student.h"

#include <math.h>
#include <stdbool.h>

enum { HALVINGS = 50 };

/*
 * The weight, in values, of the prior on the effect. Any weight keeps the error rate. A small one
 * finds a large effect sooner, and a small effect a little later.
 */
static const double PRIOR_WEIGHT = 1;

/* The chance that |t| is below sqrt(degrees) * tan(angle). For whole degrees it is a finite sum. */
static double chance_within(size_t degrees, double angle)
{
    const bool is_odd = degrees % 2 == 1;
    const double cosine = cos(angle);
    double term = is_odd ? cosine : 1;
    double sum = 0;

    for (size_t power = is_odd; power + 2 <= degrees; power += 2) {
        sum += term;
        term *= cosine * cosine * (double)(power + 1) / (double)(power + 2);
    }
    return is_odd ? (angle + sin(angle) * sum) / M_PI_2 : sin(angle) * sum;
}

double student_radius(size_t degrees_of_freedom, double error_rate)
{
    double low = 0;
    double high = M_PI_2;

    for (int i = 0; i < HALVINGS; i++) {
        const double middle = (low + high) / 2;

        if (chance_within(degrees_of_freedom, middle) < 1 - error_rate)
            low = middle;
        else
            high = middle;
    }
    return sqrt((double)degrees_of_freedom) * tan(high);
}

/*
 * For n values with the sum S and the sum of squares V around a supposed mean, and the prior weight
 * w, the Bayes factor of a t-test against that mean is
 *
 *     sqrt(w / (n + w)) * (1 - S^2 / ((n + w) V)) ^ (-n / 2)
 *
 * If the mean is the true one this is a martingale, so by Ville's inequality it ever reaches
 * 1 / rate with at most that chance. The radius is the distance at which it does.
 */
double student_sequence_radius(size_t count, double error_rate)
{
    const double total = (double)count + PRIOR_WEIGHT;

    if (count == 0)
        return INFINITY;

    const double bound = pow(error_rate * error_rate * PRIOR_WEIGHT / total, 1 / (double)count);
    const double room = total * bound - PRIOR_WEIGHT;

    return room > 0 ? sqrt(total * (1 - bound) / room) : INFINITY;
}

/* How far the mean of a normal sample can be from the true mean, if the variance is unknown. */
#ifndef GBTAPE_STATS_STUDENT_H
#define GBTAPE_STATS_STUDENT_H

#include <stddef.h>

/* In standard errors: the t that Student's distribution exceeds, either way, at that rate. */
double student_radius(size_t degrees_of_freedom, double error_rate);

/*
 * In root mean square distances from the sample's mean. At that rate, the mean is ever outside this
 * radius while the sample grows. Infinite for a sample that is too small.
 */
double student_sequence_radius(size_t count, double error_rate);

#endif

/* Follows a quantity that is steady but for jitter and the odd outlier, such as a tick's length. */
#ifndef GBTAPE_TAPE_CODEC_PREDICTOR_H
#define GBTAPE_TAPE_CODEC_PREDICTOR_H

#include <stdint.h>
#include <stdlib.h>

/* Zeroed, it adopts the first sample. */
struct predictor {
    int64_t usual;
    unsigned trust; /* how many outliers in a row it will ignore */
};

enum { PREDICTOR_MOST_TRUST = 3 };

/* Samples must lie within 2^61 of zero. */
static inline void predictor_learn(struct predictor *predictor, int64_t sample)
{
    const int64_t error = sample - predictor->usual;

    if (llabs(error) <= predictor->usual >> 1) {
        predictor->usual += error >> (predictor->trust + 1);
        predictor->trust += predictor->trust < PREDICTOR_MOST_TRUST;
    } else if (predictor->trust > 0) {
        predictor->trust--;
    } else {
        predictor->usual = sample;
    }
}

#endif

/* Follows a quantity that is steady but for jitter and the odd outlier, such as a tick's length. */
#ifndef GBTAPE_TAPE_CODEC_PREDICTOR_H
#define GBTAPE_TAPE_CODEC_PREDICTOR_H

#include <stdint.h>
#include <stdlib.h>

/* Zeroed, it adopts the first sample. */
struct pace {
    int64_t usual;
    unsigned trust; /* how many outliers in a row it will ignore */
};

enum { PACE_MOST_TRUST = 3 };

/* Samples must lie within 2^61 of zero. */
static inline void pace_learn(struct pace *pace, int64_t sample)
{
    const int64_t error = sample - pace->usual;

    if (llabs(error) <= pace->usual >> 1) {
        pace->usual += error >> (pace->trust + 1);
        pace->trust += pace->trust < PACE_MOST_TRUST;
    } else if (pace->trust > 0) {
        pace->trust--;
    } else {
        pace->usual = sample;
    }
}

#endif

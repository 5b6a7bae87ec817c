/* SplitMix64: small, seedable and the same on every machine. Not for secrets. */
#ifndef GBTAPE_UTIL_RNG_H
#define GBTAPE_UTIL_RNG_H

#include <stdint.h>

struct rng {
    uint64_t state; /* any seed will do */
};

static inline uint64_t rng_next(struct rng *rng)
{
    uint64_t bits = rng->state += UINT64_C(0x9e3779b97f4a7c15);

    bits = (bits ^ (bits >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ (bits >> 27)) * UINT64_C(0x94d049bb133111eb);
    return bits ^ (bits >> 31);
}

/* From 0 to bound - 1. */
static inline uint64_t rng_below(struct rng *rng, uint64_t bound)
{
    return bound > 0 ? rng_next(rng) % bound : 0;
}

/* From 0 up to, but not including, 1. */
static inline double rng_fraction(struct rng *rng)
{
    return (double)(rng_next(rng) >> 11) * 0x1p-53;
}

#endif

#include "replay/server/faults.h"

#include "lib/util/clock.h"

int64_t faults_delay(struct faults *faults, int64_t time_us)
{
    if (faults->most_lag_us > 0)
        time_us += (int64_t)rng_below(&faults->rng, (uint64_t)faults->most_lag_us + 1);
    return faults->latest_us = clock_later(faults->latest_us, time_us);
}

size_t faults_piece_size(struct faults *faults, size_t size)
{
    if (!faults->splits || size < 2 || rng_below(&faults->rng, 3) == 0)
        return size;
    /* Between a line's CR and its LF is where most parsers break, so it comes up often. */
    if (rng_below(&faults->rng, 8) == 0)
        return size - 1;
    return 1 + rng_below(&faults->rng, size - 1);
}

bool faults_drop(struct faults *faults, int64_t time_us, size_t *size)
{
    if (time_us < faults->drop_at_us)
        return false;
    *size = rng_below(&faults->rng, *size);
    return true;
}

/* Network trouble to put a bot through. The same seed gives the same trouble. */
#ifndef GBTAPE_REPLAY_SERVER_FAULTS_H
#define GBTAPE_REPLAY_SERVER_FAULTS_H

#include <stdbool.h>
#include <stddef.h>

#include "lib/util/rng.h"

struct faults {
    bool splits;
    int64_t most_lag_us;
    int64_t drop_at_us; /* a tape time, or NEVER */
    struct rng rng;
    int64_t latest_us;
};

/* The time at which a read arrives. Lag never reorders reads. */
int64_t faults_delay(struct faults *faults, int64_t time_us);

/* How many of the `size` bytes that are left of a read to send next. */
size_t faults_piece_size(struct faults *faults, size_t size);

/* How many bytes of this read get through before the connection drops. False if it does not. */
bool faults_drop(struct faults *faults, int64_t time_us, size_t *size);

#endif

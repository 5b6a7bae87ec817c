/*
 * The stepping clock, for a bot that is not in lockstep and for what release 1 saved. The wall
 * clock shows the time of the latest read. Other clocks and all waits are real.
 */
#ifndef GBTAPE_PRELOAD_STEPPING_H
#define GBTAPE_PRELOAD_STEPPING_H

#include <time.h>

/* A wait until a time on the wall clock becomes a real wait of the same length. */
struct timespec stepping_real_deadline(const struct timespec *deadline);

#endif

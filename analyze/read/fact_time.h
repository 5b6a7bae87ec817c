/* When something was told. Every kind of fact starts with one, so all sort and search alike. */
#ifndef GBTAPE_ANALYZE_READ_FACT_TIME_H
#define GBTAPE_ANALYZE_READ_FACT_TIME_H

#include <stddef.h>
#include <stdint.h>

struct moment {
    double game_time; /* NaN between batches, until the match's clock is known */
    int64_t tape_us;
    int64_t connection;
    uint32_t ticks; /* how many its witness had seen */
    uint32_t line;  /* keeps the order within a read */
};

/* These take an ARRAY of facts. */
#define MOMENTS_SORT(array) moments_sort((array)->items, (array)->count, sizeof *(array)->items)
#define MOMENTS_UP_TO(array, game_time)                                                            \
    moments_up_to((array)->items, (array)->count, sizeof *(array)->items, game_time)

void moments_sort(void *facts, size_t count, size_t fact_size);

/* How many of the sorted facts are no later than that time. */
size_t moments_up_to(const void *facts, size_t count, size_t fact_size, double game_time);

#endif

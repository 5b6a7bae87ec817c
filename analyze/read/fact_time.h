/* When a fact's line came. Every kind of fact starts with this, so all sort and search alike. */
#ifndef GBTAPE_ANALYZE_READ_FACT_TIME_H
#define GBTAPE_ANALYZE_READ_FACT_TIME_H

#include <stddef.h>
#include <stdint.h>

struct fact_time {
    double game_time; /* NaN between batches, until the match's clock is known */
    int64_t tape_us;
    int64_t connection;
    uint32_t ticks; /* how many ticks its connection_facts had by then */
    uint32_t line;  /* keeps the order within a read */
};

/* These take an ARRAY of facts. */
#define FACT_TIME_SORT(array) fact_time_sort((array)->items, (array)->count, sizeof *(array)->items)
#define FACT_TIME_COUNT_UP_TO(array, game_time)                                                    \
    fact_time_count_up_to((array)->items, (array)->count, sizeof *(array)->items, game_time)

/* For qsort. */
int fact_time_compare(const void *first, const void *second);

void fact_time_sort(void *items, size_t count, size_t fact_size);

/* How many of the sorted facts are no later than that time. */
size_t fact_time_count_up_to(const void *items, size_t count, size_t fact_size, double game_time);

#endif

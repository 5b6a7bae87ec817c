#include "analyze/read/fact_time.h"

#include <stdlib.h>

int fact_time_compare(const void *first, const void *second)
{
    const struct fact_time *const a = first;
    const struct fact_time *const b = second;

    if (a->game_time != b->game_time)
        return a->game_time < b->game_time ? -1 : 1;
    if (a->tape_us != b->tape_us)
        return a->tape_us < b->tape_us ? -1 : 1;
    if (a->connection != b->connection)
        return a->connection < b->connection ? -1 : 1;
    return (a->line > b->line) - (a->line < b->line);
}

void fact_time_sort(void *items, size_t count, size_t fact_size)
{
    /* Those of one connection are usually in order already. */
    for (const char *at = items; count > 1 && at < (char *)items + (count - 1) * fact_size;
         at += fact_size)
        if (fact_time_compare(at, at + fact_size) > 0) {
            qsort(items, count, fact_size, fact_time_compare);
            return;
        }
}

size_t fact_time_count_up_to(const void *items, size_t count, size_t fact_size, double game_time)
{
    size_t low = 0;

    for (size_t high = count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        const struct fact_time *const at = (const void *)((const char *)items + middle * fact_size);

        if (at->game_time <= game_time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

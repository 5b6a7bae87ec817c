/* Independent jobs, which threads take in turn. */
#ifndef GBTAPE_UTIL_PARALLEL_H
#define GBTAPE_UTIL_PARALLEL_H

#include <stddef.h>

enum { PARALLEL_MOST_THREADS = 8 };

/* At least 1, and no more than either limit or than there are processors. */
size_t parallel_threads(size_t worthwhile, size_t most);

/* `thread` is below the number that was asked for; 0 is the caller's own. */
typedef void parallel_job(void *context, size_t thread, size_t index);

/* Returns when all are done. A thread that cannot be started leaves its share to the others. */
void parallel_run(parallel_job *job, void *context, size_t count, size_t threads);

#endif

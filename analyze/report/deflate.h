/* zlib's format, which browsers can unpack, made by several threads at once. */
#ifndef GBTAPE_ANALYZE_REPORT_DEFLATE_H
#define GBTAPE_ANALYZE_REPORT_DEFLATE_H

#include "lib/util/buffer.h"
#include "lib/util/tasks.h"

/* The result is the same however many threads there are. */
void deflate_append(struct buffer *out, struct span bytes, struct task_pool *pool);

#endif

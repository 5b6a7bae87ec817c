/* Puts the files of page/ and the data together as one HTML document. */
#ifndef GBTAPE_ANALYZE_REPORT_PAGE_H
#define GBTAPE_ANALYZE_REPORT_PAGE_H

#include "lib/util/buffer.h"
#include "lib/util/tasks.h"

/* The JSON goes in deflated and in base64, so no byte of a tape is ever parsed as HTML. */
void page_append(struct buffer *out, struct span json, struct task_pool *pool);

#endif

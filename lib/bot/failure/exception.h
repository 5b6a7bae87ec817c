/* An exception, a panic or a sanitizer's finding, as a bot printed it. */
#ifndef GBTAPE_BOT_FAILURE_EXCEPTION_H
#define GBTAPE_BOT_FAILURE_EXCEPTION_H

#include <stdint.h>

#include "lib/util/buffer.h"

enum { EXCEPTION_FRAMES = 6 };

/* Zeroed, there is none. Where one caused another, it is the innermost that was printed last. */
struct exception {
    bool is_uncaught;
    struct buffer title;
    size_t frame_count;
    struct buffer frames[EXCEPTION_FRAMES]; /* the innermost first */
};

void exception_set_title(struct exception *exception, struct span title);

/* Each keeps the innermost frames. */
void exception_add_outer_frame(struct exception *exception, struct span frame);
void exception_add_inner_frame(struct exception *exception, struct span frame);

/* Equal for one type thrown at one place, whatever the message and the addresses. */
uint32_t exception_identity(const struct exception *exception);

/* Lines for a report. */
void exception_append(const struct exception *exception, struct buffer *out);

void exception_free(struct exception *exception);

#endif

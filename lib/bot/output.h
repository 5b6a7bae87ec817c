/* What a bot has printed, as far as a verdict or a report needs it. */
#ifndef GBTAPE_BOT_OUTPUT_H
#define GBTAPE_BOT_OUTPUT_H

#include <regex.h>

#include "lib/util/buffer.h"

enum { OUTPUT_LINES = 20 };

/* Zero it and set the first. */
struct output {
    const regex_t *pattern; /* may be NULL */
    bool has_matched;
    size_t count;
    struct buffer recent[OUTPUT_LINES];
};

void output_add(struct output *output, struct span line);

/* Lines for a report. */
void output_append_end(const struct output *output, struct buffer *out);

void output_free(struct output *output);

#endif

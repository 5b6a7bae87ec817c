/* The outcome of a comparison, in words and as JSON. */
#ifndef GBTAPE_REPLAY_COMPARE_RESULT_H
#define GBTAPE_REPLAY_COMPARE_RESULT_H

#include "replay/compare/conclusion.h"

struct compare_result {
    const struct compare_options *options;
    const struct pairs *pairs;
    struct conclusion conclusion;
    bool was_stopped;
    char *failure_tape; /* of the conclusion's `failed_pair`; or NULL */
    char *report;       /* may be NULL */
};

/* The name of a figure, by its index among the pairs' figures. */
const char *result_figure_name(const struct compare_result *result, size_t index);

/* Beside the deciding figure, the intervals of all the others hold together. */
struct difference result_difference(const struct compare_result *result, size_t index);

/* One sentence that follows the verdict, without its end. */
void result_append_reason(const struct compare_result *result, struct buffer *out);

/* The lines below it. */
void result_append_details(const struct compare_result *result, struct buffer *out);

/* Those of them that are about a failure of the new bot, if any. */
void result_append_new_failure(const struct compare_result *result, struct buffer *out);

void result_append_json(const struct compare_result *result, struct buffer *out);

#endif

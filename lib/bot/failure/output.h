/* What a bot has printed, as far as a verdict or a report needs it. */
#ifndef GBTAPE_BOT_FAILURE_OUTPUT_H
#define GBTAPE_BOT_FAILURE_OUTPUT_H

#include <regex.h>

#include "lib/bot/failure/exception_reader.h"
#include "lib/util/error.h"

enum { OUTPUT_LINES = 20, OUTPUT_STREAMS = 2 };

/* Zeroed, it has no pattern. */
struct output {
    bool has_pattern;
    regex_t pattern;
    bool has_matched;
    struct buffer match;
    size_t count;
    struct buffer recent[OUTPUT_LINES];

    struct exception_reader readers[OUTPUT_STREAMS];
    struct exception uncaught; /* the first, once it has been printed in full */
    struct exception last_caught;
    struct buffer first_caught; /* its title */
    size_t caught_count;
    size_t last_caught_at; /* the count of lines then */
};

/* False if it is no extended regular expression. */
bool output_set_pattern(struct output *output, const char *pattern, struct error *error);

/* Where an exception would mean nothing, as after the server has closed, none is looked for. */
void output_add(struct output *output, int stream, struct span line, bool looks_for_exceptions);

/* Call it when no more can come. */
void output_finish(struct output *output);

/* The first; NULL if there is none. More of it may still come. */
const struct exception *output_uncaught(const struct output *output);

/* One that was caught and logged within the last lines; NULL if there is none. */
const struct exception *output_caught_lately(const struct output *output);

/* The last such, perhaps still being printed, and its number from 1; NULL if there is none. */
const struct exception *output_last_caught(const struct output *output, size_t *number);

/* Has that one count as uncaught. */
void output_blame_last_caught(struct output *output);

/* Whether one of the last lines holds that text. */
bool output_mentions(const struct output *output, const char *text);

/* Lines for a report. */
void output_append_end(const struct output *output, struct buffer *out);

void output_free(struct output *output);

#endif

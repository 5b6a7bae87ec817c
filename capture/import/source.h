/*
 * An input as a plain file that can be read more than once. What comes through a pipe or is gzipped
 * is first copied, unpacked, to a temporary file.
 */
#ifndef GBTAPE_IMPORT_SOURCE_H
#define GBTAPE_IMPORT_SOURCE_H

#include <stdint.h>

#include "lib/util/text_file.h"

/* The caller sets `is_wanted`, if it can tell a useless input by its start. */
struct source {
    /* A pipe may never end, so a copy stops after its start if this returns false. */
    bool (*is_wanted)(struct span head);
    const char *name; /* for messages */
    char *path;
    bool is_temporary;
    int64_t size;
};

/* "-" is standard input. Call source_close even if it fails. */
bool source_open(struct source *source, const char *path, struct error *error);
void source_close(struct source *source);

/* Replaces `head` with enough of the start of the file to tell what it is. */
bool source_read_head(const struct source *source, struct buffer *head, struct error *error);

typedef bool text_line_handler(const struct text_line *line, void *context, struct error *error);

/* Stops at the handler's first failure, and adds the row's number to what it says. */
bool source_read_lines(const struct source *source, const char *activity, text_line_handler *handle,
                       void *context, struct error *error);

/* Shows how far a long job has got. False once the user has asked for it to stop. */
bool source_progress(const struct source *source, const char *activity, int64_t done, int64_t total,
                     struct error *error);

#endif

/*
 * An input as a plain file that can be read more than once. What comes through a pipe, is gzipped
 * or is in UTF-16 is first copied, unpacked and as UTF-8, to a temporary file.
 */
#ifndef GBTAPE_IMPORT_SOURCE_H
#define GBTAPE_IMPORT_SOURCE_H

#include <stdint.h>

#include "lib/util/buffer.h"
#include "lib/util/error.h"

struct source {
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

/* Shows how far a long job has got. False once the user has asked for it to stop. */
bool source_progress(const struct source *source, const char *activity, int64_t done, int64_t total,
                     struct error *error);

#endif

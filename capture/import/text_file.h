/* Reads a source line by line, without its byte order mark, and keeps each line's end. */
#ifndef GBTAPE_IMPORT_TEXT_FILE_H
#define GBTAPE_IMPORT_TEXT_FILE_H

#include "capture/import/source.h"

struct text_line {
    struct span text;
    struct span end; /* follows the text directly; empty on a last line that has none */
    int64_t number;  /* from 1 */
};

typedef bool text_line_handler(const struct text_line *line, void *context, struct error *error);

/* Stops at the handler's first failure, and adds the row's number to what it says. */
bool text_file_read(const struct source *source, const char *activity, text_line_handler *handle,
                    void *context, struct error *error);

/* Takes the next line that is not blank off the head of a file. The last may be cut short. */
bool text_head_next(struct span *head, struct span *text);

#endif

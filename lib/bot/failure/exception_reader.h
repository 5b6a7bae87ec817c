/* Recognises how each runtime prints an exception, in the lines of one stream. */
#ifndef GBTAPE_BOT_FAILURE_EXCEPTION_READER_H
#define GBTAPE_BOT_FAILURE_EXCEPTION_READER_H

#include "lib/bot/failure/exception.h"

/* Zeroed at the start of a stream. */
struct exception_reader {
    struct exception exception; /* as far as it has been printed */
    bool (*take_line)(struct exception_reader *reader, struct span line); /* NULL outside one */
    int stage;
    struct buffer previous;
    int announced_lines; /* one that begins within this many lines is uncaught */
};

/* `finished` takes over an exception that this line is no part of any more; or stays as it is. */
void exception_reader_add(struct exception_reader *reader, struct span line,
                          struct exception *finished);

void exception_reader_free(struct exception_reader *reader);

#endif

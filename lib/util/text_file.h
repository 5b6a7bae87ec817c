/*
 * Reads the text files that people save: transcripts, logs, rosters, baselines and queries. All of
 * them follow these rules, and nothing is guessed.
 *
 *   - A file that starts with a UTF-16 byte order mark is converted to UTF-8.
 *   - From any other file a UTF-8 byte order mark is dropped, and all other bytes stay as they are.
 *   - A line ends at LF, CRLF or CR.
 *
 * Only the current line and one chunk are in memory, so the file can be of any length, or a pipe.
 */
#ifndef GBTAPE_UTIL_TEXT_FILE_H
#define GBTAPE_UTIL_TEXT_FILE_H

#include <iconv.h>
#include <stdint.h>
#include <stdio.h>

#include "lib/util/buffer.h"
#include "lib/util/error.h"

#define TEXT_ZERO_BYTE_HELP "a zero byte; save it as UTF-8, or as UTF-16 with a byte order mark"

/* The caller sets `path`, and either limit if it wants one. The first read opens the file. */
struct text_file {
    const char *path;
    int64_t most_bytes; /* a larger file is refused */
    int64_t stop_at;    /* bytes beyond this offset are not read, as if the file ended there */

    FILE *stream;
    iconv_t from_utf16; /* or NULL */
    int64_t offset;     /* how many bytes have been read */
    bool is_at_end;
    struct buffer raw;  /* read, and not yet decoded */
    struct buffer text; /* decoded */
    size_t taken;       /* how much of `text` has been given as lines */
    int64_t line_count;
    struct error error; /* empty unless reading has failed */
};

struct text_line {
    struct span text;
    struct span end; /* follows the text directly; empty on a last line that has none */
    int64_t number;  /* from 1 */
};

/* The line lasts until the next call. False at the end of the file, and after a failure. */
bool text_file_next(struct text_file *file, struct text_line *line);

/* The decoded start of the file, to tell what it holds. Call it before any text_file_next. */
struct span text_file_head(struct text_file *file);

/* False if reading has failed. The error does not name the file. */
bool text_file_close(struct text_file *file, struct error *error);

/*
 * Appends all lines, each ended by LF, in the form that names from the wire have in SQL: as
 * text_append_utf8 gives them. A file with a zero byte is refused.
 */
bool text_file_load(const char *path, int64_t most_bytes, struct buffer *text, struct error *error);

/* Takes the first line off text that is in memory. False if nothing is left. */
bool text_take_line(struct span *rest, struct text_line *line);

#endif

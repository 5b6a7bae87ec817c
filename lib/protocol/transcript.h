/* The text form of a tape, a protocol line a row: SECONDS <tab> CONNECTION <tab> S|C <tab> LINE. */
#ifndef GBTAPE_PROTOCOL_TRANSCRIPT_H
#define GBTAPE_PROTOCOL_TRANSCRIPT_H

#include <stdint.h>

#include "lib/protocol/side.h"
#include "lib/util/buffer.h"
#include "lib/util/error.h"

struct transcript_row {
    int64_t time_us;
    int64_t connection;
    enum side side;
    struct span escaped_line; /* points into the row's text; its escapes are sound */
    bool doubles_quotes;      /* as a spreadsheet or a CSV library writes them */
};

/* Reads a row that has no line end. SECONDS is rounded to the microsecond. */
bool transcript_parse_row(struct span text, struct transcript_row *row, struct error *error);

/* The bytes that the row's LINE stands for. */
void transcript_append_line(struct buffer *out, const struct transcript_row *row);

/* With six decimals and a newline. Neither number may be negative. */
void transcript_append_row(struct buffer *out, int64_t time_us, int64_t connection, enum side side,
                           struct span line);

/* The same for a terminal, which takes some bytes above 127 for commands. It reads back alike. */
void transcript_append_printable_row(struct buffer *out, int64_t time_us, int64_t connection,
                                     enum side side, struct span line);

#endif

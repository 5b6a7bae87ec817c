/*
 * The protocol lines around some moments of one connection: those just before and after each, and
 * the events that led up to it.
 */
#ifndef GBTAPE_ANALYZE_REPORT_QUOTES_H
#define GBTAPE_ANALYZE_REPORT_QUOTES_H

#include "lib/tape/read/typed_lines.h"

/* Half of its lines run up to the moment, a quarter are earlier events, and a quarter follow. */
struct quoted_moment {
    int64_t from_us;
    int64_t at_us;
    size_t lines;
};

#define QUOTE_COLUMNS                                                                              \
    "[\"tape_id\",\"connection\",\"number\",\"tape_time\",\"is_command\",\"is_event\",\"text\"]"

/*
 * Appends each line once, as a comma and a JSON array of those columns. Lines are numbered along
 * their connection, both sides together. The moments are in time order. False if the connection
 * ended before all the lines after the last one had come.
 */
bool quotes_append(struct buffer *json, int64_t tape_id, struct typed_reader *lines,
                   const struct quoted_moment *moments, size_t count);

#endif

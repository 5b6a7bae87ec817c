/* Follows the traffic of one connection, so that a report can say where in it the bot stood. */
#ifndef GBTAPE_BOT_TRAFFIC_SUMMARY_H
#define GBTAPE_BOT_TRAFFIC_SUMMARY_H

#include <stdint.h>

#include "lib/bot/failure/silence.h"
#include "lib/protocol/splitter.h"

enum { TRAFFIC_SUMMARY_LINES = 16, TRAFFIC_SUMMARY_NAME_CAPACITY = 64 };

/* Zeroed at the start of a connection. */
struct traffic_summary {
    struct frame_position frames;
    uint64_t bytes_sent;
    uint64_t bytes_heard;
    uint64_t commands_heard;
    uint64_t actions_heard; /* commands other than those that keep the connection alive */
    struct silence silence;
    bool is_pogamut;
    bool is_mid_match; /* so its batch numbers are not the tape's, and are not shown */
    bool has_heard_init;
    char name[TRAFFIC_SUMMARY_NAME_CAPACITY]; /* that it joined with */

    struct splitter sent;
    struct splitter heard;
    struct {
        struct buffer printed; /* quotes of what the bot printed just before */
        struct buffer line;
    } recent[TRAFFIC_SUMMARY_LINES];
    size_t lines_sent;
    struct buffer printed; /* since the last line */
    size_t lines_printed;
};

void traffic_summary_sent(struct traffic_summary *traffic, struct span bytes);

void traffic_summary_heard(struct traffic_summary *traffic, struct span bytes);

/* A line of the bot's output. */
void traffic_summary_printed(struct traffic_summary *traffic, struct span line);

/* As in "at game time 12.50 (batch 7)" or "before the first batch". */
void traffic_summary_append_place(const struct traffic_summary *traffic, struct buffer *out);

/* One line of wire text or bot output for a report: indented, printable and not too long. */
void traffic_summary_append_quote(struct buffer *out, struct span line);
void traffic_summary_append_recent(const struct traffic_summary *traffic, struct buffer *out);

void traffic_summary_free(struct traffic_summary *traffic);

#endif

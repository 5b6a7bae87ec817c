/*
 * Puts one direction of a TCP connection back together.
 *
 * A survey of all its segments first finds which bytes the capture has. When the segments then
 * come again, a missing byte is known either to be on its way or to be lost for good, so no
 * timeout has to guess, and what follows a hole keeps its own time.
 */
#ifndef GBTAPE_IMPORT_PCAP_STREAM_H
#define GBTAPE_IMPORT_PCAP_STREAM_H

#include "capture/import/pcap/segment.h"
#include "lib/tape/record.h"
#include "lib/util/array.h"
#include "lib/util/buffer.h"

/* Positions are sequence numbers that do not wrap. */
struct stream_range {
    int64_t start;
    int64_t end;
};

struct stream_piece {
    int64_t position;
    struct buffer bytes;
};

/* Zeroed before the survey. */
struct stream {
    bool has_position;
    int64_t first_position;
    int64_t recent_position;

    /* What the survey finds. */
    bool has_syn;
    bool has_fin;
    bool has_data;
    bool has_acknowledged;
    struct stream_range whole;           /* what was sent, as far as the capture can tell */
    struct stream_range acknowledged;    /* the lowest and highest that were acknowledged */
    ARRAY(struct stream_range) captured; /* in order, and apart from each other */
    ARRAY(int64_t) keep_alives;          /* the numbers of their packets */

    /* How far the delivery has got. */
    int64_t next;
    size_t range;
    size_t keep_alive;
    ARRAY(struct stream_piece) early; /* segments that wait for an earlier one, in order */
    bool has_seen_fin;
    bool is_closed;
};

/* Gets the stream's data, gaps and close, with neither time nor side. */
struct stream_sink {
    void (*take)(struct record record, void *context);
    void *context;
};

void stream_survey(struct stream *stream, const struct segment *segment);

/* For each segment of the opposite direction: it shows how much of this one arrived. */
void stream_survey_reply(struct stream *stream, const struct segment *reply);

/* Whether the segment is a SYN other than the one that this stream began with. */
bool stream_is_new_syn(const struct stream *stream, const struct segment *segment);

/* Call it after the survey, before each round of stream_deliver. */
void stream_rewind(struct stream *stream);

void stream_deliver(struct stream *stream, const struct segment *segment, struct stream_sink sink);

/* After the last segment: delivers the gap, if bytes are missing at the end. */
void stream_finish(struct stream *stream, struct stream_sink sink);

void stream_free(struct stream *stream);

#endif

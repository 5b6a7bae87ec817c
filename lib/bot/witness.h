/* Follows a conversation with a bot, so as to say later where it stood and what had been said. */
#ifndef GBTAPE_BOT_WITNESS_H
#define GBTAPE_BOT_WITNESS_H

#include <stdint.h>

#include "lib/protocol/splitter.h"

enum { WITNESS_LINES = 8 };

/* Zeroed at the start of a connection. */
struct witness {
    int64_t batch;      /* how many have begun */
    int64_t ends;       /* how many have ended */
    char game_time[24]; /* of the last, as the server wrote it */
    uint64_t bytes_sent;
    bool is_pogamut;

    bool has_heard_init;
    struct splitter sent;
    struct splitter heard;
    struct buffer recent[WITNESS_LINES];
    size_t lines_sent;
};

void witness_sent(struct witness *witness, struct span bytes);
void witness_heard(struct witness *witness, struct span bytes);

/* As in "at game time 12.50 (batch 7)" or "before the first batch". */
void witness_append_place(const struct witness *witness, struct buffer *out);

/* One line of wire text or bot output for a report: indented, printable and not too long. */
void witness_append_quote(struct buffer *out, struct span line);
void witness_append_recent(const struct witness *witness, struct buffer *out);

void witness_free(struct witness *witness);

#endif

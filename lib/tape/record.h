/* A connection is a list of records: the reads that delivered its bytes, and its events. */
#ifndef GBTAPE_TAPE_RECORD_H
#define GBTAPE_TAPE_RECORD_H

#include <stdint.h>

#include "lib/protocol/side.h"
#include "lib/util/clock.h"
#include "lib/util/span.h"

/* The values are stored on tapes. */
enum record_kind {
    RECORD_DATA = 0,  /* one read */
    RECORD_CLOSE = 1, /* this side will send no more */
    RECORD_RESET = 2, /* this side broke the connection off */
    RECORD_GAP = 3,   /* bytes from this side are missing here */
};

/* About 3,000 years: sums and differences of tape times cannot overflow. */
#define TAPE_LATEST_US INT64_C(100000000000000000)

static inline int64_t tape_time_clamp(int64_t time_us)
{
    return clock_earlier(clock_later(time_us, 0), TAPE_LATEST_US);
}

struct record {
    int64_t time_us; /* tape time, from 0 to TAPE_LATEST_US; never decreases on a connection */
    uint32_t tie;    /* orders the tape's records of one microsecond; the writer sets it */
    enum side side;
    enum record_kind kind;
    struct span bytes; /* of a read */
    uint64_t lost;     /* of a gap: how many bytes, or 0 if that is unknown */
};

#endif

/* The requests of one connection that await their replies. A reply names its request by an id. */
#ifndef GBTAPE_PROTOCOL_OPEN_REQUESTS_H
#define GBTAPE_PROTOCOL_OPEN_REQUESTS_H

#include "lib/protocol/types.h"
#include "lib/util/array.h"
#include "lib/util/buffer.h"
#include "lib/util/lookup.h"

struct open_request {
    enum message_type type;
    struct buffer line;
    int64_t batch; /* in which it was sent */
    int64_t mark;  /* whatever the caller wants to find again, such as a time */
};

/* The oldest first. Zeroed, there are none. */
typedef ARRAY(struct open_request) open_requests;

/* Of a bot that gets no replies, only the latest few hundred are kept. */
void open_requests_add(open_requests *requests, struct span command, int64_t batch, int64_t mark);

struct span open_request_id(const struct open_request *request);

/*
 * The index of the oldest request of that type which has that id, and asks the same as `like`.
 * Either can be NULL, for any. NO_INDEX if there is none.
 */
size_t open_requests_find(const open_requests *requests, enum message_type type,
                          const struct span *id, const struct open_request *like);

/* The index of the request that a line of the server's answers; or NO_INDEX. */
size_t open_requests_find_answered(const open_requests *requests, enum message_type type,
                                   struct span line);

void open_requests_remove(open_requests *requests, size_t index);

/* Leaves it zeroed. */
void open_requests_free(open_requests *requests);

#endif

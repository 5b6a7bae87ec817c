/* What a tape holds, from its rows alone: no block is read. */
#ifndef GBTAPE_TAPE_READ_DESCRIBE_H
#define GBTAPE_TAPE_READ_DESCRIBE_H

#include "lib/tape/read/tape.h"
#include "lib/util/buffer.h"

void describe_tape_as_text(const struct tape *tape, struct buffer *out);
void describe_tape_as_json(const struct tape *tape, struct buffer *out);

/* Such as "closed by the server". */
struct ending_text {
    char text[64];
};

struct ending_text describe_ending(const struct connection *connection);

#endif

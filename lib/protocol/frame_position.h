/* Where the server's lines have got to: in which batch, and inside which frames. */
#ifndef GBTAPE_PROTOCOL_FRAME_POSITION_H
#define GBTAPE_PROTOCOL_FRAME_POSITION_H

#include <stdint.h>

#include "lib/protocol/types.h"

enum { CONVERSATION_DEEPEST_FRAME = 4, GAME_TIME_CAPACITY = 24 };

/* Zeroed at the start of a connection. */
struct conversation {
    int64_t batch;         /* how many have begun */
    int64_t ended_batches; /* how many have ended */
    bool is_in_batch;
    char game_time[GAME_TIME_CAPACITY]; /* of the latest batch, as the server wrote it */
    size_t depth;                       /* how many frames are open */
    enum message_type closers[CONVERSATION_DEEPEST_FRAME];
};

/* Takes the server's next line, and returns its type. */
enum message_type conversation_note(struct conversation *conversation, struct span line);

/* The lines that would have closed the open frames may be lost. */
void conversation_note_gap(struct conversation *conversation);

#endif

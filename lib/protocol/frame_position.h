/* Where the server's lines have got to: in which batch, and inside which frames. */
#ifndef GBTAPE_PROTOCOL_FRAME_POSITION_H
#define GBTAPE_PROTOCOL_FRAME_POSITION_H

#include <stdint.h>

#include "lib/protocol/types.h"

enum { FRAME_POSITION_DEEPEST_FRAME = 4, GAME_TIME_CAPACITY = 24 };

/* Zeroed at the start of a connection. */
struct frame_position {
    int64_t batch;         /* how many have begun */
    int64_t ended_batches; /* how many have ended */
    bool is_in_batch;
    char game_time[GAME_TIME_CAPACITY]; /* of the latest batch, as the server wrote it */
    size_t depth;                       /* how many frames are open */
    enum message_type closers[FRAME_POSITION_DEEPEST_FRAME];
};

/* Takes the server's next line, and returns its type. */
enum message_type frame_position_note(struct frame_position *frames, struct span line);

/* The lines that would have closed the open frames may be lost. */
void frame_position_note_gap(struct frame_position *frames);

#endif

#include "lib/protocol/frame_position.h"

#include "lib/protocol/message.h"
#include "lib/protocol/roles.h"
#include "lib/util/parse.h"

static void begin_batch(struct frame_position *frames, struct span line)
{
    struct span time = SPAN("");
    double seconds = 0;

    frames->batch++;
    frames->is_in_batch = true;
    /* A batch is never inside another frame, so whatever is open was cut short. */
    frames->depth = 0;
    if (!message_find(line, SPAN("Time"), &time) || !parse_number(span_trim(time), &seconds))
        time = SPAN("?");
    span_copy(span_trim(time), frames->game_time, sizeof frames->game_time);
}

enum message_type frame_position_note(struct frame_position *frames, struct span line)
{
    const enum message_type type = message_type(line);

    if (role_begins_batch(type))
        begin_batch(frames, line);
    if (role_ends_batch(type)) {
        frames->ended_batches++;
        frames->is_in_batch = false;
    }
    for (size_t depth = frames->depth; depth-- > 0;) {
        if (frames->closers[depth] == type) {
            frames->depth = depth;
            return type;
        }
    }
    if (role_frame_closer(type) != GB_UNKNOWN && frames->depth < FRAME_POSITION_DEEPEST_FRAME)
        frames->closers[frames->depth++] = role_frame_closer(type);
    return type;
}

void frame_position_note_gap(struct frame_position *frames)
{
    frames->depth = 0;
}

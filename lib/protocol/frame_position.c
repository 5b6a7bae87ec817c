#include "lib/protocol/frame_position.h"

#include "lib/protocol/message.h"
#include "lib/protocol/roles.h"
#include "lib/util/parse.h"

static void begin_batch(struct conversation *conversation, struct span line)
{
    struct span time = SPAN("");
    double seconds = 0;

    conversation->batch++;
    conversation->is_in_batch = true;
    /* A batch is never inside another frame, so whatever is open was cut short. */
    conversation->depth = 0;
    if (!message_find(line, SPAN("Time"), &time) || !parse_number(span_trim(time), &seconds))
        time = SPAN("?");
    span_copy(span_trim(time), conversation->game_time, sizeof conversation->game_time);
}

enum message_type conversation_note(struct conversation *conversation, struct span line)
{
    const enum message_type type = message_type(line);

    if (role_begins_batch(type))
        begin_batch(conversation, line);
    if (role_ends_batch(type)) {
        conversation->ended_batches++;
        conversation->is_in_batch = false;
    }
    for (size_t depth = conversation->depth; depth-- > 0;) {
        if (conversation->closers[depth] == type) {
            conversation->depth = depth;
            return type;
        }
    }
    if (role_frame_closer(type) != GB_UNKNOWN && conversation->depth < CONVERSATION_DEEPEST_FRAME)
        conversation->closers[conversation->depth++] = role_frame_closer(type);
    return type;
}

void conversation_note_gap(struct conversation *conversation)
{
    conversation->depth = 0;
}

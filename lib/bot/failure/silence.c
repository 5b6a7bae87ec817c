#include "lib/bot/failure/silence.h"

#include "lib/protocol/message.h"
#include "lib/protocol/roles.h"

enum {
    BATCHES_OF_A_HABIT = 3,
    SHORTEST_SILENCE = 12,
    TIMES_THE_LONGEST = 4,
    /* Another thread may go on sending for a while, as Pogamut's navigation does. */
    ANSWERS_FOR_EACH_RUN = 4,
};

static bool says_paused(struct span line, struct span name)
{
    struct span value;

    return message_find(line, name, &value) && value_is_true(value);
}

void silence_note_line(struct silence *silence, enum message_type type, struct span line)
{
    if (type == GB_DIE || type == GB_SPW)
        silence->is_dead = type == GB_DIE;
    else if (type == GB_PAUSED || type == GB_FIN || type == GB_MAPCHANGE)
        silence->is_paused = true;
    else if (type == GB_RESUMED || type == GB_GAMERESTART)
        silence->is_paused = false;
    else if (type == GB_NFO)
        silence->is_paused =
            says_paused(line, SPAN("BotsPaused")) || says_paused(line, SPAN("GamePaused"));
    else if (role_begins_batch(type))
        silence->batches += !silence->is_dead && !silence->is_paused;
}

void silence_note_command(struct silence *silence, const struct frame_position *frames,
                          int64_t round)
{
    if (frames->batch == silence->last_spoke.batch)
        return;
    if (silence->batches > silence->longest_batches)
        silence->longest_batches = silence->batches;
    if (++silence->answered_batches == BATCHES_OF_A_HABIT)
        silence->habit_round = round;
    silence->batches = 0;
    silence->last_spoke = *frames;
    silence->last_round = round;
}

bool silence_is_unusual(const struct silence *silence)
{
    return silence->answered_batches >= BATCHES_OF_A_HABIT &&
           silence->batches >= SHORTEST_SILENCE &&
           silence->batches >= TIMES_THE_LONGEST * silence->longest_batches;
}

bool silence_has_cause(const struct silence *silence, const struct thread_history *history,
                       int64_t from_round, size_t connections)
{
    const int64_t share = silence->answered_batches / ANSWERS_FOR_EACH_RUN;
    /* It stopped when it was next due to answer, at the latest. */
    const int64_t rounds_to_stop = (silence->longest_batches + 1) * (int64_t)connections;

    return thread_history_has_stopped(
        history, share > BATCHES_OF_A_HABIT ? share : BATCHES_OF_A_HABIT,
        from_round > silence->habit_round ? from_round : silence->habit_round,
        silence->last_round + rounds_to_stop);
}

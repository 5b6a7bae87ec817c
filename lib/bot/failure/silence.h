/*
 * Tells a bot that has fallen silent from one that is quiet by nature. Batches count only while it
 * is alive and the game goes on.
 */
#ifndef GBTAPE_BOT_FAILURE_SILENCE_H
#define GBTAPE_BOT_FAILURE_SILENCE_H

#include "lib/bot/schedule/thread_history.h"
#include "lib/protocol/frame_position.h"

/* Zeroed at the start of a connection. */
struct silence {
    bool is_dead;
    bool is_paused;
    int64_t batches;         /* since its last command */
    int64_t longest_batches; /* of the silences that have ended */
    int64_t answered_batches;
    struct frame_position last_spoke; /* where it sent its last command */

    int64_t habit_round; /* the round by which it had answered several batches */
    int64_t last_round;
};

void silence_note_line(struct silence *silence, enum message_type type, struct span line);

/* `round` is the thread history's. */
void silence_note_command(struct silence *silence, const struct frame_position *frames,
                          int64_t round);

/* Whether it has been silent for much longer than ever before. */
bool silence_is_unusual(const struct silence *silence);

/*
 * Whether a thread that used to work for it has stopped, too. Threads that stopped before
 * `from_round` were starting the run's `connections`.
 */
bool silence_has_cause(const struct silence *silence, const struct thread_history *history,
                       int64_t from_round, size_t connections);

#endif

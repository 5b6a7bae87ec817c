/*
 * Which of the live bot's commands the fake server must wait for before it goes on.
 *
 * It always waits where the recorded server was answering READY, PASSWORD or INIT. It can also
 * wait, before each batch, for the commands that the tape has since the last, which holds the
 * game for a bot at a breakpoint.
 */
#ifndef GBTAPE_REPLAY_SOURCE_AWAITED_COMMANDS_H
#define GBTAPE_REPLAY_SOURCE_AWAITED_COMMANDS_H

#include <stdint.h>

#include "lib/protocol/frame_position.h"
#include "lib/protocol/splitter.h"

struct command_counts {
    int64_t recorded;
    int64_t live;
    int64_t answered; /* for a handshake command: how many the server has answered */
};

/* The caller sets `awaits_commands`, `starts_mid_match` and `has_all_commands`. */
struct awaited_commands {
    bool awaits_commands;
    bool starts_mid_match;
    bool has_all_commands; /* the tape has them all, so none need be inferred */
    struct command_counts counts[GB_TYPE_COUNT];
    struct splitter lines;
    struct frame_position frames;
    bool has_batches;
    bool is_at_checkpoint; /* the read starts a batch, or the traffic has none */
    bool has_heard; /* any command since the last checkpoint: the bot is not at a breakpoint */
    bool has_greeted;
    bool is_control;         /* which is sent the CONFCH of others, and never joins */
    bool awaits_description; /* the server has begun to answer READY, and has not finished */
};

struct awaited_command {
    enum message_type command; /* GB_UNKNOWN can be one too */
    bool is_handshake;
    /* The tape lacks the command, and only its answer shows it. The bot may never send it. */
    bool is_inferred;
};

void awaited_commands_note_recorded(struct awaited_commands *awaited, enum message_type command);
void awaited_commands_note_live(struct awaited_commands *awaited, enum message_type command);

/* Call it with each of the server's reads, before asking what that read has to wait for. */
void awaited_commands_note_read(struct awaited_commands *awaited, struct span bytes);

/*
 * For a tape that stops while the server waits for READY or INIT: that becomes awaited. Returns
 * whether the server was waiting.
 */
bool awaited_commands_note_stop(struct awaited_commands *awaited);

/* False if the read can go. */
bool awaited_commands_pending(struct awaited_commands *awaited, struct awaited_command *expected);

/* Stops waiting for what awaited_commands_pending gave. */
void awaited_commands_waive(struct awaited_commands *awaited,
                            const struct awaited_command *expected);

void awaited_commands_free(struct awaited_commands *awaited);

#endif

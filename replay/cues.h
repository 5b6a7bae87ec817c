/*
 * Which of the live bot's commands the fake server must wait for before it goes on.
 *
 * It always waits where the recorded server was answering READY, PASSWORD or INIT. It can also
 * wait for every command that the tape expects, which holds the game for a bot at a breakpoint.
 */
#ifndef GBTAPE_REPLAY_CUES_H
#define GBTAPE_REPLAY_CUES_H

#include <stdint.h>

#include "lib/protocol/splitter.h"
#include "lib/protocol/types.h"

struct cue_counts {
    int64_t recorded;
    int64_t live;
    int64_t answered; /* for a handshake command: how many the server has answered */
    int64_t live_at;  /* the batch in which the last live one came */
};

/* Zero it and set the first. */
struct cues {
    bool expects_every_command;
    struct cue_counts counts[GB_TYPE_COUNT];
    struct splitter lines;
    int64_t batch;
    bool has_greeted;
    bool awaits_handshake; /* it has said HELLO, and EHS has not come */
};

struct cue {
    enum message_type command; /* GB_UNKNOWN can be one too */
    bool is_handshake;
    /* The tape lacks the command, and only its answer shows it. The bot may never send it. */
    bool is_inferred;
};

void cues_note_recorded(struct cues *cues, enum message_type command);
void cues_note_live(struct cues *cues, enum message_type command);

/* Call it with each of the server's reads, before asking what that read has to wait for. */
void cues_note_read(struct cues *cues, struct span bytes);

/* False if the read can go. */
bool cues_pending(struct cues *cues, struct cue *cue);

/* Stops waiting for what cues_pending gave. */
void cues_waive(struct cues *cues, const struct cue *cue);

void cues_free(struct cues *cues);

#endif

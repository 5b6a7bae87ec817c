/*
 * Writes what one session plays and hears to a new tape, as a run that a replay repeats exactly.
 * Nothing on it depends on the real clock or on a port, so the same play gives the same bytes.
 */
#ifndef GBTAPE_REPLAY_SERVER_RECORDING_H
#define GBTAPE_REPLAY_SERVER_RECORDING_H

#include "lib/bot/supervisor.h"
#include "lib/tape/write/writer.h"
#include "replay/source/playback.h"

struct recording {
    struct writer *writer; /* with NULL, the functions below do nothing */
    const struct playback *playback;
    const struct supervisor *supervisor; /* without one, each connection is a run of its own */
    int64_t run;
    int64_t time_us; /* of the last record */
    uint32_t tie;
};

/* A new tape for recordings, on which passwords are masked. */
struct writer *recording_open_tape(const char *path, bool replaces, struct error *error);

struct recording recording_begin(struct writer *writer, const struct playback *playback,
                                 const struct supervisor *supervisor);

/* It takes the route and the addresses of `like`. */
struct track *recording_open(struct recording *recording, const struct connection *like,
                             int64_t time_us);

void recording_add(struct recording *recording, struct track *track, struct record record);

/* Ends the track with that close or reset. `ending` says which it was, or why. */
void recording_close(struct recording *recording, struct track *track, struct record record,
                     const char *ending);

/* Ends a track that both sides still had open when the bot failed or was stopped. */
void recording_stop(struct recording *recording, struct track *track, int64_t time_us);

void recording_end(struct recording *recording, const struct bot_outcome *outcome);

#endif

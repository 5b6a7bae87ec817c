/* Plays one source to one client. */
#ifndef GBTAPE_REPLAY_PLAYER_H
#define GBTAPE_REPLAY_PLAYER_H

#include "replay/play.h"

/* Takes over the socket. `bot` is NULL for one that was started elsewhere. */
void player_run(struct record_source *source, int fd, struct bot *bot,
                const struct play_options *options, struct play_result *result);

void play_result_free(struct play_result *result);

#endif

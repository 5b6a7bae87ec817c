/* Lets the world answer a GETPATH in a replay, from the map and the place that the bot was sent. */
#ifndef GBTAPE_REPLAY_SOURCE_COMPUTED_PATHS_H
#define GBTAPE_REPLAY_SOURCE_COMPUTED_PATHS_H

#include "lib/util/buffer.h"

struct computed_paths;

struct computed_paths *computed_paths_new(void);
void computed_paths_free(struct computed_paths *paths);

void computed_paths_note_sent(struct computed_paths *paths, struct span bytes);

/* Appends the reply. False, with nothing appended, if the bot has no map or has not been placed. */
bool computed_paths_answer(struct computed_paths *paths, struct span request, struct buffer *reply);

#endif

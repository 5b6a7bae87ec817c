/* Answers a GETPATH from the map and the places that the bot has been sent so far. */
#ifndef GBTAPE_REPLAY_SOURCE_PATH_FINDER_H
#define GBTAPE_REPLAY_SOURCE_PATH_FINDER_H

#include "lib/game/graph.h"
#include "lib/protocol/splitter.h"

struct path_finder;

struct path_finder *path_finder_new(void);
void path_finder_free(struct path_finder *finder);

void path_finder_note_sent(struct path_finder *finder, struct span bytes);

/*
 * Appends the server's reply. It has no points if the goal is unknown or
 * out of reach. False, with nothing appended, if the bot was sent no map, or no place of its own.
 */
bool path_finder_answer(struct path_finder *finder, struct span request, struct buffer *reply);

#endif

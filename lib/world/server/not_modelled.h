/* Counts what the real server would have acted on and the world does not, so that it can be named.
 */
#ifndef GBTAPE_LIB_WORLD_SERVER_NOT_MODELLED_H
#define GBTAPE_LIB_WORLD_SERVER_NOT_MODELLED_H

#include "lib/world/server/types.h"

void not_modelled_count(struct game_server *server, struct span name);

/* Appends "COMBO (3), ACT (1)", or nothing if there was none. */
void not_modelled_list(const struct game_server *server, struct buffer *out);

#endif

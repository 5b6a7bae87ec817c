/* The lines that come by the clock: batches, location updates and heartbeats. */
#ifndef GBTAPE_WORLD_SERVER_BATCHES_H
#define GBTAPE_WORLD_SERVER_BATCHES_H

#include "lib/world/server/types.h"

/* Sends whatever is due by now. */
void batches_send_due(struct game_server *server, struct game_connection *connection);

/* How many location updates a bot gets for each batch. */
int batches_updates_per_batch(const struct bot_settings *settings);

#endif

/* Finds the handler of a command, and runs it if the sender may give that command now. */
#ifndef GBTAPE_WORLD_SERVER_DISPATCH_H
#define GBTAPE_WORLD_SERVER_DISPATCH_H

#include "lib/world/server/types.h"

void dispatch_command(struct game_server *server, struct game_connection *sender, struct span line);

#endif

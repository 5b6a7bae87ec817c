/* One command that the server is carrying out. */
#ifndef GBTAPE_WORLD_SERVER_COMMAND_H
#define GBTAPE_WORLD_SERVER_COMMAND_H

#include "lib/protocol/command_values.h"
#include "lib/world/server/not_modelled.h"

struct command {
    struct game_server *server;
    struct world *world;
    struct game_connection *sender;
    struct span line;
    struct player *player; /* the sender's own, or the one whose Id a control connection gives */
};

/* Leaves the flag as it is if the attribute is missing. */
void command_update_flag(struct span line, const char *name, bool *flag);

/* The navigation point of exactly that id, or NO_INDEX. */
size_t command_find_point(const struct level *level, struct span id);

/* Where the living player, the point or the item of exactly that id is. It is not set if there is
 * none. */
struct target command_find_actor(const struct command *command, struct span id);

#endif

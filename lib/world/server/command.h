/* One command, and its attributes as the real server reads them. */
#ifndef GBTAPE_WORLD_SERVER_COMMAND_H
#define GBTAPE_WORLD_SERVER_COMMAND_H

#include "lib/world/server/types.h"

struct command {
    struct game_server *server;
    struct world *world;
    struct game_connection *sender;
    struct span line;
    struct player *player; /* the sender's own, or the one whose Id a control connection gives */
};

/* These give an empty text, 0 or false for an attribute that is missing or makes no sense. */
struct span command_text(struct span line, const char *name);
bool command_has(struct span line, const char *name);
double command_number(struct span line, const char *name);
bool command_flag(struct span line, const char *name);
struct vector command_vector(struct span line, const char *name);

/* The same for a value that has been found already. */
double command_read_number(struct span value);
bool command_read_flag(struct span value);
struct vector command_read_vector(struct span value);

/* Leaves the flag as it is if the attribute is missing. */
void command_update_flag(struct span line, const char *name, bool *flag);

/* The navigation point of exactly that id, or NO_INDEX. */
size_t command_find_point(const struct level *level, struct span id);

/* Where the living player, the point or the item of exactly that id is. It is not set if there is
 * none. */
struct target command_find_actor(const struct command *command, struct span id);

/* Counts something that the real server would do, and this one does not. */
void command_count_not_modelled(struct game_server *server, struct span name);

#endif

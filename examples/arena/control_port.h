/* A control connection's conversation with the server. It has no player, and sees all of them. */
#ifndef GBTAPE_EXAMPLES_ARENA_CONTROL_PORT_H
#define GBTAPE_EXAMPLES_ARENA_CONTROL_PORT_H

#include "examples/arena/world.h"

/* Greets a new connection. NULL if there are too many. */
struct control *control_port_accept(struct world *world);

/* Takes the connection's bytes, cut anywhere. The answers go to its outbox. */
void control_port_receive(struct world *world, struct control *control, struct span bytes);

/* Sends the heartbeats and batches that are due. */
void control_port_tick(struct world *world);

/* Sends whole lines to every active control connection. */
void control_port_broadcast(struct world *world, struct span lines);

/* Frees the connection's place. */
void control_port_release(struct control *control);

#endif

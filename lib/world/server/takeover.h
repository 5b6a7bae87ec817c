/*
 * Brings a new server to the state that a tape had at some moment, so that the match can go on from
 * there with the bots that were playing.
 *
 * The server does not tick meanwhile. Each of the tape's lines overwrites the part of the state
 * that it tells of, and each command that sets something up is run. What the tape does not tell is
 * as at a spawn: an opponent's armour, say, or the place of one that nobody has seen for a while.
 */
#ifndef GBTAPE_WORLD_SERVER_TAKEOVER_H
#define GBTAPE_WORLD_SERVER_TAKEOVER_H

#include "lib/world/server/types.h"

struct takeover;

/* The server must be new, with no players or connections. */
struct takeover *takeover_new(struct game_server *server);

/* The lines of the tape's connections on that map, in the order of time, up to the moment. */
void takeover_note(struct takeover *takeover, int64_t connection, enum side side, struct span line);

/*
 * The server's end of a connection that is to go on, in the middle of whatever it was doing. NULL
 * for an observer, for one that has had no lines, and for one whose player has left.
 */
struct game_connection *takeover_keep(struct takeover *takeover, int64_t connection);

/* Closes the other connections, makes every other player a built-in one, and frees the takeover. */
void takeover_finish(struct takeover *takeover);

#endif

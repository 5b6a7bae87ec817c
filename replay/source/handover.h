/*
 * Where a replay ends and the world goes on. The world is told what is played up to that moment,
 * what the live bot answers, and what the tape's other connections were told meanwhile.
 */
#ifndef GBTAPE_REPLAY_SOURCE_HANDOVER_H
#define GBTAPE_REPLAY_SOURCE_HANDOVER_H

#include "lib/tape/record.h"
#include "lib/world/server/server.h"
#include "replay/source/connection_group.h"

/*
 * The latest moment, up to the wanted one, from which the group's match can go on. It is outside
 * every handshake and batch, and before the end of the match or the crash of the bot. Negative if
 * no bot of the group has joined by then.
 */
int64_t handover_choose_moment(struct tape *tape, const struct connection_group *group,
                               int64_t wanted_us);

struct handover;

/* The server must be new. The tape and the group must outlast the handover. */
struct handover *handover_new(struct tape *tape, const struct connection_group *group,
                              int64_t moment_us, struct game_server *server);

/* Whether that connection of the group is open at the moment, and so goes on in the world. */
bool handover_keeps(const struct handover *handover, const struct connection *connection);

/* What is said on such a connection. A read of the server's has the time that it has on the tape.
 */
void handover_note(struct handover *handover, int64_t connection, struct record record);

/* When the replay is over: the world's end of a connection, or NULL if its player is gone. */
struct game_connection *handover_keep(struct handover *handover, int64_t connection);

/* The tape's other players become built-in ones. It frees the handover. */
void handover_finish(struct handover *handover);

#endif

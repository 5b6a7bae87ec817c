/*
 * A GameBots2004 server with no socket and no clock. The caller opens connections, brings their
 * commands, says when a tick has passed, and takes away what each connection is to be sent.
 *
 *     server = game_server_new(scenario, game_settings_of(scenario));
 *     bot = game_server_open(server, CONNECTION_BOT);
 *     while (!game_server_is_over(server)) {
 *         send(game_connection_take_output(bot));
 *         game_server_receive(server, bot, what it answered);    replies are there to take at once
 *         game_server_tick(server);
 *     }
 *
 * What one take gives is what one read of the real server would have.
 */
#ifndef GBTAPE_WORLD_SERVER_SERVER_H
#define GBTAPE_WORLD_SERVER_SERVER_H

#include "lib/world/server/not_modelled.h"

/* The tape's rules, at the real game's pace, with seed 1. */
struct game_settings game_settings_of(const struct scenario *scenario);

/* The scenario must be finished. It and the password must outlive the server. */
struct game_server *game_server_new(struct scenario *scenario, struct game_settings settings);

/* Frees its connections too. */
void game_server_free(struct game_server *server);

/*
 * Adds built-in players. With a negative `count` they take the names and teams of the tape's
 * players, except for those of the tape's connections in `own`, whose bots are to play again.
 * Otherwise there are that many, and they even out the teams of those bots.
 */
void game_server_add_opponents(struct game_server *server, int count, const int64_t *own,
                               size_t own_count);

/* Removes built-in players, the last first, or adds some, until there are that many. */
void game_server_set_opponents(struct game_server *server, int count);

/* In game time; infinite if there is no limit. */
double game_server_seconds_left(const struct game_server *server);

/*
 * After a takeover: the match lasts that much longer. The score limit holds only if it is to be
 * kept and has not been reached. A pause that no control connection is left to lift ends.
 */
void game_server_play_on(struct game_server *server, double seconds, bool keeps_goal);

/* Its greeting is there to take. If the server is full or over, it is closed already. */
struct game_connection *game_server_open(struct game_server *server, enum connection_kind kind);

/* The client has gone, or the caller is done with it. Its player leaves. This frees it. */
void game_server_close(struct game_server *server, struct game_connection *connection);

/* Takes bytes that were cut anywhere. As in the game, only a CR ends a command. */
void game_server_receive(struct game_server *server, struct game_connection *connection,
                         struct span bytes);

/* Takes one whole command, without its line end. */
void game_server_hear(struct game_server *server, struct game_connection *connection,
                      struct span line);

void game_server_tick(struct game_server *server);

/* How long a tick lasts on the wall. A control connection can change that. */
int64_t game_server_tick_us(const struct game_server *server);

/* Whether the clock stands because too few bots have joined. */
bool game_server_is_waiting(const struct game_server *server);

/* Ends the match, whatever the score. Everyone is sent FIN and closed. */
void game_server_end(struct game_server *server);
bool game_server_is_over(const struct game_server *server);

bool game_connection_has_output(const struct game_connection *connection);

/* Whole lines; empty if there are none. They last until the connection's next take. */
struct span game_connection_take_output(struct game_connection *connection);

/* Whether the server has closed it. Its last output may still be there to take. */
bool game_connection_is_closed(const struct game_connection *connection);

#endif

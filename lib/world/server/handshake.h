/* The handshake, and the lines that tell a bot or a control connection how things are set. */
#ifndef GBTAPE_WORLD_SERVER_HANDSHAKE_H
#define GBTAPE_WORLD_SERVER_HANDSHAKE_H

#include "lib/world/server/types.h"

/* From SHS to EHS. */
void handshake_send(const struct game_server *server, struct game_connection *connection);

void handshake_write_game(const struct game_server *server, struct buffer *out);
void handshake_write_section(const struct game_server *server, enum section section,
                             struct buffer *out);

/* A PLR for each player that the connection wants to hear of. Only control is told where it is. */
void handshake_send_players(const struct game_server *server, struct game_connection *connection);

/* CONFCH and INITED. */
void handshake_write_settings(const struct game_connection *bot, struct buffer *out);
void handshake_write_abilities(const struct player *player, struct buffer *out);

#endif

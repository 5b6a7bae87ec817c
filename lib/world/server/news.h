/* Who is told what: the lines that come between batches. */
#ifndef GBTAPE_WORLD_SERVER_NEWS_H
#define GBTAPE_WORLD_SERVER_NEWS_H

#include "lib/world/server/types.h"

/* Writes the world's events to those who are told of them, and empties the list. */
void news_tell_events(struct game_server *server);

/* To every connection that is running, or to the control connections among them. */
void news_tell_all(struct game_server *server, struct span lines);
void news_tell_control(struct game_server *server, struct span lines);

/* Tells of a pause if that begins or ends one. */
void news_set_pause(struct game_server *server, bool is_paused, bool are_bots_paused);

/* Restarts the match, with the lines that go before and after. */
void news_restart(struct game_server *server);

/* Ends the match, as the game does when it loads another map. */
void news_change_map(struct game_server *server, struct span map);

struct chat {
    const struct player *speaker; /* NULL for a control connection */
    struct span text;
    struct span listener; /* the id of the only one; empty for none */
    bool is_global;
    int team;
};

void news_chat(struct game_server *server, struct chat chat);

/* Sends FIN unless it has had one, and closes it. Its player stays. */
void news_finish(struct game_connection *connection);

/* NULL for a player that has none. */
struct game_connection *news_connection_of(const struct game_server *server,
                                           const struct player *player);

#endif

/*
 * Plays the connections of one playback together, in the order of their steps. With a seat in the
 * world it also takes whichever connections its bot opens. It never waits.
 */
#ifndef GBTAPE_REPLAY_SERVER_SESSION_H
#define GBTAPE_REPLAY_SERVER_SESSION_H

#include "replay/server/replayer_waits.h"
#include "replay/source/playback.h"

struct session {
    const struct playback *playback;
    const struct play_options *options;
    struct supervisor *supervisor; /* NULL for clients that were started elsewhere */
    struct seat *seat;             /* NULL for a replay */
    struct join_wait join_wait;
    struct recording recording;
    ARRAY(struct replayer *) replayers;
    bool takes_any_route;
    ARRAY(int) extras; /* sockets of the bot's for which there is no recorded connection */
    struct pace pace;
    const struct replayer *last_played; /* may be NULL */
    int64_t time_us;                    /* of the last step */
    int64_t wake_us;                    /* real */
    bool is_ready;
    bool was_paused;
    bool has_reached_pause;
};

/* What it is given must outlast it. */
struct session *session_new(const struct playback *playback, const struct play_options *options,
                            struct supervisor *supervisor);

/* False if it has no use for a client on that route. Otherwise it takes over the socket. */
bool session_take_client(struct session *session, size_t route, int fd);

/* A turn is session_look, a poll until the time that it returns, session_listen and session_act. */
int64_t session_look(struct session *session);

typedef ARRAY(struct pollfd) poll_list;

void session_add_poll_entries(const struct session *session, poll_list *entries);

/* Returns how many of the entries were its own. */
size_t session_listen(struct session *session, const struct pollfd *entries);

void session_act(struct session *session);

bool session_is_over(const struct session *session);

/* Call it once, when it is over or has been interrupted, and before the bot is stopped. */
void session_end(struct session *session);

/* Adds a result for each connection. */
void session_take_results(struct session *session, const struct bot_outcome *outcome,
                          play_result_list *results);

void session_free(struct session *session);

#endif

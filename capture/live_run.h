/* The bot of `capture -- BOT`, and its row on the tape. Times here are monotonic. */
#ifndef GBTAPE_CAPTURE_LIVE_RUN_H
#define GBTAPE_CAPTURE_LIVE_RUN_H

#include "capture/recorder.h"
#include "capture/route.h"
#include "lib/bot/supervisor.h"

struct live_run;

/* The routes are, in order, those for bots, control connections and observers. */
struct live_run_options {
    const struct bot_options *bot;
    const struct route *routes;
    size_t route_count;
    struct recorder *recorder;
};

struct live_run *live_run_start(const struct live_run_options *options, struct error *error);

struct supervisor *live_run_supervisor(const struct live_run *run);

/* NULL if the client is not the bot. Otherwise the connection becomes part of the run. */
struct bot_connection *live_run_claim(struct live_run *run, const struct route *route,
                                      int client_fd, struct connection *connection);

void live_run_note_close(struct live_run *run, struct bot_connection *connection, enum side side,
                         const char *ending);

/* Call it every so often. True once there is no reason to record any longer. */
bool live_run_is_over(struct live_run *run);

/* Ends the bot, and records how the run ended. */
void live_run_stop(struct live_run *run);

/* Frees the run. If the bot failed, says how and returns false. */
bool live_run_finish(struct live_run *run);

#endif

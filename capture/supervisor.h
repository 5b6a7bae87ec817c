/*
 * Accompanies the bot of `capture -- BOT`. It plays live as it will be replayed: one read at a
 * time, each when it is idle, with its clock stepped to the time that the tape gives that read.
 */
#ifndef GBTAPE_CAPTURE_SUPERVISOR_H
#define GBTAPE_CAPTURE_SUPERVISOR_H

#include "capture/route.h"
#include "lib/bot/bot.h"
#include "lib/protocol/side.h"

struct escort;

/* One of the bot's connections. */
struct ward;

/* The routes are, in order, those for bots, control connections and observers. */
struct escort *escort_start(const struct bot_options *options, const struct route *routes,
                            size_t route_count, struct error *error);

/* NULL if the client is not the bot. Otherwise the connection gets the bot's clock and seed. */
struct ward *escort_claim(struct escort *escort, int client_fd, struct connection *connection);

/* Call it every so often. True once there is no reason to record any longer. */
bool escort_is_over(struct escort *escort);

/* Ends the bot and frees the escort. If the bot failed, says how and returns false. */
bool escort_finish(struct escort *escort);

bool ward_is_ready(struct ward *ward, int64_t *retry_us);

/* How much to read from the server for the bot's next step. */
size_t ward_step_size(const struct ward *ward, int server_fd, char *scratch, size_t capacity);

/* Call it with each read, before forwarding it. */
void ward_pass(struct ward *ward, enum side side, struct span bytes, int64_t now_us);
void ward_end(struct ward *ward, const char *ended_by, const char *ending);

#endif

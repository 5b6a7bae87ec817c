/*
 * Supervises the bot of `capture -- BOT`. It plays live as it will be replayed: one read at a
 * time, each when it is idle, with its clock stepped to the time that the tape gives that read.
 */
#ifndef GBTAPE_CAPTURE_SUPERVISOR_H
#define GBTAPE_CAPTURE_SUPERVISOR_H

#include "capture/route.h"
#include "lib/bot/bot.h"
#include "lib/protocol/side.h"

struct supervisor;

/* One of the bot's connections. */
struct bot_connection;

/* The routes are, in order, those for bots, control connections and observers. */
struct supervisor *supervisor_start(const struct bot_options *options, const struct route *routes,
                                    size_t route_count, struct error *error);

/* NULL if the client is not the bot. Otherwise the connection gets the bot's clock and seed. */
struct bot_connection *supervisor_claim(struct supervisor *supervisor, int client_fd,
                                        struct connection *connection);

/* Call it every so often. True once there is no reason to record any longer. */
bool supervisor_is_over(struct supervisor *supervisor);

/* Ends the bot and frees the supervisor. If the bot failed, says how and returns false. */
bool supervisor_finish(struct supervisor *supervisor);

bool bot_connection_is_ready(struct bot_connection *bot_connection, int64_t *retry_us);

/* How much to read from the server for the bot's next step. */
size_t bot_connection_step_size(const struct bot_connection *bot_connection, int server_fd,
                                char *scratch, size_t capacity);

/* Call it with each read, before forwarding it. */
void bot_connection_pass(struct bot_connection *bot_connection, enum side side, struct span bytes,
                         int64_t now_us);
void bot_connection_end(struct bot_connection *bot_connection, const char *ended_by,
                        const char *ending);

#endif

/*
 * Is in charge of one start of a bot, live or in a replay. The caller owns the sockets and the
 * event loop, and goes round like this:
 *
 *   1. Ask supervisor_is_ready until the bot has finished with its last event.
 *   2. Read the commands that the bot has sent, and report them with supervisor_note_commands.
 *   3. Give it one event: a timer that is due (supervisor_fire_timer), or else the next read,
 *      announced by supervisor_note_delivery.
 *
 * Meanwhile the supervisor watches for every kind of failure. supervisor_stop ends the bot and
 * says how it did.
 *
 * A client that was started elsewhere has no supervisor. Every function here that does not start or
 * stop a bot accepts NULL for that: such a client is always ready, has no timers, and never fails.
 */
#ifndef GBTAPE_BOT_SUPERVISOR_H
#define GBTAPE_BOT_SUPERVISOR_H

#include "lib/bot/bot_connection.h"
#include "lib/bot/failure/failure.h"
#include "lib/bot/process/bot.h"
#include "lib/bot/schedule/bot_clock.h"

struct supervisor;

/* `listener` gets each line that the bot prints. It may be zeroed. */
struct supervisor *supervisor_start(const struct bot_options *options,
                                    const struct bot_launch *launch, struct output_handler listener,
                                    struct error *error);

/* Gives the bot that long to exit by itself, or longer if it may be crashing; then ends it. */
struct bot_outcome supervisor_stop(struct supervisor *supervisor, int64_t grace_us);

void supervisor_free(struct supervisor *supervisor);

/* The bot's processes. */

/* When this descriptor is readable, call supervisor_listen. It can be -1. */
int supervisor_fd(const struct supervisor *supervisor);
void supervisor_listen(struct supervisor *supervisor);
bool supervisor_has_bot_ended(const struct supervisor *supervisor);

/* The process under which all of the bot runs. */
pid_t supervisor_root_process(const struct supervisor *supervisor);

/* Its connections. */

/* Whether the bot is at the other end of that socket. */
bool supervisor_owns_socket(const struct supervisor *supervisor, int fd);

/* Takes a connection that the bot has opened, which must outlast the supervisor. */
void supervisor_adopt(struct supervisor *supervisor, struct bot_connection *connection);
bool supervisor_has_bot_connected(const struct supervisor *supervisor);

/* Call it before a read, or the server's close, is passed to the bot. It sets the clock. */
void supervisor_note_delivery(struct supervisor *supervisor, struct bot_connection *connection,
                              int64_t time_us);

/* Call it after commands have been added to the connection's traffic. */
void supervisor_note_commands(struct supervisor *supervisor, struct bot_connection *connection);

/* For the server's side, call it before the bot can know of the close. */
void supervisor_note_close(struct supervisor *supervisor, struct bot_connection *connection,
                           enum side side);

/* Its turns. */

/* Never waits. If the bot is not ready, `retry_us` is the real time at which to ask again. */
bool supervisor_is_ready(struct supervisor *supervisor, int64_t *retry_us);

/* For a bot that plays live: see live_turns.h. */
bool supervisor_is_ready_live(struct supervisor *supervisor, int64_t read_since_us,
                              int64_t *retry_us);
bool supervisor_give_live_event(struct supervisor *supervisor, int64_t now_us,
                                int64_t read_since_us);
int64_t supervisor_rest_live(struct supervisor *supervisor, int64_t now_us);

/* How many of the bytes make the bot's next read, and the real time before which it must not come.
 */
size_t supervisor_read_size(const struct supervisor *supervisor,
                            const struct bot_connection *connection, struct span bytes,
                            int64_t *not_before_us);

bool supervisor_is_in_lockstep(const struct supervisor *supervisor);

/* Ends the bot's first timed wait, if that is over by this tape time. Returns whether it was. */
bool supervisor_fire_timer(struct supervisor *supervisor, int64_t by_us);

/* Whether all of the bot that plays is under virtual time. Only then does its clock mean anything.
 */
bool supervisor_has_virtual_time(const struct supervisor *supervisor);
struct bot_clock *supervisor_clock(struct supervisor *supervisor);

/* The CONTROL_ bits that have been in force so far. */
int64_t supervisor_controls(const struct supervisor *supervisor);

/* Whether the bot talks to other servers than the game. Those keep real time. */
bool supervisor_has_peers(const struct supervisor *supervisor);

/* Failures that only the caller can see. With no connection, the likeliest is blamed. */

void supervisor_fail(struct supervisor *supervisor, enum failure_kind kind,
                     const struct bot_connection *connection);

/* It never connected, hangs or spins. `awaited` is the command that never came, or NULL. */
void supervisor_fail_as_stuck(struct supervisor *supervisor, int64_t waited_us, const char *awaited,
                              const struct bot_connection *connection);

/* After the network has failed it, the bot may end as it likes, short of a spin or a fatal signal.
 */
void supervisor_watch_after_drop(struct supervisor *supervisor);

bool supervisor_has_failed(const struct supervisor *supervisor);

/* Whether it has failed in a way from which it cannot go on. */
bool supervisor_is_stuck(const struct supervisor *supervisor);

#endif

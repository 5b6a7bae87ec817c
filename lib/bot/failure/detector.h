/* Decides from what a bot prints, closes and exits with whether it has failed, and where first. */
#ifndef GBTAPE_BOT_FAILURE_DETECTOR_H
#define GBTAPE_BOT_FAILURE_DETECTOR_H

#include "lib/bot/bot_connection.h"
#include "lib/bot/failure/failure.h"
#include "lib/bot/failure/giving_up.h"
#include "lib/bot/schedule/bot_clock.h"
#include "lib/util/clock.h"

/* Pogamut closes its socket at a fatal error, and exits two seconds later for each of its bots. */
#define VIRTUAL_TIME_TO_DIE_US (30 * SECOND)

/* Set `connections` and `clock`, and zero the rest. */
struct failure_detector {
    const bot_connection_list *connections;
    const struct bot_clock *clock;
    struct output output;

    const struct bot_connection *last_sent;
    const struct bot_connection *first_left; /* of those that it has closed lately */
    int64_t left_at_us;
    bool is_closed_on; /* the server has just closed on it, so how it ends says nothing */
    int64_t closed_on_at_us;
    bool was_dropped; /* on purpose, so a fatal signal counts even after the close */
    bool is_stuck;
    bool is_being_stopped;
    int64_t joined_round; /* the round by which its newest connection had begun to play */
    bool takes_stacks;    /* what it prints now is where its threads stand */

    struct giving_up giving_up;

    struct failure failure;
    const struct bot_connection *blamed; /* may be NULL */
    int64_t failed_at_us;                /* the tape time of the last read that it takes */
    struct buffer context;
    struct buffer stacks;
    struct buffer notes; /* lines about what is odd, but no failure */
};

/* The first failure stands, unless this one explains it. With no connection it picks the likeliest.
 */
void detector_fail(struct failure_detector *detector, struct failure failure,
                   const struct bot_connection *connection);

void detector_note_output(struct failure_detector *detector, int stream, struct span line);
void detector_note_delivery(struct failure_detector *detector, struct bot_connection *connection,
                            int64_t time_us);
void detector_note_commands(struct failure_detector *detector, struct bot_connection *connection);

/* Brings the round of the thread history up to date with the batches that have begun. */
void detector_count_rounds(struct failure_detector *detector);

/* Whether the bot has fallen silent on a connection that is closing. If in doubt, it adds a note.
 */
bool detector_find_silence(struct failure_detector *detector,
                           const struct bot_connection *connection, struct failure *failure);

/* Of a connection that was open on both sides. */
void detector_note_close(struct failure_detector *detector, const struct bot_connection *connection,
                         enum side side);

void detector_note_exit(struct failure_detector *detector, int wait_status);

/* Whether it has closed the connection of a player, and may be about to exit. */
bool detector_has_player_left(const struct failure_detector *detector);

/* Call it when the bot can print no more. */
struct bot_outcome detector_conclude(struct failure_detector *detector);

void detector_free(struct failure_detector *detector);

#endif

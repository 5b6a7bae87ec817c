/*
 * Tells a bot that gives up at an exception from one that leaves of its own will. It has given up
 * if it logs an exception and hangs up in mid-match, without playing on in between.
 */
#ifndef GBTAPE_BOT_FAILURE_GIVING_UP_H
#define GBTAPE_BOT_FAILURE_GIVING_UP_H

#include "lib/bot/bot_connection.h"
#include "lib/bot/failure/output.h"

/* Zeroed at the start of a run. Moments are counted in reads. */
struct giving_up {
    int64_t reads; /* the caller adds each that the bot is given */
    size_t last_exception;
    bool has_played_on;
    int64_t logged_at;
    int64_t left_at;
    const struct bot_connection *left; /* may be NULL */
    ARRAY(uint32_t) survived;          /* the identities of exceptions that it has played on from */
};

void giving_up_note_output(struct giving_up *state, const struct output *output);
void giving_up_note_command(struct giving_up *state, const struct output *output);

/* For a close by the bot. */
void giving_up_note_close(struct giving_up *state, const struct bot_connection *connection);

/* The connection that it has given up, or NULL. Ask when the bot has finished with a read. */
const struct bot_connection *giving_up_find(const struct giving_up *state,
                                            const struct output *output);

#endif

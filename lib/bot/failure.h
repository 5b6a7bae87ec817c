/* The ways in which a bot can fail to play a tape or a match through, and how they are told. */
#ifndef GBTAPE_BOT_FAILURE_H
#define GBTAPE_BOT_FAILURE_H

#include "lib/bot/bot.h"
#include "lib/bot/dialogue.h"

enum failure_kind {
    FAILURE_NONE,
    FAILURE_NEVER_CONNECTED,
    FAILURE_CRASHED,
    FAILURE_LEFT, /* it closed the connection early, but did not crash */
    FAILURE_HUNG,
    FAILURE_SPUN,
};

struct failure {
    enum failure_kind kind;
    bool has_exited;
    int wait_status;
    int64_t waited_us;   /* before it was given up on */
    const char *awaited; /* the command that never came, or NULL */
};

/* As in "exit status 3". */
void failure_append_exit(int status, struct buffer *out);

/* A sentence's predicate: "crashed with exit status 3". */
void failure_append_summary(const struct failure *failure, struct buffer *out);

/* Lines with the summary, the place, the last lines sent and the end of the bot's output. */
void failure_append_report(const struct failure *failure, const struct dialogue *dialogue,
                           const struct bot *bot, struct buffer *out);

#endif

/* The ways in which a bot can fail to play a tape or a match through, and how they are told. */
#ifndef GBTAPE_BOT_FAILURE_H
#define GBTAPE_BOT_FAILURE_H

#include "lib/bot/bot_connection.h"
#include "lib/bot/output.h"

enum failure_kind {
    FAILURE_NONE,
    FAILURE_NEVER_CONNECTED,
    FAILURE_TOO_FEW_CONNECTIONS,
    FAILURE_TOO_MANY_CONNECTIONS,
    FAILURE_CRASHED,
    FAILURE_LEFT, /* it closed a connection early, but did not crash */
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

/* A sentence's predicate: "crashed (exit status 3)". */
void failure_append_summary(const struct failure *failure, struct buffer *out);

/* Lines with the summary, the scene on that connection, which may be NULL, and the output. */
void failure_append_report(const struct failure *failure, const struct bot_connection *connection,
                           const struct output *output, struct buffer *out);

#endif

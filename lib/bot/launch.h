/* What a bot is started with. */
#ifndef GBTAPE_BOT_LAUNCH_H
#define GBTAPE_BOT_LAUNCH_H

#include <regex.h>

#include "lib/net/address.h"
#include "lib/tape/connection.h"

enum { BOT_UNSET = -1 };

/* What the user asked for. */
struct bot_options {
    char *const *command;       /* NULL if the bot is started elsewhere */
    int64_t controls;           /* CONTROL_ bits */
    int64_t seed;               /* or BOT_UNSET */
    int64_t settle_us;          /* or BOT_UNSET: Pogamut's need for Pogamut, otherwise none */
    int64_t timeout_us;         /* for one step */
    int64_t connect_timeout_us; /* for starting up */
    bool shows_output;
    const regex_t *pattern; /* to look for in its output; may be NULL */
};

enum role { ROLE_BOT, ROLE_CONTROL, ROLE_OBSERVER, ROLE_COUNT };

struct bot_launch {
    const struct address *addresses[ROLE_COUNT]; /* the first is needed; others may be NULL */
    int64_t controls;
    int64_t clock_origin_us;
    int64_t seed;
};

#endif

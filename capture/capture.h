/* Runs the recorder from start to stop. */
#ifndef GBTAPE_CAPTURE_CAPTURE_H
#define GBTAPE_CAPTURE_CAPTURE_H

#include "capture/rotation.h"
#include "capture/route.h"
#include "lib/bot/process/bot.h"

struct capture_options {
    struct rotation_options tapes;
    struct route *routes;
    size_t route_count;
    int64_t most_connections;
    struct bot_options bot;
};

/*
 * Records until SIGINT or SIGTERM, or until the bot that it started is done. False if it cannot
 * start. `is_fine` says whether every tape is whole, and the bot did not fail.
 */
bool capture_run(const struct capture_options *options, bool *is_fine, struct error *error);

#endif

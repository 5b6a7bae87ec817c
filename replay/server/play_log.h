/* Tells the console, the tap and the result what is said on one connection. */
#ifndef GBTAPE_REPLAY_SERVER_PLAY_LOG_H
#define GBTAPE_REPLAY_SERVER_PLAY_LOG_H

#include "lib/protocol/open_requests.h"
#include "replay/server/play.h"

/* Set `options`, `frames` and the result's `connection` and `last_time_us`, and zero the rest. */
struct play_log {
    const struct play_options *options;
    const struct frame_position *frames; /* of what has been sent */
    struct play_result result;
    struct splitter shown_lines;
};

void play_log_recorded_command(struct play_log *log, struct span command);
void play_log_live_command(struct play_log *log, struct span command);
void play_log_sent(struct play_log *log, struct span bytes, int64_t time_us);
void play_log_unanswered(struct play_log *log, const struct open_request *request);

void play_log_free(struct play_log *log);

#endif

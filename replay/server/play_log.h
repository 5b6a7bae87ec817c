/* Tells the console and the result what is said on one connection. */
#ifndef GBTAPE_REPLAY_SERVER_PLAY_LOG_H
#define GBTAPE_REPLAY_SERVER_PLAY_LOG_H

#include "lib/protocol/splitter.h"
#include "replay/server/play.h"
#include "replay/source/recorded_server.h"

struct play_log {
    const struct play_options *options;
    const struct frame_position *frames; /* of what has been sent */
    struct play_result result;
    bool has_recorded_bare_lf;
    struct splitter shown_lines;
};

/* Has a tape tell the log of the recorded commands, and of the requests that it lacks. */
struct recorded_server_listener play_log_listener(struct play_log *log);

void play_log_live_command(struct play_log *log, struct span command);
void play_log_sent(struct play_log *log, struct span bytes);

void play_log_free(struct play_log *log);

#endif

/* The commands that a bot sent, each with the batch that it followed. */
#ifndef GBTAPE_REPLAY_SERVER_COMMAND_LOG_H
#define GBTAPE_REPLAY_SERVER_COMMAND_LOG_H

#include "lib/bot/traffic_summary.h"
#include "lib/util/array.h"

struct logged_command {
    int64_t batch; /* 0 before the first */
    char game_time[GAME_TIME_CAPACITY];
    size_t offset;
    size_t size;
};

/* Zeroed, it is empty. */
struct command_log {
    ARRAY(struct logged_command) entries;
    struct buffer text;
};

/* What means nothing, passwords included, is replaced by '*'. Empty lines are left out. */
void command_log_add(struct command_log *log, int64_t batch, struct span game_time,
                     struct span command);

struct span command_log_text(const struct command_log *log, size_t index);

void command_log_free(struct command_log *log);

#endif

/* The commands that a bot sent, each with the batch that it followed. */
#ifndef GBTAPE_REPLAY_COMMAND_LOG_H
#define GBTAPE_REPLAY_COMMAND_LOG_H

#include "lib/bot/dialogue.h"
#include "lib/util/array.h"

struct script_entry {
    int64_t batch; /* 0 before the first */
    char game_time[sizeof((struct dialogue){0}.game_time)];
    size_t offset;
    size_t size;
};

/* Zeroed, it is empty. */
struct script {
    ARRAY(struct script_entry) entries;
    struct buffer text;
};

/* What means nothing, passwords included, is replaced by '*'. Empty lines are left out. */
void script_add(struct script *script, int64_t batch, struct span game_time, struct span command);

struct span script_command(const struct script *script, size_t index);
void script_free(struct script *script);

#endif

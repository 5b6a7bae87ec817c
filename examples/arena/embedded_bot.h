/* A player that the sample bot's brain plays from inside the arena, with no socket between. */
#ifndef GBTAPE_EXAMPLES_ARENA_EMBEDDED_BOT_H
#define GBTAPE_EXAMPLES_ARENA_EMBEDDED_BOT_H

#include "examples/arena/world.h"

struct embedded_bot {
    char name[ID_SIZE];
    struct player *player;
    struct brain *brain;
    int64_t clock_origin_us;
    struct buffer commands;
};

/* The world must have room for it. `number` picks its name. */
void embedded_bot_start(struct embedded_bot *bot, struct world *world, size_t number,
                        bool is_native);

/* Empties the player's outbox into the brain, which leaves its answers in `commands`. */
void embedded_bot_receive(struct embedded_bot *bot, int64_t time_us);

/* Empties `commands` into the world. */
void embedded_bot_send(struct embedded_bot *bot, struct world *world);

void embedded_bot_free(struct embedded_bot *bot);

#endif

#include "examples/arena/puppet.h"

#include "examples/arena/lobby.h"
#include "examples/bot/brain.h"

void puppet_start(struct puppet *puppet, struct world *world, size_t number, bool is_native)
{
    *puppet = (struct puppet){
        .player = lobby_admit(world),
        /* The brain seeds its dice from its clock, so this makes them follow the world's seed. */
        .clock_origin_us = (int64_t)rng_below(&world->dice, UINT32_MAX),
    };
    snprintf(puppet->name, sizeof puppet->name, "%s%zu", is_native ? "Native" : "Sample", number);
    puppet->player->is_native = is_native;
    puppet->brain = brain_new(
        (struct brain_settings){puppet->name, world->rules.password, BRAIN_USUAL_RETREAT});
}

void puppet_think(struct puppet *puppet, int64_t time_us)
{
    brain_receive(puppet->brain, buffer_span(&puppet->player->outbox),
                  puppet->clock_origin_us + time_us, &puppet->commands);
    puppet->player->outbox.size = 0;
}

void puppet_act(struct puppet *puppet, struct world *world)
{
    lobby_receive(world, puppet->player, buffer_span(&puppet->commands));
    puppet->commands.size = 0;
}

void puppet_free(struct puppet *puppet)
{
    brain_free(puppet->brain);
    buffer_free(&puppet->commands);
}

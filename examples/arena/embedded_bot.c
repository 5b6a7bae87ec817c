#include "examples/arena/embedded_bot.h"

#include "examples/arena/bot_port.h"
#include "examples/bot/brain.h"

void embedded_bot_start(struct embedded_bot *bot, struct world *world, size_t number,
                        bool is_native)
{
    *bot = (struct embedded_bot){
        .player = bot_port_accept(world),
        /* The brain takes its seed from its clock, so this makes it follow the world's seed. */
        .clock_origin_us = (int64_t)rng_below(&world->rng, UINT32_MAX),
    };
    snprintf(bot->name, sizeof bot->name, "%s%zu", is_native ? "Native" : "Sample", number);
    bot->player->is_native = is_native;
    bot->brain = brain_new((struct brain_settings){
        bot->name, world->rules.password, .retreat_below = BRAIN_USUAL_RETREAT,
        .weakness = number == 1 && !is_native ? world->rules.weakness : WEAKNESS_NONE});
}

void embedded_bot_receive(struct embedded_bot *bot, int64_t time_us)
{
    brain_receive(bot->brain, buffer_span(&bot->player->client.outbox),
                  bot->clock_origin_us + time_us, &bot->commands);
    bot->player->client.outbox.size = 0;
}

void embedded_bot_send(struct embedded_bot *bot, struct world *world)
{
    bot_port_receive(world, bot->player, buffer_span(&bot->commands));
    bot->commands.size = 0;
}

void embedded_bot_free(struct embedded_bot *bot)
{
    brain_free(bot->brain);
    buffer_free(&bot->commands);
}

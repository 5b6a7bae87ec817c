#include "examples/arena/bot_port.h"

#include "examples/arena/combat.h"
#include "examples/arena/commands.h"
#include "examples/arena/control_port.h"
#include "examples/arena/handshake.h"
#include "lib/protocol/line_writer.h"

struct player *bot_port_accept(struct world *world)
{
    size_t place = 0;

    while (place < world->player_count && world->players[place].client.stage != STAGE_VACANT)
        place++;
    if (place == MOST_PLAYERS)
        return NULL;
    if (place == world->player_count)
        world->player_count++;
    struct player *const player = &world->players[place];
    client_greet(&player->client, "HELLO_BOT", world->rules.password);
    return player;
}

static void announce_player(struct world *world, const struct player *player, const char *type)
{
    struct buffer line = {0};

    line_start(&line, type);
    line_text(&line, "Id", player->id);
    line_text(&line, "Name", player->name);
    line_end(&line);
    for (size_t i = 0; i < world->player_count; i++) {
        struct player *const other = &world->players[i];

        if (other != player && other->client.stage == STAGE_ACTIVE)
            buffer_append(&other->client.outbox, buffer_span(&line));
    }
    control_port_broadcast(world, buffer_span(&line));
    buffer_free(&line);
}

static void leave_match(struct world *world, struct player *player)
{
    if (player->client.stage == STAGE_ACTIVE)
        announce_player(world, player, "LEFT");
    combat_forget(world, player);
    for (size_t i = 0; i < world->player_count; i++)
        if (world->players[i].body.last_hit_by == player)
            world->players[i].body.last_hit_by = NULL;
    player->client.stage = STAGE_CLOSING;
}

void bot_port_release(struct world *world, struct player *player)
{
    leave_match(world, player);
    client_free(&player->client);
    *player = (struct player){0};
}

static void read_name(struct player *player, struct span line)
{
    struct span name;

    if (message_find(line, SPAN("Name"), &name) && name.size > 0)
        span_copy(name, player->name, sizeof player->name);
}

/* The game compares these names exactly. */
static void configure(struct player *player, struct span line)
{
    for (struct attribute each; message_next_attribute(&line, &each);) {
        if (span_equal(each.name, SPAN("Name")) && each.value.size > 0)
            span_copy(each.value, player->name, sizeof player->name);
        if (span_equal(each.name, SPAN("Invulnerable")))
            player->is_invulnerable = value_is_true(each.value);
    }
}

static void announce_settings(struct world *world, struct player *player)
{
    struct buffer *const out = &player->client.outbox;
    const size_t start = out->size;

    handshake_send_settings(player, out);
    control_port_broadcast(world, span_skip(buffer_span(out), start));
}

static void join_match(struct world *world, struct player *player, struct span line)
{
    world->players_named++;
    snprintf(player->id, sizeof player->id, LEVEL_NAME ".%s%d",
             player->is_native ? "GBxBot" : "RemoteBot", world->players_named);
    snprintf(player->name, sizeof player->name, "Bot%d", world->players_named);
    player->client.stage = STAGE_ACTIVE;
    read_name(player, line);
    announce_player(world, player, "JOIN");
    announce_settings(world, player);
    handshake_send_abilities(player, &player->client.outbox);
}

static void run_command(struct world *world, struct player *player, struct span line)
{
    const enum message_type type = message_type(line);

    if (player->client.stage == STAGE_LOCKED) {
        if (client_try_unlock(&player->client, world->rules.password, line))
            handshake_send_to_bot(world, &player->client.outbox);
    } else if (type == GB_READY) {
        handshake_send_to_bot(world, &player->client.outbox);
    } else if (type == GB_PING) {
        line_time(&player->client.outbox, "PONG", world_time(world));
    } else if (type == GB_QUIT) {
        leave_match(world, player);
    } else if (player->client.stage == STAGE_GREETED) {
        if (type == GB_INIT)
            join_match(world, player, line);
    } else if (type == GB_CONF) {
        configure(player, line);
        announce_settings(world, player);
    } else {
        commands_run(world, player, line);
    }
}

void bot_port_receive(struct world *world, struct player *player, struct span bytes)
{
    for (struct span line; client_next_command(&player->client, &bytes, &line);)
        run_command(world, player, line);
}

#include "examples/arena/bot_port.h"

#include "examples/arena/combat.h"
#include "examples/arena/commands.h"
#include "examples/arena/handshake.h"
#include "examples/arena/line.h"

/* Bounds the memory of a bot that never sends a CR. */
enum { LONGEST_COMMAND = 1 << 16 };

struct player *bot_port_accept(struct world *world)
{
    size_t place = 0;

    while (place < world->player_count && world->players[place].stage != STAGE_VACANT)
        place++;
    if (place == MOST_PLAYERS)
        return NULL;
    if (place == world->player_count)
        world->player_count++;
    struct player *const player = &world->players[place];
    player->stage = world->rules.password ? STAGE_LOCKED : STAGE_GREETED;
    line_whole(&player->outbox, "HELLO_BOT");
    return player;
}

static void announce_player(struct world *world, const struct player *player, const char *type)
{
    for (size_t i = 0; i < world->player_count; i++) {
        struct player *const other = &world->players[i];

        if (other == player || other->stage != STAGE_PLAYING)
            continue;
        line_start(&other->outbox, type);
        line_text(&other->outbox, "Id", player->id);
        line_text(&other->outbox, "Name", player->name);
        line_end(&other->outbox);
    }
}

static void leave_match(struct world *world, struct player *player)
{
    if (player->stage == STAGE_PLAYING)
        announce_player(world, player, "LEFT");
    combat_forget(world, player);
    player->stage = STAGE_CLOSING;
}

void bot_port_release(struct world *world, struct player *player)
{
    leave_match(world, player);
    buffer_free(&player->inbox);
    buffer_free(&player->outbox);
    *player = (struct player){.stage = STAGE_VACANT};
}

static void configure(struct player *player, struct span line)
{
    struct span name;

    if (message_find(line, SPAN("Name"), &name) && name.size > 0)
        span_copy(name, player->name, sizeof player->name);
    handshake_send_settings(player);
}

static void join_match(struct world *world, struct player *player, struct span line)
{
    world->players_named++;
    snprintf(player->id, sizeof player->id, LEVEL_NAME ".%s%d",
             player->is_native ? "GBxBot" : "RemoteBot", world->players_named);
    snprintf(player->name, sizeof player->name, "Bot%d", world->players_named);
    player->stage = STAGE_PLAYING;
    configure(player, line);
    handshake_send_abilities(player);
    announce_player(world, player, "JOIN");
}

static void check_password(const struct world *world, struct player *player, struct span line)
{
    struct span given;
    const bool is_right = message_find(line, SPAN("Password"), &given) &&
                          span_equal(given, span_of(world->rules.password));

    player->stage = is_right ? STAGE_GREETED : STAGE_CLOSING;
    line_whole(&player->outbox, is_right ? "PASSWDOK" : "PASSWDWRONG");
    if (is_right)
        handshake_send_level(world, &player->outbox);
}

static void answer_ping(const struct world *world, struct player *player)
{
    line_start(&player->outbox, "PONG");
    line_number(&player->outbox, "Time", world_time(world));
    line_end(&player->outbox);
}

static void run_command(struct world *world, struct player *player, struct span line)
{
    const enum message_type type = message_type(line);

    if (player->stage == STAGE_LOCKED) {
        if (type == GB_READY)
            line_whole(&player->outbox, "PASSWORD {BlockedByIP 127.0.0.1}");
        else if (type == GB_PASSWORD)
            check_password(world, player, line);
    } else if (type == GB_READY) {
        handshake_send_level(world, &player->outbox);
    } else if (type == GB_PING) {
        answer_ping(world, player);
    } else if (type == GB_QUIT) {
        leave_match(world, player);
    } else if (player->stage == STAGE_GREETED) {
        if (type == GB_INIT)
            join_match(world, player, line);
    } else if (type == GB_CONF) {
        configure(player, line);
    } else {
        commands_run(world, player, line);
    }
}

/* Like the game, and unlike the library's splitter, this runs no command until a CR comes. */
void bot_port_receive(struct world *world, struct player *player, struct span bytes)
{
    while (bytes.size > 0 && player->stage != STAGE_CLOSING) {
        struct span piece;
        const bool is_complete = span_cut(&bytes, '\r', &piece);

        buffer_append(&player->inbox, span_head(piece, LONGEST_COMMAND - player->inbox.size));
        if (is_complete) {
            const struct span line = buffer_span(&player->inbox);

            run_command(world, player, span_skip(line, span_starts_with(line, SPAN("\n")) ? 1 : 0));
            player->inbox.size = 0;
        }
    }
}

#include "lib/world/server/handshake.h"

#include "lib/world/rules/movement.h"
#include "lib/world/server/spelling.h"

/* A deathmatch tells its whole length in minutes, and a team game the seconds that are left. */
void handshake_write_game(const struct game_server *server, struct buffer *out)
{
    const struct world *const world = server->world;
    const struct level *const level = world->map->level;
    const double rate = server->settings.time_rate;

    line_start(out, "NFO");
    line_text(out, "Gametype", level->game_type);
    line_flag(out, "WeaponStay", world->rules.has_weapon_stay);
    line_flag(out, "GamePaused", server->is_paused);
    line_flag(out, "BotsPaused", server->are_bots_paused);
    line_text(out, "Level", level->map);
    if (world->rules.type == GAME_DEATHMATCH) {
        line_integer(out, "FragLimit", world->rules.goal);
        line_integer(out, "TimeLimit", (int64_t)ceil(world->rules.seconds / rate / 60 - 1e-6));
    } else {
        line_integer(out, "GoalTeamScore", world->rules.goal);
        line_integer(
            out, "TimeLimit",
            isinf(world->ends_at) ? 0 : llrint(greater(0, world->ends_at - world->time) / rate));
        line_fixed(out, "{MaxTeams 2} {MaxTeamSize 32}");
    }
    if (world->rules.type == GAME_CAPTURE_THE_FLAG) {
        line_vector(out, "RedBaseLocation", level->bases[0]);
        line_vector(out, "BlueBaseLocation", level->bases[1]);
    }
    line_end(out);
}

/* The tape's own line, but with ItemSpawned as it is now. */
static void write_graph_line(const struct game_server *server, struct span line, struct buffer *out)
{
    const struct level *const level = server->scenario->level;
    struct span spawned = {0};
    const size_t point = message_find(line, SPAN("ItemSpawned"), &spawned)
                             ? level_find_point(level, names_id(&server->scenario->names,
                                                                message_value(line, SPAN("Id"))))
                             : NO_INDEX;

    if (point != NO_INDEX && level->points.items[point].item != NO_INDEX) {
        const struct placed_item *const item =
            &server->world->items.items[level->points.items[point].item];
        const size_t start = (size_t)(spawned.data - line.data);

        buffer_append(out, span_head(line, start));
        buffer_append(out, item_is_there(server->world, item) ? SPAN("True") : SPAN("False"));
        line = span_skip(line, start + spawned.size);
    }
    buffer_append(out, line);
    buffer_push(out, '\n');
}

void handshake_write_section(const struct game_server *server, enum section section,
                             struct buffer *out)
{
    static const char *const frames[SECTION_COUNT][2] = {
        {"SMUT", "EMUT"}, {"SITC", "EITC"}, {"SNAV", "ENAV"}, {"SMOV", "EMOV"}, {"SINV", "EINV"}};
    struct span lines = buffer_span(&server->scenario->description.sections[section]);

    line_whole(out, frames[section][0]);
    for (struct span line; section == SECTION_GRAPH && span_cut(&lines, '\n', &line);)
        write_graph_line(server, line, out);
    buffer_append(out, lines);
    line_whole(out, frames[section][1]);
}

/* The dead are listed too, where they died and with no weapon. */
void handshake_send_players(const struct game_server *server, struct game_connection *connection)
{
    struct buffer *const out = &connection->output;

    FOR_EACH_PLAYER (player, server->world) {
        if (player->kind == PLAYER_BOT ? connection->hides_bots : connection->hides_built_in)
            continue;
        spell_player(out, player);
        if (connection->kind == CONNECTION_CONTROL)
            spell_pose(out, &player->body);
        if (connection->kind == CONNECTION_CONTROL && player_is_alive(player))
            line_text(out, "Weapon", weapons[player->body.inventory.in_hand].class_name);
        line_end(out);
    }
}

void handshake_send(const struct game_server *server, struct game_connection *connection)
{
    struct buffer *const out = &connection->output;

    line_whole(out, "SHS");
    handshake_write_game(server, out);
    for (enum section section = 0; section < SECTION_COUNT; section++)
        handshake_write_section(server, section, out);
    line_whole(out, "SPLR");
    handshake_send_players(server, connection);
    line_whole(out, "EPLR");
    line_whole(out, "EHS");
}

void handshake_write_settings(const struct game_connection *bot, struct buffer *out)
{
    const struct abilities *const abilities = &bot->player->abilities;
    const struct bot_settings *const settings = &bot->settings;

    buffer_printf(out, "CONFCH {Id %s_CONFCH}", bot->player->id);
    line_text(out, "BotId", bot->player->id);
    line_flag(out, "ManualSpawn", abilities->spawns_manually);
    line_flag(out, "AutoTrace", settings->traces_rays);
    line_flag(out, "Invulnerable", abilities->is_invulnerable);
    line_text(out, "Name", bot->player->name);
    line_number(out, "SpeedMultiplier", abilities->speed_factor);
    line_rotation(out, "RotationRate", settings->turn_rates);
    line_number(out, "VisionTime", settings->batch_seconds);
    line_fixed(out, "{LocUpdateMultiplier 5}");
    line_flag(out, "ShowDebug", settings->shows_debug);
    line_flag(out, "ShowFocalPoint", settings->shows_focus);
    line_flag(out, "DrawTraceLines", settings->draws_rays);
    line_flag(out, "SynchronousOff", settings->has_no_batches);
    line_flag(out, "AutoPickupOff", abilities->picks_up_manually);
    line_flag(out, "SyncNavpoints", !settings->has_no_points);
    line_fixed(out, "{VisionFOV 85.00}");
    line_end(out);
}

/* These are the defaults of the game's classes, whatever has been set. */
void handshake_write_abilities(const struct player *player, struct buffer *out)
{
    line_start(out, "INITED");
    line_text(out, "BotId", player->id);
    line_fixed(out, "{HealthStart 100} {HealthFull 100} {HealthMax 199} {AdrenalineStart 0} "
                    "{AdrenalineMax 100} {ShieldStrengthStart 0} {ShieldStrengthMax 150} "
                    "{MaxMultiJump 1} {DamageScaling 1.00}");
    line_number(out, "GroundSpeed", GROUND_SPEED);
    line_fixed(out, "{WaterSpeed 220.00} {AirSpeed 440.00} {LadderSpeed 200.00}");
    line_number(out, "AccelRate", ACCELERATION);
    line_number(out, "JumpZ", JUMP_SPEED);
    line_fixed(out, "{MultiJumpBoost 25} {MaxFallSpeed 1200.00} {DodgeSpeedFactor 1.50} "
                    "{DodgeSpeedZ 210.00} {AirControl 0.35}");
    line_end(out);
}

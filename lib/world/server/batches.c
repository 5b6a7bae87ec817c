#include "lib/world/server/batches.h"

#include "lib/world/rules/inventory.h"
#include "lib/world/rules/movement.h"
#include "lib/world/rules/sight.h"
#include "lib/world/server/handshake.h"
#include "lib/world/server/spelling.h"

static const double CONTROL_BATCH_SECONDS = 0.1;
static const double HEARTBEAT_SECONDS = 1;

enum { BATCHES_PER_SCORES = 5, UPDATES_PER_BATCH = 5 };

/* Within these distances an item's point, a lift's point and a lift are known without sight. */
enum { NEAR_ITEM_POINT = 120, NEAR_LIFT_POINT = 500, NEAR_LIFT = 300 };

static void write_scores(const struct world *world, struct buffer *out)
{
    FOR_EACH_PLAYER (player, world) {
        line_start(out, "PLS");
        line_text(out, "Id", player->id);
        line_integer(out, "Score", player->score);
        line_integer(out, "Deaths", player->deaths);
        line_end(out);
    }
    for (int team = 0; world->rules.type != GAME_DEATHMATCH && team < TEAM_COUNT; team++) {
        line_start(out, "TES");
        line_integer(out, "Id", team);
        line_integer(out, "Team", team);
        line_integer(out, "Score", world->team_scores[team]);
        line_end(out);
    }
}

static void write_self(const struct game_server *server, struct game_connection *bot)
{
    const struct player *const player = bot->player;
    const struct body *const body = &player->body;
    const struct inventory *const inventory = &body->inventory;
    const struct floor_query query = {body->place, 1, 0, NOWHERE, server->world->lift_rises};
    const struct footing floor = body->ground ? (struct footing){body->ground, body->place.z, true}
                                              : floor_find(&server->world->map->floor, &query);
    struct buffer *const out = &bot->output;

    line_start(out, "SLF {Id SELF_");
    buffer_append(out, span_of(player->id));
    line_close_attribute(out);
    line_text(out, "BotId", player->id);
    line_fixed(out, "{Vehicle False}");
    spell_pose(out, body);
    line_text(out, "Name", player->name);
    line_integer(out, "Team", player->team);
    line_integer(out, "Health", body->health);
    line_text(out, "Weapon", bot->weapon_ids[inventory->in_hand]);
    line_flag(out, "Shooting", player->orders.trigger != TRIGGER_OFF);
    line_integer(out, "Armor", (int)body->armour);
    line_integer(out, "SmallArmor", (int)body->small_armour);
    line_integer(out, "Adrenaline", player->adrenaline);
    line_flag(out, "Crouched", player->orders.is_crouched);
    line_flag(out, "Walking", player->orders.is_walking);
    line_vector(out, "FloorLocation",
                floor.patch
                    ? (struct vector){body->place.x, body->place.y, floor.height - BODY_HALF_HEIGHT}
                    : (struct vector){0});
    line_vector(out, "FloorNormal", floor.patch ? patch_normal(floor.patch) : (struct vector){0});
    line_text(out, "Combo", NULL);
    line_number(out, "UDamageTime",
                body->double_damage_until > 0 ? body->double_damage_until + server->seconds_frozen
                                              : 0);
    line_integer(out, "PrimaryAmmo",
                 inventory_ammo(inventory, inventory->in_hand, TRIGGER_PRIMARY));
    line_integer(out, "SecondaryAmmo",
                 inventory_ammo(inventory, inventory->in_hand, TRIGGER_SECONDARY));
    line_flag(out, "AltFiring", player->orders.trigger == TRIGGER_SECONDARY);
    line_end(out);
}

static void write_players(const struct world *world, const struct player *viewer,
                          struct buffer *out)
{
    FOR_EACH_PLAYER (player, world) {
        if (player == viewer || !player_is_alive(player) ||
            !sight_sees_player(world, viewer, player->body.place))
            continue;
        spell_player(out, player);
        spell_pose(out, &player->body);
        line_flag(out, "Crouched", player->orders.is_crouched);
        line_text(out, "Weapon", weapons[player->body.inventory.in_hand].class_name);
        line_integer(out, "Firing",
                     player->orders.trigger == TRIGGER_OFF ? 0 : player->orders.trigger + 1);
        line_end(out);
    }
}

/* It notes which places are in view, for write_points. */
static void write_items(struct game_server *server, const struct player *viewer, struct buffer *out)
{
    const struct world *const world = server->world;

    server->items_seen.count = 0;
    for (size_t i = 0; i < world->items.count; i++) {
        const struct placed_item *const item = &world->items.items[i];

        ARRAY_PUSH(&server->items_seen, sight_sees_thing(world, viewer, item->place));
        if (!ARRAY_LAST(&server->items_seen) || !item_is_there(world, item))
            continue;
        line_start(out, "INV");
        spell_item_id(out, server, item);
        spell_item(out, item);
        line_fixed(out, "{Visible True}");
        line_end(out);
    }
}

static void write_lifts(const struct world *world, const struct player *viewer, struct buffer *out)
{
    for (size_t i = 0; i < world->map->lifts.count; i++) {
        const struct lift *const lift = &world->map->lifts.items[i];
        const struct vector place = vector_raise(lift->rest_place, world->lift_rises[i]);

        if (!vector_is_near(place, viewer->body.place, NEAR_LIFT, NEAR_LIFT) &&
            !sight_sees_thing(world, viewer, place))
            continue;
        description_start_mover(out, lift->mover, world->lift_rises[i],
                                movement_lift_speed(world, i));
        line_fixed(out, "{Visible True}");
        line_end(out);
    }
}

static void write_projectiles(const struct game_server *server, const struct player *viewer,
                              struct buffer *out)
{
    const struct world *const world = server->world;

    for (size_t i = 0; i < world->projectiles.count; i++) {
        const struct projectile *const shot = &world->projectiles.items[i];

        if (shot->type == NULL || !sight_sees_thing(world, viewer, shot->place))
            continue;
        line_start(out, "PRJ");
        spell_numbered_id(out, server, shot->type->class_name, "ProID", shot->serial);
        line_number(out, "ImpactTime",
                    vector_distance(viewer->body.place, shot->place) / shot->type->speed);
        line_vector(out, "Direction", vector_unit(shot->velocity));
        line_number(out, "Speed", shot->type->speed);
        line_vector(out, "Velocity", shot->velocity);
        line_vector(out, "Location", shot->place);
        line_vector(out, "Origin", shot->owner ? shot->owner->body.place : (struct vector){0});
        line_number(out, "DamageRadius", shot->blast_radius);
        line_text(out, "Type", shot->type->class_name);
        line_end(out);
    }
}

/* Of all the points, only those of items and lifts are ever reported. */
static void write_points(const struct game_server *server, const struct player *viewer,
                         struct buffer *out)
{
    const struct world *const world = server->world;
    const struct level *const level = world->map->level;

    for (size_t i = 0; i < level->points.count; i++) {
        const struct nav_point *const point = &level->points.items[i];

        if (point->item == NO_INDEX ||
            !(server->items_seen.items[point->item] ||
              vector_distance(point->place, viewer->body.place) <= NEAR_ITEM_POINT))
            continue;
        line_start(out, "NAV");
        line_text(out, "Id", point->id);
        line_fixed(out, "{Visible True}");
        line_flag(out, "ItemSpawned", item_is_there(world, &world->items.items[point->item]));
        line_end(out);
    }
    for (size_t i = 0; i < world->map->lifts.count; i++) {
        const struct lift *const lift = &world->map->lifts.items[i];
        const struct vector place = vector_raise(lift->rest_place, world->lift_rises[i]);

        if (vector_distance(place, viewer->body.place) > NEAR_LIFT_POINT &&
            !sight_sees_thing(world, viewer, place))
            continue;
        line_start(out, "NAV");
        line_text(out, "Id", level->points.items[lift->point].id);
        line_vector(out, "Location", place);
        line_fixed(out, "{Visible True}");
        line_end(out);
    }
}

/* `viewer` is NULL for a control connection, which sees everything. */
static void write_flags(const struct game_server *server, const struct player *viewer,
                        struct buffer *out)
{
    static const char *const states[] = {
        [FLAG_HOME] = "home", [FLAG_HELD] = "Held", [FLAG_DROPPED] = "Dropped"};
    const struct world *const world = server->world;

    for (int team = 0; world->rules.type == GAME_CAPTURE_THE_FLAG && team < TEAM_COUNT; team++) {
        const struct flag *const flag = &world->flags[team];
        const bool is_seen =
            viewer == NULL || flag->holder == viewer ||
            (sight_is_in_cone(viewer, flag->place) && sight_reaches(world, viewer, flag->place));

        line_start(out, "FLG");
        line_text(out, "Id", server->flag_ids[team]);
        line_integer(out, "Team", team);
        line_text(out, "State", states[flag->state]);
        if (viewer != NULL)
            line_flag(out, "Visible", is_seen);
        if (is_seen)
            line_vector(out, "Location", flag->place);
        if (is_seen && (viewer != NULL || flag->holder != NULL))
            line_text(out, "Holder", flag->holder ? flag->holder->id : NULL);
        line_end(out);
    }
}

static void write_ray(const struct game_server *server, const struct player *player,
                      const struct auto_ray *ray, struct buffer *out)
{
    const struct body *const body = &player->body;
    struct vector direction = vector_from_angles(body->yaw + ray->yaw, ray->pitch);
    const enum trace_kind slow_kind = ray->hits_actors ? TRACE_ACTORS : TRACE_WALLS;

    if (ray->follows_floor && body->ground != NULL) {
        const struct vector normal = patch_normal(body->ground);

        direction = vector_advance(direction, normal, -vector_dot(direction, normal));
    }
    line_start(out, "ATR");
    line_text(out, "Id", ray->id);
    spell_trace(out, server, player, body->place,
                vector_advance(body->place, direction, ray->length),
                ray->is_fast ? TRACE_FAST : slow_kind);
    line_flag(out, "FastTrace", ray->is_fast);
    line_flag(out, "FloorCorrection", ray->follows_floor);
    line_flag(out, "TraceActors", ray->hits_actors);
    line_end(out);
}

static void send_bot_batch(struct game_server *server, struct game_connection *bot)
{
    const struct world *const world = server->world;
    struct buffer *const out = &bot->output;

    line_time(out, "BEG", server_time(server));
    if (bot->batches_without_scores >= BATCHES_PER_SCORES) {
        write_scores(world, out);
        bot->batches_without_scores = 0;
    }
    bot->batches_without_scores++;
    write_self(server, bot);
    write_players(world, bot->player, out);
    write_items(server, bot->player, out);
    write_lifts(world, bot->player, out);
    write_projectiles(server, bot->player, out);
    if (!bot->settings.has_no_points)
        write_points(server, bot->player, out);
    write_flags(server, bot->player, out);
    for (size_t i = 0; bot->settings.traces_rays && i < bot->rays.count; i++)
        write_ray(server, bot->player, &bot->rays.items[i], out);
    line_time(out, "END", server_time(server));
}

static double update_seconds(const struct bot_settings *settings)
{
    return greater(TICK_SECONDS, settings->batch_seconds / UPDATES_PER_BATCH);
}

int batches_updates_per_batch(const struct bot_settings *settings)
{
    return (int)ceil(settings->batch_seconds / update_seconds(settings) - 1e-6);
}

static void report_to_bot(struct game_server *server, struct game_connection *bot)
{
    const struct body *const body = &bot->player->body;

    if (!player_is_alive(bot->player) || server->is_paused || bot->has_had_fin ||
        bot->settings.has_no_batches)
        return;
    if (bot->updates_to_batch <= 0) {
        send_bot_batch(server, bot);
        bot->updates_to_batch = batches_updates_per_batch(&bot->settings);
    }
    bot->updates_to_batch--;
    line_start(&bot->output, "UPD");
    line_vector(&bot->output, "Loc", body->place);
    line_rotation(&bot->output, "Rot", spell_rotation(body));
    line_vector(&bot->output, "Vel", body->velocity);
    line_end(&bot->output);
}

static void report_to_control(const struct game_server *server, struct game_connection *control)
{
    struct buffer *const out = &control->output;

    line_time(out, "ALIVE", server_time(server));
    if (!control->wants_batches)
        return;
    line_time(out, "BEG", server_time(server));
    write_scores(server->world, out);
    write_flags(server, NULL, out);
    handshake_send_players(server, control);
    line_time(out, "END", server_time(server));
}

void batches_send_due(struct game_server *server, struct game_connection *connection)
{
    const double now = server->seconds_run;

    if (connection->stage != STAGE_RUNNING || connection->report_at > now + 1e-6)
        return;
    if (connection->kind == CONNECTION_BOT) {
        report_to_bot(server, connection);
        connection->report_at = greater(connection->report_at, now - TICK_SECONDS) +
                                update_seconds(&connection->settings);
    } else {
        report_to_control(server, connection);
        connection->report_at =
            now + (connection->wants_batches ? CONTROL_BATCH_SECONDS : HEARTBEAT_SECONDS);
    }
}

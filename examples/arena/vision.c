#include "examples/arena/vision.h"

#include "lib/protocol/line_writer.h"

enum { BATCHES_PER_SCORE = 5 };

bool vision_can_see(const struct player *player, struct vector place)
{
    const struct body *const body = &player->body;
    const struct vector way = flat_between(body->location, place);

    return player_is_alive(player) &&
           flat_dot(body->facing, way) >= cos(VIEW_DEGREES * M_PI / 360) * flat_length(way) &&
           level_has_sight(body->location, place);
}

void vision_send_scores(const struct world *world, struct buffer *out)
{
    for (size_t i = 0; i < world->player_count; i++) {
        const struct player *const player = &world->players[i];

        if (player->client.stage != STAGE_ACTIVE)
            continue;
        line_start(out, "PLS");
        line_text(out, "Id", player->id);
        line_integer(out, "Score", player->score);
        line_integer(out, "Deaths", player->deaths);
        line_end(out);
    }
}

static void add_pose(struct buffer *out, const struct player *player)
{
    line_vector(out, "Location", player->body.location);
    line_rotation(out, "Rotation", (struct rotation){.yaw = player->body.yaw});
    line_vector(out, "Velocity", player->body.velocity);
    line_text(out, "Name", player->name);
    line_fixed(out, "{Team 255}");
}

static void send_self(struct player *player)
{
    struct buffer *const out = &player->client.outbox;
    const struct body *const body = &player->body;
    const struct vector ground = {body->location.x, body->location.y, level_ground(body->location)};

    buffer_printf(out, "SLF {Id SELF_%s}", player->id);
    line_text(out, "BotId", player->id);
    add_pose(out, player);
    line_fixed(out, "{Crouched False}");
    line_integer(out, "Health", body->health);
    line_text(out, "Weapon", weapons[body->weapon].id);
    line_flag(out, "Shooting", body->is_shooting);
    line_integer(out, "PrimaryAmmo", body->ammo[body->weapon]);
    line_integer(out, "Armor", body->armour);
    line_integer(out, "SmallArmor", body->armour);
    line_integer(out, "Adrenaline", body->adrenaline);
    line_vector(out, "FloorLocation", ground);
    line_fixed(out, "{FloorNormal 0.00,0.00,1.00} {Vehicle False} {Walking False} {Combo None} "
                    "{UDamageTime 0.00} {SecondaryAmmo 0} {AltFiring False}");
    line_end(out);
}

void vision_start_player(struct buffer *out, const struct player *player)
{
    line_start(out, "PLR");
    line_text(out, "Id", player->id);
    line_fixed(out, "{Spectator False}");
    add_pose(out, player);
}

static void send_player(struct buffer *out, const struct player *seen)
{
    vision_start_player(out, seen);
    line_fixed(out, "{Crouched False}");
    line_text(out, "Weapon", weapons[seen->body.weapon].class);
    line_integer(out, "Firing", seen->body.is_shooting);
    line_end(out);
}

void vision_start_item(struct buffer *out, const struct pickup *pickup)
{
    line_start(out, "INV");
    line_text(out, "Id", pickup->id);
    line_vector(out, "Location", pickup->node->location);
    line_integer(out, "Amount", pickup->item_type->amount);
    line_text(out, "Type", pickup->class);
    line_fixed(out, "{Dropped False}");
}

static void send_node(const struct world *world, struct buffer *out, size_t index)
{
    const struct pickup *const pickup = &world->pickups[index];

    if (pickup_is_there(world, pickup)) {
        vision_start_item(out, pickup);
        line_fixed(out, "{Visible True}");
        line_end(out);
    }
    line_start(out, "NAV");
    line_text(out, "Id", world->graph.nodes[index].id);
    line_fixed(out, "{Visible True}");
    if (pickup->item_type != NULL)
        line_flag(out, "ItemSpawned", pickup_is_there(world, pickup));
    line_end(out);
}

static void send_projectile(struct player *player, const struct projectile *projectile)
{
    struct buffer *const out = &player->client.outbox;
    const struct weapon *const weapon = projectile->weapon;

    buffer_printf(out, "PRJ {Id " LEVEL_NAME "%sProID%d}", strchr(weapon->projectile_class, '.'),
                  projectile->number);
    line_number(out, "ImpactTime",
                flat_distance(projectile->location, player->body.location) / weapon->speed);
    line_vector(out, "Direction", projectile->direction);
    line_number(out, "Speed", weapon->speed);
    line_vector(out, "Velocity", flat_scale(projectile->direction, weapon->speed));
    line_vector(out, "Location", projectile->location);
    /* As in the game, this is where the shooter is now, not where the shot began. */
    line_vector(out, "Origin", projectile->owner->body.location);
    line_number(out, "DamageRadius", weapon->blast_radius);
    line_text(out, "Type", weapon->projectile_class);
    line_end(out);
}

static void send_batch(const struct world *world, struct player *player)
{
    struct buffer *const out = &player->client.outbox;

    line_time(out, "BEG", world_time(world));
    if (player->batches++ % BATCHES_PER_SCORE == 0)
        vision_send_scores(world, out);
    send_self(player);
    for (size_t i = 0; i < world->player_count; i++) {
        const struct player *const other = &world->players[i];

        if (other != player && player_is_alive(other) &&
            vision_can_see(player, other->body.location))
            send_player(out, other);
    }
    for (size_t i = 0; i < world->projectiles.count; i++)
        if (vision_can_see(player, world->projectiles.items[i].location))
            send_projectile(player, &world->projectiles.items[i]);
    for (size_t i = 0; i < world->graph.count; i++)
        if (vision_can_see(player, world->graph.nodes[i].location))
            send_node(world, out, i);
    line_time(out, "END", world_time(world));
}

void vision_tick(const struct world *world, struct player *player)
{
    struct buffer *const out = &player->client.outbox;

    if ((world->tick - player->body.spawn_tick) % TICKS_PER_BATCH == 0)
        send_batch(world, player);
    line_start(out, "UPD");
    line_vector(out, "Loc", player->body.location);
    line_rotation(out, "Rot", (struct rotation){.yaw = player->body.yaw});
    line_vector(out, "Vel", player->body.velocity);
    line_end(out);
}

/* The commands that move a bot and work its weapons. */
#include "lib/world/rules/firing.h"
#include "lib/world/rules/inventory.h"
#include "lib/world/rules/items.h"
#include "lib/world/rules/movement.h"
#include "lib/world/rules/shots.h"
#include "lib/world/rules/sight.h"
#include "lib/world/server/handlers.h"
#include "lib/world/server/spelling.h"

static const double USUAL_JUMP_DELAY = 0.5;

enum { LOOKING_DISTANCE = 500, THROW_DISTANCE = 300 };

/* The server follows only what is in line of sight when the command comes. */
static struct target find_in_sight(const struct command *command, struct span id)
{
    const struct target target = command_find_actor(command, id);

    return target.is_set && sight_reaches_player(command->world, command->player, target.place)
               ? target
               : (struct target){0};
}

void run_move(const struct command *command)
{
    enum { FIRST, SECOND, FOCUS_TARGET, FOCUS_PLACE };
    MESSAGE_FIELDS(field, command->line, SPAN("FirstLocation"), SPAN("SecondLocation"),
                   SPAN("FocusTarget"), SPAN("FocusLocation"));
    struct orders *const orders = &command->player->orders;

    if (field[FIRST].size == 0)
        return;
    const struct vector first = command_read_vector(field[FIRST]);
    movement_run_to(command->player, first,
                    field[SECOND].size > 0 ? command_read_vector(field[SECOND]) : first);
    if (field[FOCUS_TARGET].size == 0) {
        orders->focus = field[FOCUS_PLACE].size > 0
                            ? target_at(command_read_vector(field[FOCUS_PLACE]))
                            : (struct target){0};
        return;
    }
    const struct target target = find_in_sight(command, field[FOCUS_TARGET]);
    if (target.is_set)
        orders->focus = target;
    if (target.player != NULL)
        orders->aim = target;
}

void run_cmove(const struct command *command)
{
    movement_run_on(command->player);
}

void run_stop(const struct command *command)
{
    movement_stop(command->player);
}

void run_jump(const struct command *command)
{
    const double most =
        JUMP_SPEED + (command_flag(command->line, "DoubleJump") ? SECOND_JUMP_SPEED : 0);
    const double force = command_number(command->line, "Force");
    const double delay = command_number(command->line, "Delay");

    movement_jump(command->world, command->player, force == 0 ? most : clamp(force, -most, most),
                  delay == 0 ? USUAL_JUMP_DELAY : delay);
}

void run_dodge(const struct command *command)
{
    struct player *const player = command->player;
    const struct vector way = command_vector(command->line, "Direction");

    if (command_flag(command->line, "Wall")) {
        not_modelled_count(command->server, SPAN("DODGE off a wall"));
    } else if (command_has(command->line, "Direction")) {
        movement_dodge(command->world, player,
                       vector_from_angles(player->body.yaw + vector_yaw(way), 0),
                       command_flag(command->line, "Double"));
        if (command_has(command->line, "FocusPoint"))
            player->orders.focus = target_at(command_vector(command->line, "FocusPoint"));
    }
}

static void look_along(struct player *player, double yaw, double pitch)
{
    movement_look_at(player,
                     target_at(vector_advance(player->body.place, vector_from_angles(yaw, pitch),
                                              LOOKING_DISTANCE)));
}

void run_turnto(const struct command *command)
{
    const struct vector rotation = command_vector(command->line, "Rotation");

    if (command_has(command->line, "Target")) {
        const struct target target = find_in_sight(command, command_text(command->line, "Target"));

        if (target.is_set)
            movement_look_at(command->player, target);
    } else if (vector_length(rotation) > 0) {
        look_along(command->player, rotation.y, rotation.x);
    } else {
        movement_look_at(command->player, target_at(command_vector(command->line, "Location")));
    }
}

void run_rotate(const struct command *command)
{
    const struct body *const body = &command->player->body;
    const double amount = trunc(command_number(command->line, "Amount"));

    if (span_equal(command_text(command->line, "Axis"), SPAN("Vertical")))
        look_along(command->player, body->yaw, body->pitch + amount);
    else
        look_along(command->player, body->yaw + amount, body->pitch);
}

void run_setwalk(const struct command *command)
{
    command->player->orders.is_walking = command_flag(command->line, "Walk");
}

void run_setcrouch(const struct command *command)
{
    command->player->orders.is_crouched = command_flag(command->line, "Crouch");
}

/* Only a player or a projectile can be locked on to. */
static struct target find_target(const struct command *command, struct span id)
{
    const char *const mark =
        id.size > 0 ? memmem(id.data, id.size, "ProID", strlen("ProID")) : NULL;

    if (mark == NULL) {
        const struct target target = id.size > 0 ? find_in_sight(command, id) : (struct target){0};

        return target.player != NULL ? target : (struct target){0};
    }
    const double serial = value_integer(span_skip(id, (size_t)(mark - id.data) + strlen("ProID")));
    const struct projectile *const shot =
        serial > 0 ? shots_find(command->world, (int64_t)serial) : NULL;
    if (shot == NULL || !sight_reaches(command->world, command->player, shot->place))
        return (struct target){0};
    return (struct target){true, shot->place, .projectile = shot->serial};
}

void run_shoot(const struct command *command)
{
    struct player *const player = command->player;
    const struct weapon *const weapon = &weapons[player->body.inventory.wanted];
    const enum trigger trigger =
        command_flag(command->line, "Alt") ? TRIGGER_SECONDARY : TRIGGER_PRIMARY;
    struct target target = find_target(command, command_text(command->line, "Target"));

    if (!target.is_set && command_has(command->line, "Location"))
        target = target_at(command_vector(command->line, "Location"));
    if (target.is_set)
        player->orders.focus = player->orders.aim = target;
    else if (player->orders.aim.player == NULL)
        player->orders.aim = target;
    if (weapon->modes[trigger].kind == FIRE_NOT_MODELLED) {
        char *const name = xasprintf("SHOOT with the %s", weapon->name);

        not_modelled_count(command->server, span_of(name));
        free(name);
    }
    firing_set_trigger(command->world, player, trigger);
}

void run_stopshoot(const struct command *command)
{
    firing_set_trigger(command->world, command->player, TRIGGER_OFF);
}

void run_changeweapon(const struct command *command)
{
    const struct inventory *const inventory = &command->player->body.inventory;
    const char *const *const ids = command->sender->weapon_ids;
    const struct span id = command_text(command->line, "Id");
    struct buffer *const out = &command->sender->output;
    enum weapon_kind weapon = 0;

    if (span_equal_nocase(id, SPAN("best"))) {
        inventory_select(command->world, command->player, inventory_best_weapon(inventory));
        return;
    }
    while (weapon < WEAPON_COUNT &&
           !(inventory->has[weapon] && span_equal(id, span_of(ids[weapon]))))
        weapon++;
    if (weapon == NO_WEAPON || !inventory_select(command->world, command->player, weapon))
        return;
    line_start(out, "WUP");
    line_text(out, "Id", ids[inventory->in_hand]);
    line_integer(out, "PrimaryAmmo",
                 inventory_ammo(inventory, inventory->in_hand, TRIGGER_PRIMARY));
    line_text(out, "InventoryType", weapons[inventory->in_hand].class_name);
    line_integer(out, "SecondaryAmmo",
                 inventory_ammo(inventory, inventory->in_hand, TRIGGER_SECONDARY));
    line_end(out);
}

void run_throw(const struct command *command)
{
    struct player *const player = command->player;
    const struct vector place = player->body.place;
    const struct vector ahead =
        vector_advance(place, vector_from_angles(player->body.yaw, 0), THROW_DISTANCE);
    struct buffer *const out = &command->sender->output;

    if (!items_drop_weapon(command->world, player,
                           floor_is_walkable(&command->world->map->floor, place, ahead) ? ahead
                                                                                        : place))
        return;
    line_start(out, "THROWN");
    line_text(out, "Id", command->sender->weapon_ids[player->body.inventory.in_hand]);
    line_end(out);
    inventory_lose_weapon(command->world, player);
}

void run_pick(const struct command *command)
{
    struct world *const world = command->world;
    struct buffer spelled = {0};

    for (size_t i = 0; i < world->items.count; i++) {
        if (!items_is_touched(&world->items.items[i], command->player))
            continue;
        spelled.size = 0;
        spell_item_id(&spelled, command->server, &world->items.items[i]);
        if (span_equal(command_text(buffer_span(&spelled), "Id"),
                       command_text(command->line, "Id")))
            items_take(world, &world->items.items[i], command->player);
    }
    buffer_free(&spelled);
}

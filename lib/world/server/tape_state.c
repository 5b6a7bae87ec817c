#include "lib/world/server/tape_state.h"

#include "lib/world/rules/damage.h"
#include "lib/world/rules/flags.h"
#include "lib/world/rules/inventory.h"
#include "lib/world/rules/items.h"
#include "lib/world/rules/movement.h"
#include "lib/world/rules/score.h"
#include "lib/world/rules/world.h"

/* After this many seconds out of sight, a player could be anywhere. */
enum { SIGHTING_LASTS = 5 };

/* Every connection tells of a death, and all within this many seconds. */
static const double ONE_DEATH = 0.5;

/* A place that a move has come this near to is behind it. */
enum { LEG_REACH = 60 };

/* One line, and the bot that it was sent to. */
struct told {
    struct tape_state *state;
    struct world *world;
    struct names *names;
    struct game_connection *connection; /* or NULL */
    struct player *own;                 /* or NULL */
    enum message_type type;
    struct span line;
};

static struct span text_in(const struct told *told, const char *name)
{
    return message_value(told->line, span_of(name));
}

/* `otherwise` if the line lacks it. */
static int integer_in(const struct told *told, const char *name, int otherwise)
{
    const double value = value_integer(text_in(told, name));

    return isnan(value) ? otherwise : (int)value;
}

/* NO_WEAPON unless it is one that can be carried. */
static enum weapon_kind weapon_in(const struct told *told, const char *name)
{
    const struct game_class *const type = names_class(told->names, text_in(told, name));

    return type != NULL && type->weapon_kind != NO_WEAPON &&
                   weapons[type->weapon_kind].class_name != NULL
               ? type->weapon_kind
               : NO_WEAPON;
}

static size_t index_of(const struct told *told, const struct player *player)
{
    return (size_t)(player - told->world->players);
}

struct player *tape_state_player(struct tape_state *state, struct span id)
{
    struct world *const world = state->server->world;
    struct player *player = world_find_player(world, span_head(id, NAME_SIZE - 1));

    if (player != NULL || value_is_none(id))
        return player;
    player = world_join(world, PLAYER_BUILT_IN, id, SPAN("Native"), NO_TEAM);
    if (player != NULL)
        state->seen_at[player - world->players] = state->died_at[player - world->players] =
            -INFINITY;
    return player;
}

void tape_state_set_time(struct tape_state *state, double time)
{
    struct world *const world = state->server->world;

    if (!(time > world->time))
        return;
    /* A team game's handshake tells the time that was left then. A deathmatch began at 0. */
    if (!state->has_time && world->rules.type != GAME_DEATHMATCH)
        world->ends_at += time;
    state->has_time = true;
    world_set_time(world, time);
}

bool tape_state_read_pose(struct player *player, enum message_type type, struct span line)
{
    const bool is_update = type == GB_UPD;
    MESSAGE_FIELDS(field, line, is_update ? SPAN("Loc") : SPAN("Location"),
                   is_update ? SPAN("Rot") : SPAN("Rotation"),
                   is_update ? SPAN("Vel") : SPAN("Velocity"));
    const struct vector place = place_from(field[0]);
    const struct vector rotation = place_from(field[1]);
    const struct vector velocity = place_from(field[2]);
    struct orders *const orders = &player->orders;

    if (!vector_is_known(place))
        return false;
    player->body.place = place;
    player->body.velocity = vector_length(velocity) < 10000 ? velocity : (struct vector){0};
    if (vector_is_known(rotation))
        movement_face(&player->body, rotation.y, remainder(rotation.x, FULL_TURN));
    if (orders->leg_count == 2 && flat_distance(place, orders->legs[0]) < LEG_REACH)
        movement_run_to(player, orders->legs[1], orders->legs[1]);
    return true;
}

/* For a player that is seen alive, though its spawn was not on the tape. */
static void revive(const struct told *told, struct player *player)
{
    if (!player_is_alive(player))
        world_spawn(told->world, player, told->world->map->level->points.items[0].place);
}

static void note_name_and_team(const struct told *told, struct player *player)
{
    const int team = integer_in(told, "Team", NO_TEAM);

    if (text_in(told, "Name").size > 0)
        span_copy(text_in(told, "Name"), player->name, sizeof player->name);
    if (team >= 0 && team < TEAM_COUNT && player->team != NO_TEAM)
        player->team = team;
}

static void hold_weapon(struct player *player, enum weapon_kind weapon)
{
    struct inventory *const inventory = &player->body.inventory;

    if (weapon == NO_WEAPON || weapon == inventory->in_hand)
        return;
    if (!inventory->has[weapon])
        inventory_add_ammo(
            inventory, weapon,
            (const int[]){weapons[weapon].ammo[0].at_first, weapons[weapon].ammo[1].at_first});
    inventory->has[weapon] = true;
    inventory->in_hand = inventory->wanted = weapon;
}

static void note_ammo(const struct told *told, struct player *player, enum weapon_kind weapon)
{
    int *const ammo = player->body.inventory.ammo[weapon];

    ammo[0] = (int)greater(0, integer_in(told, "PrimaryAmmo", ammo[0]));
    if (weapons[weapon].ammo[1].class_name != NULL)
        ammo[1] = (int)greater(0, integer_in(told, "SecondaryAmmo", ammo[1]));
}

static void note_self(const struct told *told)
{
    struct player *const player = tape_state_player(told->state, text_in(told, "BotId"));

    if (player == NULL || player->kind == PLAYER_SPECTATOR)
        return;
    struct body *const body = &player->body;
    revive(told, player);
    if (tape_state_read_pose(player, GB_SLF, told->line))
        told->state->seen_at[index_of(told, player)] = told->world->time;
    note_name_and_team(told, player);
    body->health = (int)greater(1, integer_in(told, "Health", body->health));
    body->armour = clamp(integer_in(told, "Armor", 0), 0, supplies[SUPER_SHIELD].limit);
    body->small_armour = clamp(integer_in(told, "SmallArmor", 0), 0, body->armour);
    body->double_damage_until = fmax(0, value_number(text_in(told, "UDamageTime")));
    player->adrenaline = integer_in(told, "Adrenaline", player->adrenaline);
    hold_weapon(player, weapon_in(told, "Weapon"));
    note_ammo(told, player, body->inventory.in_hand);
}

/* A control connection lists the dead too, but without a weapon. */
static void note_player(const struct told *told)
{
    struct player *const player = tape_state_player(told->state, text_in(told, "Id"));

    if (player == NULL)
        return;
    note_name_and_team(told, player);
    if (value_is_true(text_in(told, "Spectator")) && player->kind == PLAYER_BUILT_IN) {
        damage_remove_body(told->world, player);
        player->kind = PLAYER_SPECTATOR;
        player->team = NO_TEAM;
        player->abilities.spawns_manually = true;
    }
    if (player->kind != PLAYER_BUILT_IN || text_in(told, "Weapon").size == 0)
        return;
    revive(told, player);
    if (tape_state_read_pose(player, GB_PLR, told->line))
        told->state->seen_at[index_of(told, player)] = told->world->time;
    hold_weapon(player, weapon_in(told, "Weapon"));
}

static void note_departure(const struct told *told)
{
    struct player *const player = world_find_player(told->world, text_in(told, "Id"));

    if (player == NULL)
        return;
    FOR_EACH_CONNECTION (connection, told->state->server) {
        if (connection->player == player) {
            connection->player = NULL;
            connection->stage = STAGE_CLOSED;
        }
    }
    world_leave(told->world, player);
}

/* Scores come only in every fifth batch, so the deaths since then are counted. */
static void note_death(const struct told *told)
{
    struct world *const world = told->world;
    struct player *const victim =
        told->type == GB_DIE ? told->own : tape_state_player(told->state, text_in(told, "Id"));
    struct player *const killer = tape_state_player(told->state, text_in(told, "Killer"));

    if (victim == NULL || victim->kind == PLAYER_SPECTATOR ||
        (killer != NULL && killer->kind == PLAYER_SPECTATOR))
        return;
    double *const died_at = &told->state->died_at[index_of(told, victim)];
    const bool is_news = world->time - *died_at > ONE_DEATH;

    if (is_news) {
        *died_at = world->time;
        score_kill(world, killer, victim);
        world->has_ended = false;
    }
    /* A bot's own connection says best when it lives. */
    if (victim->kind == PLAYER_BOT ? told->type == GB_DIE : is_news)
        damage_remove_body(world, victim);
}

static void note_hit(const struct told *told)
{
    struct player *const victim = world_find_player(told->world, text_in(told, "Id"));

    if (victim != NULL && victim->kind == PLAYER_BUILT_IN && player_is_alive(victim))
        victim->body.health =
            (int)clamp(victim->body.health - integer_in(told, "Damage", 0), 1, victim->body.health);
}

static void note_score(const struct told *told)
{
    const int team = integer_in(told, "Team", NO_TEAM);
    struct player *const player =
        told->type == GB_PLS ? tape_state_player(told->state, text_in(told, "Id")) : NULL;

    if (player != NULL) {
        player->score = integer_in(told, "Score", player->score);
        player->deaths = integer_in(told, "Deaths", player->deaths);
    } else if (told->type == GB_TES && team >= 0 && team < TEAM_COUNT) {
        told->world->team_scores[team] = integer_in(told, "Score", 0);
    }
}

/* One of the level's or a dropped one; NULL if there is none. */
static struct placed_item *find_item(const struct told *told, const char *id)
{
    for (size_t i = 0; id != NULL && i < told->world->items.count; i++)
        if (told->world->items.items[i].id == id)
            return &told->world->items.items[i];
    return NULL;
}

static void note_item_in_view(const struct told *told)
{
    const char *const id = names_id(told->names, text_in(told, "Id"));
    const struct game_class *const type = names_class(told->names, text_in(told, "Type"));
    const struct vector place = place_from(text_in(told, "Location"));
    struct placed_item *const item = find_item(told, id);

    if (!value_is_true(text_in(told, "Visible")) || id == NULL || type == NULL ||
        !vector_is_known(place))
        return;
    if (item != NULL && !isinf(item->back_at)) {
        item->back_at = 0;
    } else if (item == NULL && value_is_true(text_in(told, "Dropped"))) {
        struct placed_item dropped = items_describe(type, place);

        dropped.id = id;
        items_tick(told->world);
        items_add_dropped(told->world, dropped);
    }
}

/* Nobody knows when an item that is found missing was taken. Half its time is the best guess. */
static void note_item_point(const struct told *told)
{
    const struct level *const level = told->world->map->level;
    const struct span spawned = text_in(told, "ItemSpawned");
    const size_t point = spawned.size > 0
                             ? level_find_point(level, names_id(told->names, text_in(told, "Id")))
                             : NO_INDEX;

    if (point == NO_INDEX || level->points.items[point].item == NO_INDEX)
        return;
    struct placed_item *const item = &told->world->items.items[level->points.items[point].item];
    if (value_is_true(spawned) && !isinf(item->back_at))
        item->back_at = 0;
    else if (!value_is_true(spawned) && item_is_there(told->world, item))
        item->back_at = told->world->time + items_respawn_time(item) / 2;
}

static void note_pickup(const struct told *told)
{
    struct world *const world = told->world;
    struct placed_item *const item = find_item(told, names_id(told->names, text_in(told, "Id")));

    /* A spawn has handed out its weapons already. */
    if (item == NULL || isinf(item->back_at))
        return;
    items_give(world, item, told->own);
    if (!items_stays(world, item))
        item->back_at = world->time + items_respawn_time(item);
}

/* AIN, CWP and WUP. They also give the id by which the bot knows the weapon. */
static void note_weapon(const struct told *told)
{
    const enum weapon_kind weapon =
        weapon_in(told, told->type == GB_WUP ? "InventoryType" : "Type");
    const char *const id = names_id(told->names, text_in(told, "Id"));

    if (weapon == NO_WEAPON || id == NULL ||
        span_contains_nocase(text_in(told, "Type"), SPAN("Ammo")))
        return;
    told->connection->weapon_ids[weapon] = id;
    told->own->body.inventory.has[weapon] = true;
    if (told->type == GB_CWP)
        hold_weapon(told->own, weapon);
    note_ammo(told, told->own, weapon);
}

static void note_flag(const struct told *told)
{
    struct world *const world = told->world;
    const int team = integer_in(told, "Team", NO_TEAM);
    const struct span state = text_in(told, "State");
    const struct vector place = place_from(text_in(told, "Location"));
    const char *const id = names_id(told->names, text_in(told, "Id"));

    if (team < 0 || team >= TEAM_COUNT || id == NULL || world->rules.type != GAME_CAPTURE_THE_FLAG)
        return;
    struct player *const holder = tape_state_player(told->state, text_in(told, "Holder"));
    struct flag *const flag = &world->flags[team];
    const bool is_held = span_equal_nocase(state, SPAN("Held"));

    told->state->server->flag_ids[team] = id;
    if (is_held && holder != NULL && holder->kind != PLAYER_SPECTATOR) {
        holder->team = 1 - team;
        revive(told, holder);
        flags_give(world, team, holder);
    } else if (span_equal_nocase(state, SPAN("Dropped"))) {
        if (flag->state != FLAG_DROPPED)
            flags_put_down(world, team, flag->place);
    } else if (!is_held) {
        flags_send_home(world, team);
    }
    if (vector_is_known(place))
        flag->place = place;
    told->state->is_held_unseen[team] = is_held && flag->state != FLAG_HELD;
}

static void note_game(const struct told *told)
{
    struct game_server *const server = told->state->server;

    if (told->type == GB_NFO) {
        server->is_paused = value_is_true(text_in(told, "GamePaused"));
        server->are_bots_paused = value_is_true(text_in(told, "BotsPaused"));
    } else if (value_is_true(text_in(told, "Finished"))) {
        world_reset_match(told->world);
    }
}

static void note_own(const struct told *told)
{
    struct player *const own = told->own;

    if (told->type == GB_SPW) {
        damage_remove_body(told->world, own);
        revive(told, own);
        told->state->seen_at[index_of(told, own)] = -INFINITY;
    }
    if (!player_is_alive(own))
        return;
    /* The weapons of a spawn tell where it was, before any batch does. */
    if ((told->type == GB_UPD ||
         (told->type == GB_IPK && isinf(told->state->seen_at[index_of(told, own)]))) &&
        tape_state_read_pose(own, told->type, told->line))
        told->state->seen_at[index_of(told, own)] = told->world->time;
    if (told->type == GB_DAM)
        own->body.health =
            (int)clamp(own->body.health - integer_in(told, "Damage", 0), 1, own->body.health);
    else if (told->type == GB_IPK)
        note_pickup(told);
    else if (told->type == GB_AIN || told->type == GB_CWP || told->type == GB_WUP)
        note_weapon(told);
    else if (told->type == GB_THROWN && weapon_in(told, "Id") == own->body.inventory.in_hand)
        inventory_lose_weapon(told->world, own);
}

void tape_state_note(struct tape_state *state, struct game_connection *connection,
                     enum message_type type, struct span line)
{
    static void (*const notes[GB_TYPE_COUNT])(const struct told *) = {
        [GB_SLF] = note_self,       [GB_PLR] = note_player,       [GB_JOIN] = note_player,
        [GB_LEFT] = note_departure, [GB_DIE] = note_death,        [GB_KIL] = note_death,
        [GB_HIT] = note_hit,        [GB_PLS] = note_score,        [GB_TES] = note_score,
        [GB_NAV] = note_item_point, [GB_INV] = note_item_in_view, [GB_FLG] = note_flag,
        [GB_NFO] = note_game,       [GB_GAMERESTART] = note_game,
    };
    const struct told told = {state,
                              state->server->world,
                              &state->server->scenario->names,
                              connection,
                              connection ? connection->player : NULL,
                              type,
                              line};

    if (notes[type] != NULL)
        notes[type](&told);
    else if (told.own != NULL)
        note_own(&told);
}

/* Any built-in enemy may be the one who has it. A bot would have been told. */
static void find_holder(struct tape_state *state, int team)
{
    struct world *const world = state->server->world;
    struct player *least_seen = NULL;

    FOR_EACH_PLAYER (player, world)
        if (player->kind == PLAYER_BUILT_IN && player->team == 1 - team &&
            (least_seen == NULL ||
             state->seen_at[player - world->players] < state->seen_at[least_seen - world->players]))
            least_seen = player;
    if (least_seen == NULL)
        return;
    damage_remove_body(world, least_seen);
    world_spawn(world, least_seen, world->flags[team].place);
    flags_give(world, team, least_seen);
}

void tape_state_finish(struct tape_state *state)
{
    struct world *const world = state->server->world;

    items_tick(world);
    FOR_EACH_PLAYER (player, world) {
        const bool is_lost = world->time - state->seen_at[player - world->players] > SIGHTING_LASTS;

        player->spawn_at = 0;
        if (!player_is_alive(player))
            continue;
        if (player->kind == PLAYER_BUILT_IN && is_lost && player->team != NO_TEAM &&
            world->flags[1 - player->team].holder == player)
            player->body.place = world->flags[1 - player->team].place;
        else if (player->kind == PLAYER_BUILT_IN && is_lost)
            player->body.place = world_choose_start(world, player);
        movement_place(world, player, player->body.place);
    }
    for (int team = 0; team < TEAM_COUNT; team++) {
        const struct player *const holder = world->flags[team].holder;

        /* A damaged tape can leave a flag with its own team. */
        if (holder != NULL && holder->team == team)
            flags_send_home(world, team);
        if (state->is_held_unseen[team])
            find_holder(state, team);
    }
}

#include "lib/world/server/happenings.h"

#include "lib/world/rules/damage.h"
#include "lib/world/rules/items.h"
#include "lib/world/rules/sight.h"
#include "lib/world/rules/world.h"
#include "lib/world/server/batches.h"
#include "lib/world/server/handlers.h"
#include "lib/world/server/news.h"
#include "lib/world/server/server.h"

/* The larger gets through any health and armour. */
enum { SLIGHT_DAMAGE = 7, DEADLY_DAMAGE = 500 };

enum wanted_player { ENEMY_IN_VIEW, ENEMY_OUT_OF_VIEW, BUILT_IN_ENEMY_IN_VIEW, TEAM_MATE };

static bool is_wanted(const struct world *world, const struct player *bot,
                      const struct player *other, enum wanted_player wanted)
{
    if (other == bot || !player_is_alive(other) ||
        players_are_enemies(bot, other) == (wanted == TEAM_MATE))
        return false;
    const bool is_seen = sight_sees_player(world, bot, other->body.place);
    if (wanted == ENEMY_OUT_OF_VIEW)
        return !is_seen && !sight_is_in_cone(bot, other->body.place);
    return wanted == TEAM_MATE ||
           (is_seen && (wanted == ENEMY_IN_VIEW || other->kind == PLAYER_BUILT_IN));
}

static struct player *nearest_player(struct world *world, const struct player *bot,
                                     enum wanted_player wanted)
{
    struct player *nearest = NULL;

    FOR_EACH_PLAYER (other, world)
        if (is_wanted(world, bot, other, wanted) &&
            (nearest == NULL || vector_distance(bot->body.place, other->body.place) <
                                    vector_distance(bot->body.place, nearest->body.place)))
            nearest = other;
    return nearest;
}

/* With a grenade, which everyone has. False if either of the two is missing. */
static bool strike(struct world *world, struct player *attacker, struct player *victim,
                   double damage)
{
    const struct damage_type *const type =
        weapons[ASSAULT_RIFLE].modes[TRIGGER_SECONDARY].shot->damage_type;

    if (attacker == NULL || victim == NULL)
        return false;
    damage_deal(world, victim, (struct blow){attacker, type, .damage = damage});
    return true;
}

static bool let_fall(struct world *world, struct player *victim, double damage)
{
    if (victim == NULL)
        return false;
    victim->body.last_hit_by = NULL;
    damage_deal(world, victim, (struct blow){.type = &falling_damage, .damage = damage});
    return true;
}

/* As far ahead as the bot could run, up to a few steps. */
static struct vector place_ahead(const struct world *world, const struct player *bot)
{
    for (int distance = 400; distance > 0; distance -= 100) {
        const struct vector place =
            vector_advance(bot->body.place, vector_from_angles(bot->body.yaw, 0), distance);

        if (floor_is_walkable(&world->map->floor, bot->body.place, place))
            return place;
    }
    return bot->body.place;
}

static bool hurt_or_kill(struct world *world, struct player *bot, enum happening happening)
{
    struct player *const enemy = nearest_player(world, bot, ENEMY_IN_VIEW);
    struct player *const unseen = nearest_player(world, bot, ENEMY_OUT_OF_VIEW);

    switch (happening) {
    case HAPPEN_HURT_BY_ENEMY:
        return strike(world, enemy, bot, SLIGHT_DAMAGE);
    case HAPPEN_HURT_FROM_BEHIND:
        return strike(world, unseen, bot, SLIGHT_DAMAGE);
    case HAPPEN_HURT_BY_CORPSE:
        return enemy != NULL && sight_is_in_cone(bot, enemy->body.place) &&
               strike(world, enemy, enemy, DEADLY_DAMAGE) &&
               strike(world, enemy, bot, SLIGHT_DAMAGE);
    case HAPPEN_HURT_BY_TEAM_MATE:
        return strike(world, nearest_player(world, bot, TEAM_MATE), bot, SLIGHT_DAMAGE);
    case HAPPEN_HURT_BY_ITSELF:
        return strike(world, bot, bot, SLIGHT_DAMAGE);
    case HAPPEN_HURT_BY_NOBODY:
        return let_fall(world, bot, SLIGHT_DAMAGE);
    case HAPPEN_KILLED_BY_ENEMY:
        return strike(world, enemy ? enemy : unseen, bot, DEADLY_DAMAGE);
    case HAPPEN_KILLED_BY_ITSELF:
        return strike(world, bot, bot, DEADLY_DAMAGE);
    case HAPPEN_KILLED_BY_NOBODY:
        return let_fall(world, bot, DEADLY_DAMAGE);
    case HAPPEN_ENEMY_KILLED_BY_BOT:
        return strike(world, bot, enemy, DEADLY_DAMAGE);
    case HAPPEN_ENEMY_KILLED_BY_ITSELF:
        return strike(world, enemy, enemy, DEADLY_DAMAGE);
    case HAPPEN_ENEMY_KILLED_BY_NOBODY:
        return let_fall(world, enemy, DEADLY_DAMAGE);
    default:
        return let_fall(world, unseen, DEADLY_DAMAGE);
    }
}

static bool remove_player(struct world *world, struct player *player)
{
    if (player != NULL)
        world_leave(world, player);
    return player != NULL;
}

static bool change_players(struct game_server *server, struct player *bot, enum happening happening,
                           struct span text)
{
    struct world *const world = server->world;
    struct player *other = nearest_player(world, bot, ENEMY_IN_VIEW);

    switch (happening) {
    case HAPPEN_ENEMY_LEAVES:
        return remove_player(world, nearest_player(world, bot, BUILT_IN_ENEMY_IN_VIEW));
    case HAPPEN_ENEMY_RENAMED:
        if (other != NULL)
            span_copy(text, other->name, sizeof other->name);
        return other != NULL;
    case HAPPEN_ENEMY_CHATS:
        if (other != NULL)
            news_chat(server, (struct chat){other, text, .is_global = true});
        return other != NULL;
    case HAPPEN_STRANGER_JOINS:
        other = settings_add_player(server, PLAYER_BUILT_IN, text, 1 - bot->team);
        if (other != NULL)
            world_spawn(world, other, place_ahead(world, bot));
        return other != NULL;
    case HAPPEN_SPECTATOR_JOINS:
        return settings_add_player(server, PLAYER_SPECTATOR, text, NO_TEAM) != NULL;
    default:
        FOR_EACH_PLAYER (player, world)
            if (player->kind == PLAYER_SPECTATOR)
                return remove_player(world, player);
        return false;
    }
}

static bool take_item(struct world *world, const struct player *bot)
{
    struct placed_item *nearest = NULL;

    for (size_t i = 0; i < world->items.count; i++) {
        struct placed_item *const item = &world->items.items[i];

        if (item_is_there(world, item) && sight_sees_thing(world, bot, item->place) &&
            !items_stays(world, item) &&
            (nearest == NULL || vector_distance(bot->body.place, item->place) <
                                    vector_distance(bot->body.place, nearest->place)))
            nearest = item;
    }
    if (nearest != NULL)
        nearest->back_at = world->time + items_respawn_time(nearest);
    return nearest != NULL;
}

static bool change_items(struct world *world, struct player *bot, enum happening happening)
{
    struct inventory *const inventory = &bot->body.inventory;

    if (happening == HAPPEN_ITEM_TAKEN)
        return take_item(world, bot);
    if (happening == HAPPEN_WEAPON_DROPPED)
        return items_drop_weapon(world, bot, place_ahead(world, bot));
    if (weapons[inventory->in_hand].tier == TIER_TOOL)
        return false;
    memset(inventory->ammo[inventory->in_hand], 0, sizeof inventory->ammo[0]);
    return true;
}

static bool change_match(struct game_server *server, enum happening happening, struct span text)
{
    if (happening == HAPPEN_PAUSE || happening == HAPPEN_RESUME) {
        if ((server->is_paused || server->are_bots_paused) == (happening == HAPPEN_PAUSE))
            return false;
        news_set_pause(server, happening == HAPPEN_PAUSE, false);
    } else if (happening == HAPPEN_RESTART) {
        news_restart(server);
    } else {
        news_change_map(server, text);
        game_server_end(server);
    }
    return true;
}

bool game_connection_is_up_to_date(const struct game_connection *bot)
{
    return bot->settings.has_no_batches ||
           bot->updates_to_batch == batches_updates_per_batch(&bot->settings) - 1;
}

bool game_server_make_happen(struct game_server *server, struct game_connection *bot,
                             enum happening happening, struct span text)
{
    struct player *const player = bot->player;
    bool has_happened = false;

    if (happening == HAPPEN_NOTHING || player == NULL || server->world->has_ended)
        return false;
    if (happening >= HAPPEN_PAUSE)
        has_happened = change_match(server, happening, text);
    else if (!player_is_alive(player) || server->is_paused || server->are_bots_paused)
        return false;
    else if (happening >= HAPPEN_ITEM_TAKEN)
        has_happened = change_items(server->world, player, happening);
    else if (happening >= HAPPEN_ENEMY_LEAVES)
        has_happened = change_players(server, player, happening, text);
    else
        has_happened = hurt_or_kill(server->world, player, happening);
    news_tell_events(server);
    return has_happened;
}

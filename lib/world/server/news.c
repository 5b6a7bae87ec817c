#include "lib/world/server/news.h"

#include "lib/world/rules/inventory.h"
#include "lib/world/rules/score.h"
#include "lib/world/rules/sight.h"
#include "lib/world/rules/world.h"
#include "lib/world/server/handshake.h"
#include "lib/world/server/spelling.h"

static void send_fin(struct game_connection *connection)
{
    if (!connection->has_had_fin)
        line_whole(&connection->output, "FIN");
    connection->has_had_fin = true;
}

void news_finish(struct game_connection *connection)
{
    if (connection->stage != STAGE_CLOSED)
        send_fin(connection);
    connection->stage = STAGE_CLOSED;
}

struct game_connection *news_connection_of(const struct game_server *server,
                                           const struct player *player)
{
    FOR_EACH_CONNECTION (connection, server)
        if (connection->player == player && connection->stage == STAGE_RUNNING)
            return connection;
    return NULL;
}

static void write_damage_type(struct buffer *out, const struct damage_type *type,
                              enum message_type message)
{
    line_text(out, "DamageType", type->class_name);
    if (message == GB_DIE || message == GB_KIL)
        line_text(out, "DeathString", type->death_text);
    if (message == GB_HIT)
        line_text(out, "WeaponName", "");
    line_flag(out, "Flaming", type->is_flaming);
    if (message != GB_HIT)
        line_flag(out, "CausedByWorld", type->is_from_world);
    line_flag(out, "DirectDamage", type->is_from_weapon);
    line_flag(out, "BulletHit", type->is_bullet);
    line_fixed(out, "{VehicleHit False}");
}

/* The attacker is named only if it is in view, and as a corpse if it is dead. */
static void write_damage(const struct game_server *server, const struct event *event,
                         struct buffer *out)
{
    line_start(out, "DAM");
    line_integer(out, "Damage", event->damage);
    write_damage_type(out, event->damage_type, GB_DAM);
    if (event->attacker != NULL && sight_is_in_cone(event->player, event->attacker->body.place)) {
        if (event->is_attacker_alive)
            line_text(out, "Instigator", event->attacker->id);
        else
            spell_actor(out, "Instigator", server, "GBxPawn");
    }
    line_end(out);
}

/* A dead attacker is not told, and nobody is told of the blow that kills a built-in player. */
static void write_hit(const struct event *event, struct buffer *out)
{
    if (!event->is_attacker_alive || (event->is_fatal && event->player->kind != PLAYER_BOT))
        return;
    line_start(out, "HIT");
    line_text(out, "Id", event->player->id);
    line_integer(out, "Damage", event->damage);
    write_damage_type(out, event->damage_type, GB_HIT);
    line_end(out);
}

/* Everyone hears of a death, but only those who see it learn how it came. */
static void write_death(const struct game_server *server, const struct event *event,
                        const struct player *listener, struct buffer *out)
{
    const bool is_own = listener == event->player;

    line_start(out, is_own ? "DIE" : "KIL");
    if (!is_own) {
        line_text(out, "Id", event->player->id);
        spell_actor(out, "KilledPawn", server, "GBxPawn");
    }
    line_text(out, "Killer", event->attacker ? event->attacker->id : NULL);
    if (is_own || sight_sees_player(server->world, listener, event->place))
        write_damage_type(out, event->damage_type, GB_DIE);
    line_end(out);
}

static void write_pickup(const struct game_server *server, const struct placed_item *item,
                         struct game_connection *bot)
{
    struct buffer *const out = &bot->output;
    const bool is_weapon = item->category == CATEGORY_WEAPON;

    line_start(out, "IPK");
    spell_item_id(out, server, item);
    line_text(out, "InventoryId", is_weapon ? bot->weapon_ids[item->weapon] : NULL);
    spell_item(out, item);
    if (is_weapon)
        line_integer(out, "AmountSec", item->amounts[1]);
    line_end(out);
}

/* What only the player that it happened to is told. */
static void tell_own_event(const struct game_server *server, const struct event *event,
                           struct game_connection *bot)
{
    const struct inventory *const inventory = &bot->player->body.inventory;
    struct buffer *const out = &bot->output;

    switch (event->type) {
    case EVENT_SPAWNED:
        line_start(out, "SPW");
        bot->updates_to_batch = 0;
        break;
    case EVENT_GOT_WEAPON:
        line_start(out, "AIN");
        line_text(out, "Id", bot->weapon_ids[event->weapon]);
        line_text(out, "Type", weapons[event->weapon].class_name);
        line_text(out, "PickupType", weapons[event->weapon].pickup_class);
        break;
    case EVENT_DREW_WEAPON:
        line_start(out, "CWP");
        line_text(out, "Id", bot->weapon_ids[event->weapon]);
        line_integer(out, "PrimaryAmmo", inventory_ammo(inventory, event->weapon, TRIGGER_PRIMARY));
        line_integer(out, "SecondaryAmmo",
                     inventory_ammo(inventory, event->weapon, TRIGGER_SECONDARY));
        line_text(out, "Type", weapons[event->weapon].class_name);
        break;
    case EVENT_HIT_WALL:
        line_start(out, "WAL");
        spell_actor(out, "Id", server, "LevelInfo0");
        line_vector(out, "Normal", event->normal);
        line_vector(out, "Location", event->place);
        break;
    case EVENT_MET_LEDGE:
        line_start(out, "FAL");
        line_flag(out, "Fell", !bot->player->orders.is_walking);
        line_vector(out, "Location", event->place);
        break;
    case EVENT_LANDED:
        line_start(out, "LAND");
        line_vector(out, "HitNormal", event->normal);
        break;
    case EVENT_PICKED_UP:
        write_pickup(server, &event->item, bot);
        return;
    default:
        return;
    }
    line_end(out);
}

static void tell_event(const struct game_server *server, const struct event *event,
                       struct game_connection *connection)
{
    const struct player *const listener = connection->player;
    struct buffer *const out = &connection->output;

    if (event->type == EVENT_JOINED || event->type == EVENT_LEFT) {
        line_start(out, event->type == EVENT_JOINED ? "JOIN" : "LEFT");
        line_text(out, "Id", event->player->id);
        line_text(out, "Name", event->player->name);
        line_end(out);
    } else if (listener == NULL) {
        return;
    } else if (event->type == EVENT_MATCH_ENDED) {
        send_fin(connection);
    } else if (event->type == EVENT_DIED) {
        write_death(server, event, listener, out);
    } else if (event->type == EVENT_HURT) {
        if (listener == event->player)
            write_damage(server, event, out);
        if (listener == event->attacker)
            write_hit(event, out);
    } else if (listener == event->player) {
        tell_own_event(server, event, connection);
    }
}

void news_tell_events(struct game_server *server)
{
    struct world *const world = server->world;

    for (size_t i = 0; i < world->events.count; i++) {
        FOR_EACH_CONNECTION (connection, server)
            if (connection->stage == STAGE_RUNNING)
                tell_event(server, &world->events.items[i], connection);
    }
    world->events.count = 0;
}

void news_tell_all(struct game_server *server, struct span lines)
{
    FOR_EACH_CONNECTION (connection, server)
        if (connection->stage == STAGE_RUNNING)
            buffer_append(&connection->output, lines);
}

void news_tell_control(struct game_server *server, struct span lines)
{
    FOR_EACH_CONNECTION (connection, server)
        if (connection->stage == STAGE_RUNNING && connection->kind == CONNECTION_CONTROL)
            buffer_append(&connection->output, lines);
}

void news_set_pause(struct game_server *server, bool is_paused, bool are_bots_paused)
{
    const bool was_stopped = server->is_paused || server->are_bots_paused;
    struct buffer lines = {0};

    server->is_paused = is_paused;
    server->are_bots_paused = are_bots_paused;
    if (was_stopped == (is_paused || are_bots_paused))
        return;
    line_whole(&lines, was_stopped ? "RESUMED" : "PAUSED");
    handshake_write_game(server, &lines);
    news_tell_all(server, buffer_span(&lines));
    buffer_free(&lines);
}

void news_restart(struct game_server *server)
{
    news_tell_all(server, SPAN("GAMERESTART {Started True}\r\n"));
    world_restart(server->world);
    news_tell_events(server);
    news_tell_all(server, SPAN("GAMERESTART {Finished True}\r\n"));
}

void news_change_map(struct game_server *server, struct span map)
{
    FOR_EACH_CONNECTION (connection, server) {
        if (connection->stage == STAGE_RUNNING) {
            line_start(&connection->output, "MAPCHANGE");
            line_span(&connection->output, "MapName", map);
            line_end(&connection->output);
        }
        news_finish(connection);
    }
    score_end_match(server->world);
}

static bool hears(const struct player *listener, const struct chat *chat)
{
    if (chat->listener.size > 0)
        return span_equal(chat->listener, span_of(listener->id));
    return listener != chat->speaker &&
           (chat->is_global || (listener->team != NO_TEAM && listener->team == chat->team));
}

void news_chat(struct game_server *server, struct chat chat)
{
    FOR_EACH_CONNECTION (bot, server) {
        struct buffer *const out = &bot->output;

        if (bot->stage != STAGE_RUNNING || bot->player == NULL || !hears(bot->player, &chat))
            continue;
        line_start(out, chat.is_global && chat.listener.size == 0 ? "VMS" : "VMT");
        if (chat.speaker != NULL) {
            line_text(out, "Id", chat.speaker->id);
            line_text(out, "Name", chat.speaker->name);
        } else {
            spell_actor(out, "Id", server, "ControlConnection");
            spell_actor(out, "Name", server, "ControlConnection");
        }
        line_flag(out, "ControlServer", chat.speaker == NULL);
        line_open_attribute(out, "Text");
        buffer_append(out, chat.listener.size > 0 ? SPAN("Private:") : SPAN(""));
        for (size_t i = 0; i < chat.text.size; i++)
            buffer_push(out, (char)(chat.text.data[i] == '{' || chat.text.data[i] == '}'
                                        ? '_'
                                        : chat.text.data[i]));
        line_close_attribute(out);
        line_end(out);
    }
}

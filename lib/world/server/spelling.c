#include "lib/world/server/spelling.h"

#include "lib/world/rules/shots.h"

static void open_actor(struct buffer *out, const char *attribute, const struct game_server *server,
                       const char *name)
{
    line_open_attribute(out, attribute);
    buffer_append(out, span_of(server_map_name(server)));
    buffer_push(out, '.');
    buffer_append(out, span_of(name));
}

void spell_actor(struct buffer *out, const char *attribute, const struct game_server *server,
                 const char *name)
{
    open_actor(out, attribute, server, name);
    line_close_attribute(out);
}

void spell_numbered_id(struct buffer *out, const struct game_server *server, const char *class_name,
                       const char *infix, int64_t serial)
{
    open_actor(out, "Id", server, class_short_name(class_name));
    buffer_append(out, span_of(infix));
    line_append_integer(out, serial);
    line_close_attribute(out);
}

void spell_item_id(struct buffer *out, const struct game_server *server,
                   const struct placed_item *item)
{
    if (item->id != NULL)
        line_text(out, "Id", item->id);
    else
        spell_numbered_id(out, server, item->class_name, item->is_dropped ? "id" : "",
                          item->serial);
}

void spell_item(struct buffer *out, const struct placed_item *item)
{
    /* A box of assault ammo tells only of its grenades. */
    const bool tells_second = item->category == CATEGORY_AMMO && item->amounts[1] > 0;

    line_vector(out, "Location", item->place);
    line_integer(out, "Amount", item->amounts[tells_second]);
    line_flag(out, "Dropped", item->is_dropped);
    line_text(out, "Type", item->class_name);
}

/* The game keeps the pitch in one byte. */
struct rotation spell_rotation(const struct body *body)
{
    const unsigned pitch = (unsigned)(int)body->pitch % FULL_TURN;
    const unsigned yaw = (unsigned)(int)(body->yaw + copysign(0.5, body->yaw)) % FULL_TURN;

    return (struct rotation){(int)(pitch / 256 * 257), (int)yaw, 0};
}

void spell_pose(struct buffer *out, const struct body *body)
{
    line_vector(out, "Location", body->place);
    line_rotation(out, "Rotation", spell_rotation(body));
    line_vector(out, "Velocity", body->velocity);
}

void spell_player(struct buffer *out, const struct player *player)
{
    line_start(out, "PLR");
    line_text(out, "Id", player->id);
    line_flag(out, "Spectator", player->kind == PLAYER_SPECTATOR);
    line_text(out, "Name", player->name);
    line_integer(out, "Team", player->team);
}

void spell_trace(struct buffer *out, const struct game_server *server, const struct player *tracer,
                 struct vector from, struct vector to, enum trace_kind kind)
{
    const struct ray ray = {from, vector_direction(from, to), vector_distance(from, to), tracer,
                            false};
    const struct impact impact =
        kind == TRACE_ACTORS ? shots_trace(server->world, ray)
                             : (struct impact){.end = air_cast(&server->world->map->air, from,
                                                               ray.direction, ray.length)};
    const bool has_hit = impact.end.distance < ray.length;
    const bool tells_more = has_hit && kind != TRACE_FAST && kind != TRACE_RESULT_ONLY;

    line_vector(out, "From", from);
    line_vector(out, "To", to);
    line_flag(out, "Result", has_hit);
    if (kind == TRACE_RESULT_ONLY)
        return;
    if (!tells_more)
        line_text(out, "HitId", NULL);
    else if (impact.player != NULL || impact.box != NULL)
        line_text(out, "HitId", impact.player ? impact.player->id : impact.box->id);
    else
        spell_actor(out, "HitId", server, "LevelInfo0");
    line_vector(out, "HitLocation",
                tells_more ? vector_advance(from, ray.direction, impact.end.distance)
                           : (struct vector){0});
    line_vector(out, "HitNormal", tells_more ? impact.end.normal : (struct vector){0});
}

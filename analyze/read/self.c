/* Reads about the connection's own player: where it is, where it is sent, and what it carries. */
#include "analyze/read/handlers.h"

#include "analyze/read/people.h"

/* The weapons of a spawn come with it, or at the latest within this long. */
static const int64_t SPAWN_WEAPONS_US = SECOND / 2;

/* The most health that the small packs give, and that the vials and the big one do. */
enum { HEALTH_FULL = 100, HEALTH_MOST = 199 };

bool read_spawn(struct fact_reader *reader)
{
    reader->is_alive = reader->is_shooting = false;
    reader->spawn_us = reader->time_us;
    reader->batches_alive = 0;
    reader->health = NAN;
    return read_stop(reader);
}

static void add_sample(struct fact_reader *reader, struct vector place)
{
    const struct sample sample = {
        .at = reader_now(reader),
        .place = place,
        .is_shooting_or_paused = reader->is_shooting || reader->is_paused,
        .is_in_backlog = reader->is_in_backlog,
        .begins_life = !reader->is_alive && reader->facts->samples.count > 0,
        .follows_gap = reader->has_gap || reader->facts->samples.count == 0,
    };

    ARRAY_PUSH(&reader->facts->samples, sample);
    reader->is_alive = true;
    reader->has_gap = false;
}

static void hold_weapon(struct fact_reader *reader, enum attribute_name name)
{
    const struct game_class *const type = reader_class(reader, name);

    if (type == NULL || type->weapon == reader->weapon)
        return;
    reader->weapon = type->weapon;
    ARRAY_PUSH(&reader->facts->weapons, (struct weapon_change){reader_now(reader), type->weapon});
    if (span_contains_nocase(typed_text(reader->typed, name), SPAN("UTWeap_")))
        reader->facts->dialect_hints |= HINT_UT3_CLASSES;
}

static const char *id_without_self_prefix(struct fact_reader *reader)
{
    const struct span id = typed_text(reader->typed, ATTR_Id);
    const struct span prefix = SPAN("SELF_");

    return names_id(reader->names, span_equal_nocase(span_head(id, prefix.size), prefix)
                                       ? span_skip(id, prefix.size)
                                       : id);
}

bool read_self(struct fact_reader *reader)
{
    const char *const bot_id = reader_id(reader, ATTR_BotId);
    struct known_player *const who =
        people_set_self(reader, bot_id != NULL ? bot_id : id_without_self_prefix(reader));
    const struct vector place = reader_place(reader, ATTR_Location);

    if (who == NULL)
        return false;
    if (bot_id == NULL)
        reader->facts->dialect_hints |= HINT_NO_BOT_ID;
    people_describe(reader, who);
    reader->health = typed_integer(reader->typed, ATTR_Health);
    reader->is_driving = typed_is_true(reader->typed, ATTR_Vehicle);
    hold_weapon(reader, ATTR_Weapon);

    /* An observer of a dead player is told where the camera is. */
    const bool is_camera = reader->facts->kind == CONNECTION_OBSERVER && !reader->is_alive &&
                           reader->facts->deaths.count > 0 && isnan(reader->health);
    if (vector_is_known(place) && !is_camera)
        add_sample(reader, place);
    return vector_is_known(place);
}

/* Every fifth UPD comes with a batch, and repeats its SLF. */
static bool repeats_last_sample(const struct fact_reader *reader, struct vector place)
{
    const struct connection_facts *const facts = reader->facts;

    if (facts->samples.count == 0 || !reader->is_alive)
        return false;
    const struct sample *const last = &ARRAY_LAST(&facts->samples);
    return reader->time_us - last->at.tape_us < 5 * MILLISECOND &&
           last->at.ticks == facts->ticks.count && vector_distance(last->place, place) == 0;
}

bool read_location_update(struct fact_reader *reader)
{
    const struct vector place = reader_place(reader, ATTR_Loc);

    if (vector_is_known(place) && !repeats_last_sample(reader, place))
        add_sample(reader, place);
    return vector_is_known(place);
}

/* A USARSim robot is never told an id, so it is known by its connection. */
bool read_sensor(struct fact_reader *reader)
{
    const double time = typed_number(reader->typed, ATTR_Time);
    const struct vector place = reader_place(reader, ATTR_Location);

    reader->facts->dialect_hints |= HINT_SENSORS;
    if (reader->facts->self == NULL) {
        char *const id = xasprintf("Robot%lld", (long long)reader->facts->connection->id);

        people_set_self(reader, names_id(reader->names, span_of(id)));
        free(id);
    }
    if (!span_equal_nocase(typed_text(reader->typed, ATTR_Type), SPAN("GroundTruth")))
        return true;
    if (!isnan(time))
        reader_tick(reader, time);
    if (vector_is_known(place)) {
        add_sample(reader, place);
        ARRAY_LAST(&reader->facts->samples).at.game_time = time;
    }
    return vector_is_known(place);
}

bool read_weapon_change(struct fact_reader *reader)
{
    hold_weapon(reader, reader_either(reader, ATTR_Type, ATTR_Id));
    return true;
}

/* Keeps the health right between batches, for the overkill. */
static void heal(struct fact_reader *reader, double amount)
{
    const double limit = amount == supplies[HEALTH_PACK].amount ? HEALTH_FULL : HEALTH_MOST;

    if (reader->health < limit)
        reader->health = fmin(reader->health + amount, limit);
}

bool read_pickup(struct fact_reader *reader)
{
    struct pickup_report pickup = {
        .at = reader_now(reader),
        .item_id = reader_id(reader, ATTR_Id),
        .type = reader_class(reader, ATTR_Type),
        .place = reader_place(reader, ATTR_Location),
        .amount = typed_integer(reader->typed, ATTR_Amount),
    };

    if (pickup.item_id == NULL && pickup.type == NULL)
        return false;
    if (llabs(reader->time_us - reader->spawn_us) <= SPAWN_WEAPONS_US &&
        !typed_is_true(reader->typed, ATTR_Dropped))
        pickup.spawn = reader->batches_alive == 0 ? SPAWN_NOW : SPAWN_RECENT;
    if (level_category(reader->level, pickup.type) == CATEGORY_HEALTH && !isnan(pickup.amount))
        heal(reader, pickup.amount);
    ARRAY_PUSH(&reader->facts->pickups, pickup);
    return true;
}

/* The original Gamebots has no IPK and no SPW: what a dead bot gains is for its next life. */
bool read_inventory(struct fact_reader *reader)
{
    if (!(reader->facts->dialect_hints & HINT_NO_GREETING) || !reader->is_alive)
        return true;
    const struct pickup_report pickup = {
        .at = reader_now(reader),
        .item_id = reader_id(reader, ATTR_Id),
        .type = reader_class(reader, reader_either(reader, ATTR_Class, ATTR_Type)),
        .place = NOWHERE,
        .amount = NAN,
    };
    ARRAY_PUSH(&reader->facts->pickups, pickup);
    return true;
}

bool read_wall(struct fact_reader *reader)
{
    ARRAY_PUSH(&reader->facts->walls_and_falls, (struct wall_or_fall){reader_now(reader), false});
    return true;
}

/* The server also sends FAL when it has stopped a bot at the edge. */
bool read_fall(struct fact_reader *reader)
{
    if (!typed_has(reader->typed, ATTR_Fell) || typed_is_true(reader->typed, ATTR_Fell))
        ARRAY_PUSH(&reader->facts->walls_and_falls,
                   (struct wall_or_fall){reader_now(reader), true});
    return true;
}

static bool add_move(struct fact_reader *reader, struct move_command move)
{
    move.at = reader_now(reader);
    if (move.kind == MOVE_STOP || !reader->is_paused)
        ARRAY_PUSH(&reader->facts->moves, move);
    return true;
}

static struct vector place_of_point(const struct fact_reader *reader, const char *id)
{
    const struct level *const level = reader->level;
    const size_t point = lookup_find(&level->points_by_id, key_of(id));

    return point != NO_INDEX ? level->points.items[point].place : NOWHERE;
}

/* Whether GameBots2004 ignores this command. The older dialects have other ways to move. */
static bool does_nothing(const struct fact_reader *reader)
{
    const enum message_type type = reader->typed->shape->type;
    const struct shape_value *const place = shape_find(reader->typed->shape, ATTR_FirstLocation);

    if (!reader->has_greeting || (reader->facts->dialect_hints & HINT_NO_BOT_ID))
        return false;
    return reader->is_driving ? type != GB_DRIVETO
                              : type != GB_MOVE || place == NULL || place->text.size == 0;
}

bool read_move(struct fact_reader *reader)
{
    struct vector first = reader_commanded_place(reader, ATTR_FirstLocation);
    const struct vector second = reader_commanded_place(reader, ATTR_SecondLocation);

    if (does_nothing(reader))
        return true;
    if (!vector_is_known(first)) {

        first = typed_has(reader->typed, ATTR_Location)
                    ? reader_place(reader, ATTR_Location)
                    : place_of_point(reader, reader_id(reader, ATTR_Target));
    }
    return add_move(reader,
                    (struct move_command){.kind = MOVE_TO_PLACE,
                                          .first = first,
                                          .last = vector_is_known(second) ? second : first});
}

bool read_trigger(struct fact_reader *reader)
{
    reader->is_shooting = reader->typed->shape->type == GB_SHOOT;
    return true;
}

bool read_keep_moving(struct fact_reader *reader)
{
    return add_move(reader,
                    (struct move_command){.kind = MOVE_ONWARD, .first = NOWHERE, .last = NOWHERE});
}

bool read_stop(struct fact_reader *reader)
{
    return add_move(reader, (struct move_command){.kind = MOVE_STOP});
}

/* Reads what a batch shows of flags, balls, domination points and explosive ammo. */
#include "analyze/read/handlers.h"

#include "analyze/read/people.h"

/* No game has more objectives than this, so an objective's last report is among as many. */
enum { RECENT_REPORTS = 32 };

static bool is_same_report(const struct objective_report *a, const struct objective_report *b)
{
    return a->state == b->state && a->holder == b->holder && !islessgreater(a->team, b->team) &&
           vector_is_known(a->place) == vector_is_known(b->place);
}

/* Only changes are kept, and the place where a thing was last seen. */
static bool add_report(struct fact_reader *reader, struct objective_report report)
{
    struct connection_facts *const facts = reader->facts;
    const size_t count = facts->objectives.count;

    if (report.id == NULL || report.state == STATE_UNKNOWN)
        return report.id != NULL;
    for (size_t age = 1; age <= count && age <= RECENT_REPORTS; age++) {
        struct objective_report *const last = &facts->objectives.items[count - age];

        if (last->id != report.id)
            continue;
        if (!is_same_report(last, &report))
            break;
        last->place = report.place;
        return true;
    }
    report.at = reader_now(reader);
    ARRAY_PUSH(&facts->objectives, report);
    return true;
}

static enum objective_state state_named(struct span word)
{
    if (span_contains_nocase(word, SPAN("HomeDisabled")))
        return STATE_SCORED;
    if (span_contains_nocase(word, SPAN("Home")))
        return STATE_HOME;
    if (span_contains_nocase(word, SPAN("Held")))
        return STATE_HELD;
    return span_contains_nocase(word, SPAN("Dropped")) ? STATE_DROPPED : STATE_UNKNOWN;
}

static bool read_carried_thing(struct fact_reader *reader, enum objective_kind kind)
{
    return add_report(reader, (struct objective_report){
                                  .id = reader_id(reader, ATTR_Id),
                                  .kind = kind,
                                  .state = state_named(typed_text(reader->typed, ATTR_State)),
                                  .team = typed_integer(reader->typed, ATTR_Team),
                                  .holder = people_add_player(reader, ATTR_Holder),
                                  .place = reader_place(reader, ATTR_Location),
                              });
}

bool read_flag(struct fact_reader *reader)
{
    return read_carried_thing(reader, OBJECTIVE_FLAG);
}

bool read_ball(struct fact_reader *reader)
{
    return read_carried_thing(reader, OBJECTIVE_BALL);
}

static bool add_domination(struct fact_reader *reader, const char *id,
                           enum attribute_name controller, struct vector place)
{
    const double team = typed_integer(reader->typed, controller);

    return add_report(reader, (struct objective_report){
                                  .id = id,
                                  .kind = OBJECTIVE_POINT,
                                  .state = team < NO_TEAM ? STATE_HELD : STATE_HOME,
                                  .team = team < NO_TEAM ? team : NAN,
                                  .place = place,
                              });
}

bool read_domination_point(struct fact_reader *reader)
{
    return add_domination(reader, reader_id(reader, ATTR_Id), ATTR_Controller,
                          reader_place(reader, ATTR_Location));
}

/* A quarter of all lines are these, and in most games they tell nothing. */
bool read_nav_point_in_view(struct fact_reader *reader)
{
    const struct level *const level = reader->level;

    if (!level->has_domination && level->explosives.count == 0)
        return true;
    const char *const id = reader_id(reader, ATTR_Id);
    const size_t index = lookup_find(&level->points_by_id, key_of(id));
    const struct nav_point *const point = index != NO_INDEX ? &level->points.items[index] : NULL;

    if (typed_has(reader->typed, ATTR_DomPointController))
        return add_domination(reader, id, ATTR_DomPointController, point ? point->place : NOWHERE);
    if (point == NULL || point->item == NO_INDEX || !typed_has(reader->typed, ATTR_ItemSpawned))
        return true;
    const struct item *const item = &level->items.items[point->item];
    if (item->type->explosive != NULL)
        ARRAY_PUSH(&reader->facts->box_sightings,
                   (struct box_sighting){reader_now(reader), item->id,
                                         typed_is_true(reader->typed, ATTR_ItemSpawned)});
    return true;
}

static bool is_first_sight(struct fact_reader *reader)
{
    const size_t seen = reader->shots_seen.count;

    return lookup_add(&reader->shots_seen, names_hash(typed_text(reader->typed, ATTR_Id)), seen) ==
           seen;
}

bool read_projectile(struct fact_reader *reader)
{
    if (reader->level->explosives.count == 0 || !is_first_sight(reader))
        return true;
    const struct shot shot = {
        .at = reader_now(reader),
        .type = reader_class(reader, ATTR_Type),
        .place = reader_place(reader, ATTR_Location),
        .velocity = reader_place(reader, ATTR_Velocity),
        .shooter_place = reader_place(reader, ATTR_Origin),
    };
    if (shot.type != NULL)
        ARRAY_PUSH(&reader->facts->shots, shot);
    return true;
}

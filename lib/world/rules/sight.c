#include "lib/world/rules/sight.h"

enum { THING_RANGE = 5000, PLAYER_RANGE = 12000, ALWAYS_IN_CONE = 300 };

/* Of 42.5 and 107 degrees. */
static const double CONE_COSINE = 0.7373;
static const double PERIPHERY_COSINE = -0.3;

bool sight_reaches(const struct world *world, const struct player *viewer, struct vector place)
{
    return air_is_clear(&world->map->air, player_eye(viewer), place);
}

bool sight_reaches_player(const struct world *world, const struct player *viewer,
                          struct vector centre)
{
    return sight_reaches(world, viewer, centre) ||
           sight_reaches(world, viewer, vector_raise(centre, EYE_HEIGHT));
}

bool sight_is_in_cone(const struct player *viewer, struct vector place)
{
    const struct vector way = vector_from_to(player_eye(viewer), place);
    const double distance = vector_length(way);

    return distance < ALWAYS_IN_CONE ||
           vector_dot(way, viewer->body.facing) > CONE_COSINE * distance;
}

bool sight_sees_thing(const struct world *world, const struct player *viewer, struct vector place)
{
    return sight_is_in_cone(viewer, place) &&
           vector_distance(viewer->body.place, place) <= THING_RANGE &&
           sight_reaches(world, viewer, place);
}

bool sight_sees_player(const struct world *world, const struct player *viewer, struct vector centre)
{
    const struct vector way = vector_from_to(viewer->body.place, centre);
    const double distance = vector_length(way);

    return player_is_alive(viewer) && distance <= PLAYER_RANGE &&
           vector_dot(way, viewer->body.facing) >= PERIPHERY_COSINE * distance &&
           sight_reaches_player(world, viewer, centre);
}

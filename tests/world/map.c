/* What is made of a handshake and a navmesh, and what is refused. */
#include <unistd.h>

#include "tests/world/game.h"

/* The ground floor of the map as one rectangle, and a roof far above it. */
#define MESH                                                                                       \
    "v -2200 -1400 -41\nv 2200 -1400 -41\nv 2200 700 -41\nv -2200 700 -41\n"                       \
    "v 0 0 2000\nv 900 0 2000\nv 0 900 2000\np 0 1 2 3\np 4 5 6\n"

static const char *refusal(const char *lines, const char *mesh_text)
{
    struct navmesh mesh = {0};
    struct error error = {"none"};

    if (mesh_text == NULL || navmesh_parse(span_of(mesh_text), &mesh, &error))
        scenario_finish(scenario_of(lines), mesh_text ? &mesh : NULL, &error);
    navmesh_free(&mesh);
    return format("%s", error.text);
}

static bool has_floor(const struct map *map, struct vector place)
{
    const struct floor_query query = {place, STEP_HEIGHT, STEP_HEIGHT, NOWHERE, NULL};
    const struct footing footing = floor_find(&map->floor, &query);

    return footing.is_open && fabs(footing.height - place.z) < STEP_HEIGHT;
}

TEST(walls_and_the_floors_of_upper_storeys_hide_what_is_behind_them)
{
    const struct air *const air = &storeys_scenario(DEATHMATCH)->map->air;

    ck_assert(air_is_clear(air, (struct vector){-2000, 0, 0}, (struct vector){2000, 0, 0}));
    ck_assert(air_is_clear(air, (struct vector){0, 0, 538}, (struct vector){2000, 0, 0}));
    ck_assert(!air_is_clear(air, (struct vector){0, 0, 0}, (struct vector){0, 0, 500}));
    ck_assert(!air_is_clear(air, (struct vector){0, 0, 0}, (struct vector){0, -800, 0}));
}

TEST(a_navmesh_adds_the_floor_that_can_be_reached_however_it_was_saved)
{
    struct scenario *const scenario = scenario_of(storeys_handshake(DEATHMATCH));
    struct buffer saved = {0};
    struct navmesh mesh = {0};
    struct error error;

    buffer_append(&saved, SPAN("\xef\xbb\xbf"));
    for (struct span rest = SPAN(MESH), line; span_cut(&rest, '\n', &line);)
        buffer_printf(&saved, "%.*s \t\r\n\r\n", SPAN_ARGS(line));
    write_file("m.navmesh", keep(&saved));
    assert_ok(navmesh_load("m.navmesh", &mesh, &error) && scenario_finish(scenario, &mesh, &error),
              error);
    navmesh_free(&mesh);
    ck_assert(!has_floor(storeys_scenario(DEATHMATCH)->map, (struct vector){1800, -1000, 0}));
    ck_assert(has_floor(scenario->map, (struct vector){1800, -1000, 0}));
    ck_assert(!has_floor(scenario->map, (struct vector){100, 100, 2041}));
}

TEST_EACH(a_bad_navmesh_is_refused_with_the_cause, i, 7)
{
    static const char *const cases[][2] = {
        {"", "it has no polygons"},
        {"v 0 0 0\nv 1 2\n", "line 2: a vertex needs three numbers"},
        {"v 0 0 0\nv 1 1 1\np 0 1 2\n", "line 3: a polygon's corner is none of the 2 vertices"},
        {"v 0 0 0\np 0 0\n", "line 2: a polygon needs three corners"},
        {"<html>\n", "line 1: a navmesh's lines start with v or p"},
        {"v 0 0 9000\nv 99 0 9000\nv 0 99 9000\np 0 1 2\n", "so it is another map's"},
        {"v 0 0 0\nv 9e7 0 0\nv 0 99 0\np 0 1 2\n", "the navmesh: the map is 90000080 by"},
    };

    assert_contains(refusal(storeys_handshake(DEATHMATCH), cases[i][0]), cases[i][1]);
}

TEST(a_navmesh_file_beyond_the_limit_is_refused)
{
    struct navmesh mesh = {0};
    struct error error;

    write_file("big.navmesh", SPAN(MESH));
    ck_assert_int_eq(truncate("big.navmesh", NAVMESH_MOST_BYTES + 1), 0);
    ck_assert(!navmesh_load("big.navmesh", &mesh, &error));
    assert_contains(error.text, "big.navmesh: ");
    assert_contains(error.text, "16");
}

TEST(what_the_world_cannot_play_is_refused_by_name)
{
    const char *const map = storeys_handshake(DEATHMATCH);

    ck_assert_str_eq(refusal(map, NULL), "none");
    assert_contains(refusal(storeys_handshake("{Gametype BotBombingRun}"), NULL),
                    "the game type is BotBombingRun");
    assert_contains(refusal(storeys_handshake("{Gametype BotCTFGame}"), NULL),
                    "where the flags' bases are");
    assert_contains(refusal(format("%sAIN {Type UTWeap_Enforcer}\n", map), NULL), "dialect is ut3");
    assert_contains(refusal("NFO {Level A}\nSLF {Id B}\n", NULL), "dialect is original");
    assert_contains(refusal("NFO {Level A}\nSEN {Type GPS}\n", NULL), "dialect is usarsim");
    assert_contains(refusal("HELLO_BOT\nSHS\nNFO {Level A} " DEATHMATCH "\nEHS\n", NULL),
                    "no navigation graph");
}

/* Each point is linked to the next. */
static const char *zigzag(int points, int width)
{
    struct buffer lines = {0};

    buffer_printf(&lines, "HELLO_BOT\nSHS\nNFO {Level A} " DEATHMATCH "\n");
    for (int i = 0; i < points; i++)
        buffer_printf(&lines, "NAV {Id P%d} {Location %d,%d,0}\nINGP {Id P%d}\n", i, i % 2 * width,
                      i % 2 * width + i, i + 1);
    buffer_printf(&lines, "EHS\n");
    return keep(&lines).data;
}

TEST(a_map_beyond_the_limits_is_refused)
{
    assert_contains(refusal(zigzag(MAP_MOST_POINTS + 1, 10), NULL), "more than 10000 points");
    assert_contains(refusal(zigzag(2, 70000), NULL), "the limit is 65536 by 65536 by 16384");
    assert_contains(refusal(zigzag(2000, 60000), NULL), "times the area that is allowed");
}

TEST(the_map_comes_from_the_first_handshake_with_a_graph)
{
    struct scenario *const scenario =
        scenario_of("HELLO_CONTROL_SERVER\nSHS\nNFO {Level Storeys}\n");
    struct error error;

    for (struct span rest = span_of(storeys_handshake(DEATHMATCH)), line;
         span_cut(&rest, '\n', &line);) {
        scenario_note(scenario, 2, SIDE_SERVER, line);
        scenario_note(scenario, 1, SIDE_SERVER,
                      SPAN("INV {Id Other} {Type XPickups.HealthPack} {Location 0,0,0}"));
    }
    assert_ok(scenario_finish(scenario, NULL, &error), error);
    ck_assert_uint_eq(scenario->level->points.count, 21);
    ck_assert_uint_eq(scenario->level->items.count, 7);
}

TEST(mutators_and_items_that_are_not_modelled_are_named)
{
    const struct scenario *const scenario =
        storeys_scenario(DEATHMATCH "\nMUT {Name DMMutator}\nMUT {Name MutLowGrav}\nINV {Id I} "
                                    "{Type Mod.Jetpack} {Location 0,0,0}");

    ck_assert_uint_eq(scenario->not_modelled.count, 2);
    ck_assert_str_eq(scenario->not_modelled.items[0], "MutLowGrav");
    ck_assert_str_eq(scenario->not_modelled.items[1], "Mod.Jetpack");
}

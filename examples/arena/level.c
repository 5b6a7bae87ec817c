#include "examples/arena/level.h"

#include <assert.h>

#include "lib/protocol/line_writer.h"
#include "lib/util/embed.h"
#include "lib/world/rules/items.h"

EMBED(level_plan, "examples/arena/level.txt");

enum { COLUMNS = 49, ROWS = 31, TILE_SIZE = 128, FLOOR_HEIGHT = -84, BARRIER_HEIGHT = 40 };
enum { MOST_NODES = 128, LONGEST_LINK = 700, PASSAGE_STEP = 16 };

/* A link is left out if going by way of a third node is no longer than this, in proportion. */
static const double HARMLESS_DETOUR = 1.12;

struct node {
    char mark;
    char id[48];
    struct vector place;
};

struct nodes {
    struct node all[MOST_NODES];
    size_t count;
    enum passage passages[MOST_NODES][MOST_NODES];
};

/* A capital letter is a weapon, and the small one its ammo. NULL for a mark that is no item. */
static const char *item_class(char mark)
{
    static const enum weapon_kind weapon_marks[] = {
        ['M'] = MINIGUN,  ['S'] = SHOCK_RIFLE, ['L'] = LIGHTNING_GUN,
        ['K'] = LINK_GUN, ['F'] = FLAK_CANNON, ['R'] = ROCKET_LAUNCHER};
    static const enum supply_kind supply_marks[] = {
        ['H'] = HEALTH_PACK, ['v'] = HEALTH_VIAL, ['A'] = SMALL_SHIELD, ['n'] = ADRENALINE_PILL};

    if (strchr("HvAn", mark) != NULL)
        return supplies[supply_marks[(uint8_t)mark]].pickup_class;
    if (strchr("MSLKFRmslkfr", mark) == NULL)
        return NULL;
    const struct weapon *const weapon = &weapons[weapon_marks[(uint8_t)ascii_upper(mark)]];
    return mark == ascii_upper(mark) ? weapon->pickup_class : weapon->ammo[0].pickup_class;
}

static char tile(int column, int row)
{
    return level_plan[row * (COLUMNS + 1) + column];
}

/* The origin is in the middle of the level. */
static struct vector place_in_plan(double column, double row)
{
    return (struct vector){(column - COLUMNS / 2.0) * TILE_SIZE, (row - ROWS / 2.0) * TILE_SIZE,
                           FLOOR_HEIGHT};
}

static char tile_at(double x, double y)
{
    return tile((int)(x / TILE_SIZE + COLUMNS / 2.0), (int)(y / TILE_SIZE + ROWS / 2.0));
}

/* What it takes to go there in a straight line, keeping clear of walls and out of the lava. */
static enum passage passage_between(struct vector from, struct vector to)
{
    const double distance = flat_distance(from, to);
    enum passage passage = distance > 0 && distance <= LONGEST_LINK ? PASSAGE_WALK : PASSAGE_NONE;

    for (int gone = PASSAGE_STEP; passage != PASSAGE_NONE && gone < distance;
         gone += PASSAGE_STEP) {
        const struct vector place = vector_advance(from, flat_direction(from, to), gone);

        for (int corner = 0; corner < 4; corner++) {
            const char mark = tile_at(place.x + (corner & 1 ? BODY_RADIUS : -BODY_RADIUS),
                                      place.y + (corner & 2 ? BODY_RADIUS : -BODY_RADIUS));

            if (mark == '#' || mark == '~')
                return PASSAGE_NONE;
            if (mark == '=')
                passage = PASSAGE_JUMP;
        }
    }
    return passage;
}

static void add_floor(struct navmesh *mesh, int column, int row)
{
    const uint32_t first = (uint32_t)mesh->vertices.count;
    const double rise = (tile(column, row) == '=' ? BARRIER_HEIGHT : 0) - NAVMESH_CLEARANCE;

    for (int corner = 0; corner < 4; corner++)
        ARRAY_PUSH(&mesh->vertices,
                   vector_raise(place_in_plan(column + (corner & 1), row + (corner >> 1)), rise));
    for (uint32_t i = first; i < first + 2; i++)
        ARRAY_PUSH(&mesh->triangles,
                   (struct mesh_triangle){{i, i + 1, i + 2}, tile(column, row) == '~'});
}

static void add_node(struct nodes *nodes, int column, int row)
{
    assert(nodes->count < MOST_NODES);

    struct node *const node = &nodes->all[nodes->count];
    const char *const plain_kind = tile(column, row) == 'P' ? "PlayerStart" : "PathNode";

    node->mark = tile(column, row);
    node->place = place_in_plan(column + 0.5, row + 0.5);
    snprintf(node->id, sizeof node->id, "DM-Arena.%s%zu",
             item_class(node->mark) ? "InventorySpot" : plain_kind, nodes->count++);
}

static bool has_link(const struct nodes *nodes, size_t from, size_t to)
{
    const double direct = flat_distance(nodes->all[from].place, nodes->all[to].place);

    for (size_t via = 0; via < nodes->count; via++) {
        const double first = flat_distance(nodes->all[from].place, nodes->all[via].place);
        const double second = flat_distance(nodes->all[via].place, nodes->all[to].place);

        if (nodes->passages[from][via] != PASSAGE_NONE &&
            nodes->passages[via][to] != PASSAGE_NONE && first < direct && second < direct &&
            first + second < direct * HARMLESS_DETOUR)
            return false;
    }
    return true;
}

/* The attribute that has the item's id, and the one that has its class. */
static void write_item(struct buffer *out, const struct nodes *nodes, size_t index,
                       bool has_explosive_ammo, const char *id_attribute,
                       const char *class_attribute)
{
    const char *const stock = item_class(nodes->all[index].mark);
    const bool explodes = has_explosive_ammo && strstr(stock, "Ammo") != NULL;
    char *const type =
        explodes ? xasprintf("ExplosiveAmmo.Explosive%s", class_short_name(stock)) : xstrdup(stock);

    buffer_printf(out, " {%s DM-Arena.%s%zu}", id_attribute, class_short_name(type), index);
    line_text(out, class_attribute, type);
    free(type);
}

/* The scenario sorts these lines into the handshake's sections. */
static void write_node(struct buffer *out, const struct nodes *nodes, size_t index,
                       bool has_explosive_ammo)
{
    const struct node *const node = &nodes->all[index];

    if (item_class(node->mark) != NULL) {
        const struct game_class type = class_describe(item_class(node->mark));

        line_start(out, "INV");
        write_item(out, nodes, index, has_explosive_ammo, "Id", "Type");
        line_vector(out, "Location", node->place);
        line_integer(out, "Amount", items_describe(&type, node->place).amounts[0]);
        line_fixed(out, "{Dropped False} {Visible False}");
        line_text(out, "NavPointId", node->id);
        line_end(out);
    }
    line_start(out, "NAV");
    line_text(out, "Id", node->id);
    line_vector(out, "Location", node->place);
    line_fixed(out, node->mark == 'P' ? "{Visible False} {PlayerStart True} {TeamNumber 0}"
                                      : "{Visible False}");
    if (item_class(node->mark) != NULL) {
        line_fixed(out, "{InvSpot True} {ItemSpawned True}");
        write_item(out, nodes, index, has_explosive_ammo, "Item", "ItemClass");
    }
    line_end(out);
    line_whole(out, "SNGP");
    for (size_t to = 0; to < nodes->count; to++) {
        if (nodes->passages[index][to] == PASSAGE_NONE || !has_link(nodes, index, to))
            continue;
        line_start(out, "INGP");
        line_text(out, "Id", nodes->all[to].id);
        line_integer(out, "Flags",
                     LINK_WALK | (nodes->passages[index][to] == PASSAGE_JUMP ? LINK_JUMP : 0));
        line_fixed(out, "{CollisionR 72} {CollisionH 100}");
        line_end(out);
    }
    line_whole(out, "ENGP");
}

static void read_plan(struct nodes *nodes, struct navmesh *mesh)
{
    mesh->is_exact = true;
    for (int row = 0; row < ROWS; row++) {
        for (int column = 0; column < COLUMNS; column++) {
            if (tile(column, row) != '#')
                add_floor(mesh, column, row);
            if (strchr("#=~.", tile(column, row)) == NULL)
                add_node(nodes, column, row);
        }
    }
    for (size_t from = 0; from < nodes->count; from++)
        for (size_t to = 0; to < nodes->count; to++)
            nodes->passages[from][to] =
                passage_between(nodes->all[from].place, nodes->all[to].place);
}

void arena_level_describe(struct scenario *scenario, struct navmesh *mesh, bool has_explosive_ammo)
{
    struct nodes *const nodes = xcalloc(1, sizeof *nodes);
    struct buffer out = {0};

    read_plan(nodes, mesh);
    line_whole(&out, "SHS");
    line_whole(&out, "NFO {Gametype BotDeathMatch} {Level DM-Arena}");
    line_whole(&out, "MUT {Id DM-Arena.DMMutator} {Name DMMutator}");
    if (has_explosive_ammo)
        line_whole(&out, "MUT {Id DM-Arena.MutExplosiveAmmo} {Name MutExplosiveAmmo}");
    for (size_t i = 0; i < nodes->count; i++)
        write_node(&out, nodes, i, has_explosive_ammo);
    line_whole(&out, "EHS");
    for (struct span rest = buffer_span(&out), line; span_cut(&rest, '\n', &line);)
        scenario_note(scenario, 1, SIDE_SERVER, span_head(line, line.size - strlen("\r")));
    buffer_free(&out);
    free(nodes);
}

#include "analyze/match/floors.h"

#include "lib/world/map/map.h"

static uint64_t hash_level(const struct level *level)
{
    uint64_t hash = level->link_ends.count;

    for (size_t i = 0; i < level->points.count; i++) {
        const struct vector place = level->points.items[i].place;

        hash =
            hash * 31 + key_of_pair(llround(place.x), llround(place.y) ^ llround(place.z) * 4099);
    }
    return hash;
}

static void store_patch(struct fact_tables *tables, int64_t floor_id, const struct patch *patch)
{
    static const char *const kinds[] = {
        [PATCH_WALK] = "walk", [PATCH_CROSSING] = "jump", [PATCH_HURDLE] = "jump",
        [PATCH_LIFT] = "walk", [PATCH_MESH] = "mesh",     [PATCH_LAVA] = "lava",
    };
    const struct vector third = patch->corner_count > 2 ? patch->corners[2] : NOWHERE;

    ADD_ROW(tables, "floor_patches", INTEGER(floor_id), TEXT(kinds[patch->kind]),
            REAL(patch->margin), PLACE(patch->corners[0]), PLACE(patch->corners[1]), PLACE(third));
}

/* The world refuses the mesh of another map, so each is tried, and then none. */
static void store_floor(struct fact_tables *tables, const struct level *level, int64_t floor_id)
{
    struct map *map = NULL;
    struct error why_not;
    size_t tried = 0;

    for (; map == NULL && tried <= tables->mesh_count; tried++)
        map = map_new(level, tried < tables->mesh_count ? &tables->meshes[tried] : NULL, &why_not);
    if (map == NULL)
        return;
    ADD_ROW(tables, "floors", INTEGER(floor_id),
            REAL(tried <= tables->mesh_count ? (double)(tried - 1) : NAN));
    for (size_t i = 0; i < map->floor.patches.count; i++)
        store_patch(tables, floor_id, &map->floor.patches.items[i]);
    map_free(map);
}

void floors_store(struct fact_tables *tables, const struct level *level, int64_t graph_id)
{
    const int64_t floor_id =
        (int64_t)lookup_add(&tables->floors_by_level, hash_level(level), (size_t)graph_id);

    ADD_ROW(tables, "graph_floors", INTEGER(graph_id), INTEGER(floor_id));
    if (floor_id == graph_id)
        store_floor(tables, level, floor_id);
}

#include "analyze/match/floors.h"

#include "lib/world/map/map.h"

static uint64_t hash_level(const struct level *level)
{
    uint64_t hash = 0;

    for (size_t i = 0; i < level->link_ends.count; i++)
        hash = hash * 31 + 1 + (unsigned)level->link_ends.items[i].flags;

    for (size_t i = 0; i < level->points.count; i++) {
        const struct vector place = level->points.items[i].place;

        hash =
            hash * 31 + key_of_pair(llround(place.x), llround(place.y) ^ llround(place.z) * 4099);
    }
    return hash;
}

static void store_patch(struct fact_tables *tables, size_t number, const struct patch *patch)
{
    static const char *const kinds[] = {
        [PATCH_WALK] = "walk", [PATCH_CROSSING] = "jump", [PATCH_HURDLE] = "jump",
        [PATCH_LIFT] = "walk", [PATCH_MESH] = "mesh",     [PATCH_LAVA] = "lava",
    };
    const struct vector third = patch->corner_count > 2 ? patch->corners[2] : NOWHERE;

    ADD_ROW(tables, "floor_patches", INTEGER(number), TEXT(kinds[patch->kind]), REAL(patch->margin),
            PLACE(patch->corners[0]), PLACE(patch->corners[1]), PLACE(third));
}

/* The world refuses the mesh of another map, so each is tried, and then none. */
static void store_floor(struct floors *floors, const struct level *level, size_t number)
{
    struct map *map = NULL;
    struct error why_not;
    size_t tried = 0;

    for (; map == NULL && tried <= floors->mesh_count; tried++)
        map = map_new(level, tried < floors->mesh_count ? &floors->meshes[tried] : NULL, &why_not);
    if (map == NULL)
        return;
    ADD_ROW(&floors->tables, "floors", INTEGER(number),
            REAL(tried <= floors->mesh_count ? (double)(tried - 1) : NAN));
    for (size_t i = 0; i < map->floor.patches.count; i++)
        store_patch(&floors->tables, number, &map->floor.patches.items[i]);
    map_free(map);
}

size_t floors_find(struct floors *floors, const struct level *level)
{
    const uint64_t hash = hash_level(level);

    pthread_mutex_lock(&floors->lock);
    const size_t count = floors->by_level.count;
    const size_t number = lookup_add(&floors->by_level, hash, count);

    if (number == count)
        store_floor(floors, level, number);
    pthread_mutex_unlock(&floors->lock);
    return number;
}

void floors_free(struct floors *floors)
{
    lookup_free(&floors->by_level);
    tables_free(&floors->tables);
}

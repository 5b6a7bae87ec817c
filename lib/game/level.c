#include "lib/game/level.h"

enum { MOST_LINKS_FROM_A_POINT = 256 };

struct level *level_new(void)
{
    return xcalloc(1, sizeof(struct level));
}

size_t level_add_point(struct level *level, const char *id, struct vector place, bool is_teleporter)
{
    const size_t index = level->points.count;

    if (lookup_add(&level->points_by_id, key_of(id), index) < index)
        return NO_INDEX;
    ARRAY_PUSH(&level->points, (struct nav_point){id, place, is_teleporter, .item = NO_INDEX,
                                                  .first_link = level->link_ends.count});
    return index;
}

void level_add_link(struct level *level, struct link_end end)
{
    if (ARRAY_LAST(&level->points).link_count == MOST_LINKS_FROM_A_POINT)
        return;
    ARRAY_LAST(&level->points).link_count++;
    ARRAY_PUSH(&level->link_ends, end);
}

size_t level_find_point(const struct level *level, const char *id)
{
    return lookup_find(&level->points_by_id, key_of(id));
}

const struct mover *level_find_mover(const struct level *level, const char *id)
{
    for (size_t i = 0; i < level->movers.count; i++)
        if (level->movers.items[i].id == id)
            return &level->movers.items[i];
    return NULL;
}

enum category level_category(const struct level *level, const struct game_class *type)
{
    const size_t given = lookup_find(&level->categories, key_of(type));

    if (given != NO_INDEX)
        return (enum category)given;
    return type ? type->category : CATEGORY_OTHER;
}

void level_free(struct level *level)
{
    free(level->mutators.items);
    free(level->points.items);
    free(level->link_ends.items);
    free(level->items.items);
    free(level->movers.items);
    free(level->explosives.items);
    lookup_free(&level->points_by_id);
    lookup_free(&level->items_by_id);
    lookup_free(&level->categories);
    lookup_free(&level->ammo_per_shot[0]);
    lookup_free(&level->ammo_per_shot[1]);
    free(level);
}

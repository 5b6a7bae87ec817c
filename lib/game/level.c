#include "lib/game/level.h"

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
    free(level->explosives.items);
    lookup_free(&level->points_by_id);
    lookup_free(&level->items_by_id);
    lookup_free(&level->categories);
    free(level);
}

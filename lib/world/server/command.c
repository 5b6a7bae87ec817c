#include "lib/world/server/command.h"

#include "lib/world/rules/world.h"

void command_update_flag(struct span line, const char *name, bool *flag)
{
    if (command_has(line, name))
        *flag = command_flag(line, name);
}

size_t command_find_point(const struct level *level, struct span id)
{
    for (size_t i = 0; i < level->points.count; i++)
        if (span_equal(id, span_of(level->points.items[i].id)))
            return i;
    return NO_INDEX;
}

struct target command_find_actor(const struct command *command, struct span id)
{
    const struct level *const level = command->world->map->level;
    const struct player *const player = world_find_player(command->world, id);

    if (player != NULL)
        return player_is_alive(player) ? target_on(player) : (struct target){0};
    const size_t point = command_find_point(level, id);
    if (point != NO_INDEX)
        return target_at(level->points.items[point].place);
    for (size_t i = 0; i < level->items.count; i++)
        if (span_equal(id, span_of(level->items.items[i].id)))
            return target_at(level->items.items[i].place);
    return (struct target){0};
}

#include "lib/world/server/command.h"

#include "lib/util/parse.h"
#include "lib/world/rules/world.h"

/* Far outside any map. */
static const double LARGEST_NUMBER = 1e6;

/* Beyond this many names, the rest are counted together. */
enum { MOST_NOT_MODELLED = 32 };

/* As the engine does, it reads the number that the text begins with. */
double command_read_number(struct span value)
{
    double number = 0;

    value = span_head(span_trim(value), 64);
    while (value.size > 0 && !parse_number(value, &number))
        value.size--;
    return value.size > 0 ? clamp(number, -LARGEST_NUMBER, LARGEST_NUMBER) : 0;
}

bool command_read_flag(struct span value)
{
    return value_is_true(value) || command_read_number(value) != 0;
}

/* Any space makes spaces the separator, so "100,200,300 " is read as 100,0,0. */
struct vector command_read_vector(struct span value)
{
    const char separator = span_contains(value, SPAN(" ")) ? ' ' : ',';
    struct span x;
    struct span y;

    span_cut(&value, separator, &x);
    span_cut(&value, separator, &y);
    return (struct vector){command_read_number(x), command_read_number(y),
                           command_read_number(value)};
}

struct span command_text(struct span line, const char *name)
{
    return message_value(line, span_of(name));
}

bool command_has(struct span line, const char *name)
{
    return command_text(line, name).size > 0;
}

double command_number(struct span line, const char *name)
{
    return command_read_number(command_text(line, name));
}

bool command_flag(struct span line, const char *name)
{
    return command_read_flag(command_text(line, name));
}

struct vector command_vector(struct span line, const char *name)
{
    return command_read_vector(command_text(line, name));
}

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

void command_count_not_modelled(struct game_server *server, struct span name)
{
    struct not_modelled entry = {.count = 1};

    span_copy(name, entry.name, sizeof entry.name);
    for (size_t i = 0; i < server->not_modelled.count; i++) {
        if (i == MOST_NOT_MODELLED ||
            span_equal_nocase(span_of(server->not_modelled.items[i].name), span_of(entry.name))) {
            server->not_modelled.items[i].count++;
            return;
        }
    }
    if (server->not_modelled.count == MOST_NOT_MODELLED)
        span_copy(SPAN("others"), entry.name, sizeof entry.name);
    ARRAY_PUSH(&server->not_modelled, entry);
}

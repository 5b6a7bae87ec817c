#include "replay/source/path_finder.h"

#include "lib/protocol/message.h"

/* As the server's RouteCache has it. */
enum { LONGEST_PATH = 16, SAMPLES_FOR_A_SEARCH = 10000 };

struct path_finder {
    struct name_pool pool;
    struct names names;
    struct splitter lines;
    struct level *level;
    struct graph *graph; /* made at the first request */
    bool is_linking;     /* the last point was a new one */
    struct vector own_place;
    ARRAY(struct vector) places; /* of items and players */
    struct lookup places_by_id;
};

struct path_finder *path_finder_new(void)
{
    struct path_finder *const finder = xmalloc(sizeof *finder);

    *finder = (struct path_finder){.pool.lock = PTHREAD_MUTEX_INITIALIZER,
                                   .names.pool = &finder->pool,
                                   .level = xcalloc(1, sizeof(struct level)),
                                   .own_place = NOWHERE};
    return finder;
}

void path_finder_free(struct path_finder *finder)
{
    if (finder == NULL)
        return;
    if (finder->graph != NULL)
        graph_free(finder->graph);
    level_free(finder->level);
    splitter_free(&finder->lines);
    free(finder->places.items);
    lookup_free(&finder->places_by_id);
    names_free(&finder->names);
    name_pool_free(&finder->pool);
    free(finder);
}

static struct span value_of(struct span line, struct span name)
{
    struct span value = SPAN("");

    message_find(line, name, &value);
    return value;
}

static void note_line(struct path_finder *finder, struct span line)
{
    const enum message_type type = message_type(line);
    const char *const id = type == GB_NAV || type == GB_INGP || type == GB_INV || type == GB_PLR
                               ? names_id(&finder->names, value_of(line, SPAN("Id")))
                               : NULL;
    const struct vector place =
        place_from(value_of(line, type == GB_UPD ? SPAN("Loc") : SPAN("Location")));

    if (type == GB_INGP && id != NULL && finder->is_linking) {
        level_add_link(finder->level, (struct link_end){.id = id});
    } else if (type == GB_NAV) {
        finder->is_linking =
            id != NULL && vector_is_known(place) && finder->graph == NULL &&
            level_add_point(finder->level, id, place,
                            value_is_true(value_of(line, SPAN("Teleporter")))) != NO_INDEX;
    } else if ((type == GB_SLF || type == GB_UPD) && vector_is_known(place)) {
        finder->own_place = place;
    } else if (type != GB_INGP && id != NULL && vector_is_known(place)) {
        const size_t index = lookup_add(&finder->places_by_id, key_of(id), finder->places.count);

        if (index == finder->places.count)
            ARRAY_PUSH(&finder->places, place);
        finder->places.items[index] = place;
    }
}

void path_finder_note_sent(struct path_finder *finder, struct span bytes)
{
    for (struct span line; splitter_next(&finder->lines, &bytes, &line);)
        note_line(finder, line);
}

static struct vector goal_of(struct path_finder *finder, struct span request)
{
    const char *const target = names_id(&finder->names, value_of(request, SPAN("Target")));
    const size_t point = lookup_find(&finder->level->points_by_id, key_of(target));
    const size_t other = lookup_find(&finder->places_by_id, key_of(target));

    if (point != NO_INDEX)
        return finder->level->points.items[point].place;
    return other != NO_INDEX ? finder->places.items[other]
                             : place_from(value_of(request, SPAN("Location")));
}

static size_t nearest_point(const struct level *level, struct vector place)
{
    size_t nearest = 0;

    for (size_t i = 1; i < level->points.count; i++)
        if (vector_distance(level->points.items[i].place, place) <
            vector_distance(level->points.items[nearest].place, place))
            nearest = i;
    return nearest;
}

static void append_route(struct path_finder *finder, struct vector goal, struct buffer *reply)
{
    const size_t from = nearest_point(finder->level, finder->own_place);
    const size_t to = nearest_point(finder->level, goal);
    ARRAY(size_t) backwards = {0};

    graph_add_budget(finder->graph, SAMPLES_FOR_A_SEARCH);
    if (isnan(graph_shortest_route(finder->graph, from, to)))
        return;
    for (size_t point = to; point != from; point = finder->graph->previous[point])
        ARRAY_PUSH(&backwards, point);
    /* The server leaves out a point on which the bot stands. */
    if (from == to || graph_point_at(finder->graph, finder->own_place) != from)
        ARRAY_PUSH(&backwards, from);
    for (size_t i = 0; i < backwards.count && i < LONGEST_PATH; i++) {
        const struct nav_point *const point =
            &finder->level->points.items[backwards.items[backwards.count - 1 - i]];

        buffer_printf(reply, "IPTH {RouteId %s} {Location %.2f,%.2f,%.2f}\r\n", point->id,
                      point->place.x, point->place.y, point->place.z);
    }
    free(backwards.items);
}

bool path_finder_answer(struct path_finder *finder, struct span request, struct buffer *reply)
{
    if (finder->level->points.count == 0 || !vector_is_known(finder->own_place))
        return false;
    if (finder->graph == NULL)
        finder->graph = graph_make(finder->level);
    finder->is_linking = false;
    const struct vector goal = goal_of(finder, request);
    buffer_printf(reply, "SPTH {MessageId %.*s}\r\n", SPAN_ARGS(value_of(request, SPAN("Id"))));
    if (vector_is_known(goal))
        append_route(finder, goal, reply);
    buffer_append(reply, SPAN("EPTH\r\n"));
    return true;
}

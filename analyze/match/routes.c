#include "analyze/match/routes.h"

/* A link counts as walked even if the player brushed a few other points on the way. */
enum { POINTS_REMEMBERED = 4 };

struct visit {
    size_t point;
    double game_time;
    double walked; /* over the whole track, up to the point */
};

struct counter {
    struct lookup by_index;
    ARRAY(struct count) counts;
};

struct count {
    size_t index;
    int64_t visits;
};

struct walk {
    const struct match *match;
    const struct player *player;
    size_t recent[POINTS_REMEMBERED]; /* the latest first */
    size_t recent_count;
    struct visit first; /* of the present route; its point is NO_INDEX before there is one */
    struct visit last;
    struct counter points;
    struct counter links;
};

static void count_visit(struct counter *counter, size_t index)
{
    const size_t at = lookup_add(&counter->by_index, index, counter->counts.count);

    if (at == counter->counts.count)
        ARRAY_PUSH(&counter->counts, (struct count){index, 0});
    counter->counts.items[at].visits++;
}

static void store_counts(const struct walk *walk, struct counter *counter, const char *table,
                         int64_t first_id)
{
    for (size_t i = 0; i < counter->counts.count; i++)
        FACTS_ADD(walk->match->facts, table, INTEGER(walk->match->row_id),
                  INTEGER(walk->player->row_id),
                  INTEGER(first_id + (int64_t)counter->counts.items[i].index),
                  INTEGER(counter->counts.items[i].visits));
    lookup_free(&counter->by_index);
    free(counter->counts.items);
}

static void reach_point(struct walk *walk, size_t point)
{
    count_visit(&walk->points, point);
    for (size_t i = 0; i < walk->recent_count; i++) {
        const size_t link = graph_link_between(walk->match->nav.graph, walk->recent[i], point);

        if (link != NO_INDEX) {
            count_visit(&walk->links, link);
            break;
        }
    }
    memmove(&walk->recent[1], walk->recent, sizeof walk->recent - sizeof *walk->recent);
    walk->recent[0] = point;
    walk->recent_count += walk->recent_count < POINTS_REMEMBERED;
}

static void end_route(struct walk *walk)
{
    struct graph *const graph = walk->match->nav.graph;
    const struct visit *const first = &walk->first;
    const struct visit *const last = &walk->last;

    if (first->point != NO_INDEX && first->point != last->point && walk->player->own.count > 0) {
        const double shortest = graph_shortest_route(graph, first->point, last->point);

        FACTS_ADD(walk->match->facts, "routes", INTEGER(walk->match->row_id),
                  INTEGER(walk->player->row_id), REAL(first->game_time), REAL(last->game_time),
                  INTEGER(walk->match->nav.first_point_id + (int64_t)first->point),
                  INTEGER(walk->match->nav.first_point_id + (int64_t)last->point),
                  REAL(last->walked - first->walked), REAL(shortest));
    }
    walk->first.point = NO_INDEX;
}

/* Routes are measured from point to point, so the distance to each point is added in. */
static void pass_point(struct walk *walk, const struct sample *sample, size_t point, double walked)
{
    const struct vector there = walk->match->level->points.items[point].place;
    const double away = vector_distance(sample->place, there);

    if (walk->recent_count == 0 || walk->recent[0] != point)
        reach_point(walk, point);
    if (walk->first.point == NO_INDEX || walk->first.point == point)
        walk->first = (struct visit){point, sample->at.game_time, walked - away};
    walk->last = (struct visit){point, sample->at.game_time, walked + away};
}

void routes_store(const struct match *match, const struct player *player)
{
    struct walk walk = {.match = match, .player = player, .first.point = NO_INDEX};
    size_t pickups_passed = 0;
    double walked = 0;

    if (match->nav.graph == NULL)
        return;
    graph_add_budget(match->nav.graph, player->track.count);
    for (size_t i = 0; i < player->track.count; i++) {
        const struct sample *const sample = &player->track.items[i];
        const size_t point = graph_point_at(match->nav.graph, sample->place);

        if (!sample->is_jump)
            walked += vector_distance(sample[-1].place, sample->place);
        if (sample->begins_life || (sample->is_jump && sample->follows_gap)) {
            end_route(&walk);
            walk.recent_count = 0;
        }
        for (; pickups_passed < player->pickups.count &&
               player->pickups.items[pickups_passed].at.game_time < sample->at.game_time;
             pickups_passed++)
            end_route(&walk);
        if (point != NO_INDEX)
            pass_point(&walk, sample, point, walked);
    }
    end_route(&walk);
    store_counts(&walk, &walk.points, "point_visits", match->nav.first_point_id);
    store_counts(&walk, &walk.links, "link_visits", match->nav.first_link_id);
}

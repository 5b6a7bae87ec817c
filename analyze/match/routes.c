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

struct tour {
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

static void store_counts(const struct tour *tour, struct counter *counter, const char *table,
                         int64_t first_id)
{
    for (size_t i = 0; i < counter->counts.count; i++)
        FACTS_ADD(tour->match->facts, table, INTEGER(tour->match->row_id),
                  INTEGER(tour->player->row_id),
                  INTEGER(first_id + (int64_t)counter->counts.items[i].index),
                  INTEGER(counter->counts.items[i].visits));
    lookup_free(&counter->by_index);
    free(counter->counts.items);
}

static void reach_point(struct tour *tour, size_t point)
{
    count_visit(&tour->points, point);
    for (size_t i = 0; i < tour->recent_count; i++) {
        const size_t link = graph_link_between(tour->match->nav.graph, tour->recent[i], point);

        if (link != NO_INDEX) {
            count_visit(&tour->links, link);
            break;
        }
    }
    memmove(&tour->recent[1], tour->recent, sizeof tour->recent - sizeof *tour->recent);
    tour->recent[0] = point;
    tour->recent_count += tour->recent_count < POINTS_REMEMBERED;
}

static void end_route(struct tour *tour)
{
    struct graph *const graph = tour->match->nav.graph;
    const struct visit *const first = &tour->first;
    const struct visit *const last = &tour->last;

    if (first->point != NO_INDEX && first->point != last->point && tour->player->own.count > 0) {
        const double shortest = graph_shortest_route(graph, first->point, last->point);

        FACTS_ADD(tour->match->facts, "routes", INTEGER(tour->match->row_id),
                  INTEGER(tour->player->row_id), REAL(first->game_time), REAL(last->game_time),
                  INTEGER(tour->match->nav.first_point_id + (int64_t)first->point),
                  INTEGER(tour->match->nav.first_point_id + (int64_t)last->point),
                  REAL(last->walked - first->walked), REAL(shortest));
    }
    tour->first.point = NO_INDEX;
}

/* Routes are measured from point to point, so what is left of the way to one is made up for. */
static void pass_point(struct tour *tour, const struct sample *sample, size_t point, double walked)
{
    const struct vector there = tour->match->level->points.items[point].place;
    const double away = vector_distance(sample->place, there);

    if (tour->recent_count == 0 || tour->recent[0] != point)
        reach_point(tour, point);
    if (tour->first.point == NO_INDEX || tour->first.point == point)
        tour->first = (struct visit){point, sample->at.game_time, walked - away};
    tour->last = (struct visit){point, sample->at.game_time, walked + away};
}

void routes_store(const struct match *match, const struct player *player)
{
    struct tour tour = {.match = match, .player = player, .first.point = NO_INDEX};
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
            end_route(&tour);
            tour.recent_count = 0;
        }
        for (; pickups_passed < player->pickups.count &&
               player->pickups.items[pickups_passed].at.game_time < sample->at.game_time;
             pickups_passed++)
            end_route(&tour);
        if (point != NO_INDEX)
            pass_point(&tour, sample, point, walked);
    }
    end_route(&tour);
    store_counts(&tour, &tour.points, "point_visits", match->nav.first_point_id);
    store_counts(&tour, &tour.links, "link_visits", match->nav.first_link_id);
}

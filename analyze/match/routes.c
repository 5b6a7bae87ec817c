#include "analyze/match/steps.h"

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

struct route_scan {
    const struct match *match;
    const struct match_player *player;
    size_t recent[POINTS_REMEMBERED]; /* the latest first */
    size_t recent_count;
    struct visit first; /* of the present route; its point is NO_INDEX before there is one */
    struct visit last;
    struct counter points;
    struct counter links;
};

static void count_visit(struct counter *counter, size_t index)
{
    LOOKUP_ITEM(&counter->by_index, index, &counter->counts, (struct count){index, 0})->visits++;
}

static void store_counts(const struct route_scan *scan, struct counter *counter, const char *table,
                         struct value first_id)
{
    for (size_t i = 0; i < counter->counts.count; i++)
        ADD_ROW(scan->match->tables, table, ID(MATCH, scan->match->row_id),
                ID(PLAYER, scan->player->row_id),
                (struct value){first_id.type, .integer = first_id.integer +
                                                         (int64_t)counter->counts.items[i].index},
                INTEGER(counter->counts.items[i].visits));
    lookup_free(&counter->by_index);
    free(counter->counts.items);
}

static void reach_point(struct route_scan *scan, size_t point)
{
    count_visit(&scan->points, point);
    for (size_t i = 0; i < scan->recent_count; i++) {
        const size_t link = graph_link_between(scan->match->nav.graph, scan->recent[i], point);

        if (link != NO_INDEX) {
            count_visit(&scan->links, link);
            break;
        }
    }
    memmove(&scan->recent[1], scan->recent, sizeof scan->recent - sizeof *scan->recent);
    scan->recent[0] = point;
    scan->recent_count += scan->recent_count < POINTS_REMEMBERED;
}

static void end_route(struct route_scan *scan)
{
    struct graph *const graph = scan->match->nav.graph;
    const struct visit *const first = &scan->first;
    const struct visit *const last = &scan->last;

    if (first->point != NO_INDEX && first->point != last->point &&
        scan->player->connections.count > 0) {
        const double shortest = graph_shortest_route(graph, first->point, last->point);

        ADD_ROW(scan->match->tables, "routes", ID(MATCH, scan->match->row_id),
                ID(PLAYER, scan->player->row_id), REAL(first->game_time), REAL(last->game_time),
                ID(POINT, scan->match->nav.first_point_id + (int64_t)first->point),
                ID(POINT, scan->match->nav.first_point_id + (int64_t)last->point),
                REAL(last->walked - first->walked), REAL(shortest));
    }
    scan->first.point = NO_INDEX;
}

/* Routes are measured from point to point, so the distance to each point is added in. */
static void pass_point(struct route_scan *scan, const struct sample *sample, size_t point,
                       double walked)
{
    const struct vector there = scan->match->level->points.items[point].place;
    const double away = vector_distance(sample->place, there);

    if (scan->recent_count == 0 || scan->recent[0] != point)
        reach_point(scan, point);
    if (scan->first.point == NO_INDEX || scan->first.point == point)
        scan->first = (struct visit){point, sample->at.game_time, walked - away};
    scan->last = (struct visit){point, sample->at.game_time, walked + away};
}

void routes_store(const struct match *match, const struct match_player *player)
{
    struct route_scan scan = {.match = match, .player = player, .first.point = NO_INDEX};
    size_t pickups_passed = 0;
    double walked = 0;

    if (match->nav.graph == NULL)
        return;
    for (size_t i = 0; i < player->track.count; i++) {
        const struct sample *const sample = &player->track.items[i];
        const size_t point = graph_point_at(match->nav.graph, sample->place);

        if (!sample->is_discontinuous)
            walked += vector_distance(sample[-1].place, sample->place);
        if (sample->begins_life || (sample->is_discontinuous && sample->follows_gap)) {
            end_route(&scan);
            scan.recent_count = 0;
        }
        for (; pickups_passed < player->pickups.count &&
               player->pickups.items[pickups_passed].at.game_time < sample->at.game_time;
             pickups_passed++)
            end_route(&scan);
        if (point != NO_INDEX)
            pass_point(&scan, sample, point, walked);
    }
    end_route(&scan);
    store_counts(&scan, &scan.points, "point_visits", ID(POINT, match->nav.first_point_id));
    store_counts(&scan, &scan.links, "link_visits", ID(LINK, match->nav.first_link_id));
}

#include "analyze/match/stored_graph.h"

static const char *what_it_takes(const struct level *level, const struct graph_link *link)
{
    const struct link_end *const told = link->told;

    if (level->points.items[link->from].is_lift || level->points.items[link->to].is_lift)
        return "lift";
    if (told->needs_double_jump)
        return "double jump";
    if (told->needs_jump || (told->flags & LINK_JUMP))
        return "jump";
    if (told->flags & (LINK_DOOR | LINK_LADDER))
        return told->flags & LINK_DOOR ? "door" : "ladder";
    return told->flags & LINK_SWIM ? "swim" : "walk";
}

static struct stored_graph store_graph(struct fact_tables *tables, struct floors *floors,
                                       const struct level *level)
{
    struct graph *const graph = graph_make(level);
    const struct stored_graph stored = {
        .graph = graph,
        .row_id = tables_take_ids(tables, ID_GRAPH, 1),
        .first_point_id = tables_take_ids(tables, ID_POINT, level->points.count),
        .first_link_id = tables_take_ids(tables, ID_LINK, graph->links.count),
    };

    for (size_t i = 0; i < level->points.count; i++) {
        const struct nav_point *const point = &level->points.items[i];
        const struct game_class *const item =
            point->item != NO_INDEX ? level->items.items[point->item].type : NULL;

        ADD_ROW(tables, "nav_points", ID(POINT, stored.first_point_id + (int64_t)i),
                ID(GRAPH, stored.row_id), TEXT(point->id), PLACE(point->place),
                TEXT(item ? item->name : NULL),
                TEXT(item ? category_name(level_category(level, item)) : NULL));
    }
    for (size_t i = 0; i < graph->links.count; i++) {
        const struct graph_link *const link = &graph->links.items[i];

        ADD_ROW(tables, "nav_links", ID(LINK, stored.first_link_id + (int64_t)i),
                ID(GRAPH, stored.row_id), ID(POINT, stored.first_point_id + (int64_t)link->from),
                ID(POINT, stored.first_point_id + (int64_t)link->to), REAL(link->length),
                INTEGER(link->told->flags), TEXT(what_it_takes(level, link)));
    }
    if (floors != NULL)
        ADD_ROW(tables, "graph_shapes", ID(GRAPH, stored.row_id),
                INTEGER(floors_find(floors, level)));
    return stored;
}

struct stored_graph stored_graphs_get(struct stored_graphs *all, struct fact_tables *tables,
                                      const struct level *level)
{
    if (level->points.count == 0)
        return (struct stored_graph){0};
    return *LOOKUP_ITEM(&all->by_level, key_of(level), &all->graphs,
                        store_graph(tables, all->floors, level));
}

void stored_graphs_free(struct stored_graphs *all)
{
    for (size_t i = 0; i < all->graphs.count; i++)
        graph_free(all->graphs.items[i].graph);
    free(all->graphs.items);
    lookup_free(&all->by_level);
}

#include "analyze/match/matches.h"

#include "analyze/match/connections.h"
#include "analyze/match/endings.h"
#include "analyze/match/episodes.h"
#include "analyze/match/group.h"
#include "analyze/match/past.h"
#include "analyze/match/players.h"
#include "analyze/match/steps.h"

/* USARSim's metre. */
static const double UNREAL_UNITS_IN_A_METRE = 250;
static const double CELL_SIZE = 125;

static size_t fullness(const struct level *level)
{
    return (level->map != NULL) + level->mutators.count + level->points.count + level->items.count +
           level->link_ends.count;
}

static const struct level *fullest_level(const facts_list *connections)
{
    const struct level *fullest = connections->items[0]->level;

    for (size_t i = 1; i < connections->count; i++)
        if (fullness(connections->items[i]->level) > fullness(fullest))
            fullest = connections->items[i]->level;
    return fullest;
}

/* These steps need nothing from those that run beside them, none of which searches the graph. */
static void store_routes_and_scores(void *context)
{
    const struct match *const match = context;

    for (size_t i = 0; i < match->players.count; i++)
        routes_store(match, &match->players.items[i]);
    scores_store(match);
}

/* Some steps run beside the others, and so put their rows in `other_tables`. */
static void analyze_match(struct match *match, struct tape_info tape,
                          struct fact_tables *other_tables)
{
    const struct summary summary = summary_make(&match->connections);

    endings_find(match);
    match->is_ut2004 = summary.dialect == UT2004;
    match->scale = summary.dialect == USARSIM ? 1 / UNREAL_UNITS_IN_A_METRE : 1;
    match->cell_size = CELL_SIZE * match->scale;
    match->clock = game_clock_make(&match->connections);
    for (size_t i = 0; i < match->connections.count; i++)
        game_clock_apply(&match->clock, match->connections.items[i], NEVER);
    player_list_make(match);
    player_facts_merge(match);
    kills_merge(match);
    endings_trim_after_finish(match);
    endings_find_leavings(match);
    for (size_t i = 0; i < match->players.count; i++) {
        if (match->nav.graph != NULL)
            graph_add_budget(match->nav.graph, match->players.items[i].track.count);
        stuck_store(match, &match->players.items[i]);
    }

    struct match copy = *match;
    struct task routes_and_scores = {store_routes_and_scores, .context = &copy};

    copy.tables = other_tables;
    task_start(tape.pool, &routes_and_scores);
    summary_store(match, tape, &summary);
    players_store(match);
    hits_store(match);
    kills_store(match);
    hit_sums_store(match);
    past_store(match);
    for (size_t i = 0; i < match->players.count; i++) {
        lives_store(match, &match->players.items[i]);
        checkpoints_store(match, &match->players.items[i]);
        episodes_store_inactivity(match, &match->players.items[i]);
        habits_store(match, &match->players.items[i]);
        batches_store(match, &match->players.items[i]);
    }
    objectives_store(match);
    explosions_store(match);
    lags_store(match);
    task_finish(tape.pool, &routes_and_scores);
}

static void match_free(struct match *match)
{
    players_free(match);
    free(match->connections.items);
    free(match->clock.ticks.items);
    free(match->kills.items);
    free(match->hits.items);
}

void matches_store(struct fact_tables *tables, struct tape_info tape, facts_list *waiting,
                   int64_t complete_us)
{
    facts_list taken = {0};
    const group_list groups = group_by_match(waiting, complete_us, &taken);
    struct stored_graphs graphs = {.floors = tape.floors};
    struct fact_tables other_tables = {.needs = tables->needs};

    for (size_t i = 0; i < groups.count; i++) {
        struct match match = {
            .tables = tables,
            .row_id = tables_take_ids(tables, ID_MATCH, 1),
            .connections = groups.items[i],
            .level = fullest_level(&groups.items[i]),
        };

        match.nav = stored_graphs_get(&graphs, tables, match.level);
        analyze_match(&match, tape, &other_tables);
        if (tape.keeps_only_scores)
            past_forget(&match, &taken);
        match_free(&match);
    }
    ARRAY_APPEND(&tables->tables, &other_tables.tables);
    free(other_tables.tables.items);
    ARRAY_SORT(&taken, connection_facts_compare);
    connections_store(tables, tape, &taken);
    stored_graphs_free(&graphs);
    for (size_t i = 0; i < taken.count; i++)
        connection_facts_free(taken.items[i]);
    free(taken.items);
    free(groups.items);
}

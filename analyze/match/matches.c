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

static void analyze_match(struct match *match, struct tape_info tape)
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

    summary_store(match, tape, &summary);
    players_store(match);
    hits_store(match);
    kills_store(match);
    past_store(match);
    for (size_t i = 0; i < match->players.count; i++) {
        lives_store(match, &match->players.items[i]);
        routes_store(match, &match->players.items[i]);
        checkpoints_store(match, &match->players.items[i]);
        stuck_store(match, &match->players.items[i]);
        episodes_store_inactivity(match, &match->players.items[i]);
        habits_store(match, &match->players.items[i]);
        batches_store(match, &match->players.items[i]);
    }
    scores_store(match);
    objectives_store(match);
    explosions_store(match);
    lags_store(match);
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

    for (size_t i = 0; i < groups.count; i++) {
        struct match match = {
            .tables = tables,
            .row_id = tables_take_ids(tables, ID_MATCH, 1),
            .connections = groups.items[i],
            .level = fullest_level(&groups.items[i]),
        };

        match.nav = stored_graphs_get(&graphs, tables, match.level);
        analyze_match(&match, tape);
        if (tape.keeps_only_scores)
            past_forget(&match, &taken);
        match_free(&match);
    }
    ARRAY_SORT(&taken, connection_facts_compare);
    connections_store(tables, tape, &taken);
    stored_graphs_free(&graphs);
    for (size_t i = 0; i < taken.count; i++)
        connection_facts_free(taken.items[i]);
    free(taken.items);
    free(groups.items);
}

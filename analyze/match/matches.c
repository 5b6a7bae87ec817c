#include "analyze/match/matches.h"

#include "analyze/match/batches.h"
#include "analyze/match/connections.h"
#include "analyze/match/endings.h"
#include "analyze/match/episodes.h"
#include "analyze/match/explosions.h"
#include "analyze/match/group.h"
#include "analyze/match/habits.h"
#include "analyze/match/hits.h"
#include "analyze/match/kills.h"
#include "analyze/match/lags.h"
#include "analyze/match/lives.h"
#include "analyze/match/objectives.h"
#include "analyze/match/player_facts.h"
#include "analyze/match/player_list.h"
#include "analyze/match/players.h"
#include "analyze/match/routes.h"
#include "analyze/match/scores.h"
#include "analyze/match/stuck.h"

/* USARSim's metre. */
static const double UNREAL_UNITS_IN_A_METRE = 250;
static const double CELL_SIZE = 125;

static size_t fullness(const struct level *level)
{
    return (level->map != NULL) + level->mutators.count + level->points.count + level->items.count +
           level->link_ends.count;
}

static const struct level *fullest_level(const witness_list *witnesses)
{
    const struct level *fullest = witnesses->items[0]->level;

    for (size_t i = 1; i < witnesses->count; i++)
        if (fullness(witnesses->items[i]->level) > fullness(fullest))
            fullest = witnesses->items[i]->level;
    return fullest;
}

static void analyze_match(struct match *match, struct origin tape)
{
    const struct summary summary = summary_make(&match->witnesses);

    endings_find(match);
    match->is_ut2004 = summary.dialect == UT2004;
    match->scale = summary.dialect == USARSIM ? 1 / UNREAL_UNITS_IN_A_METRE : 1;
    match->cell_size = CELL_SIZE * match->scale;
    match->clock = game_clock_make(&match->witnesses);
    for (size_t i = 0; i < match->witnesses.count; i++)
        game_clock_apply(&match->clock, match->witnesses.items[i]);
    player_list_make(match);
    accounts_gather(match);
    kills_merge(match);
    endings_leave_out_aftermath(match);
    endings_find_leavings(match);

    summary_store(match, tape, &summary);
    players_store(match);
    hits_store(match);
    kills_store(match);
    for (size_t i = 0; i < match->players.count; i++) {
        lives_store(match, &match->players.items[i]);
        routes_store(match, &match->players.items[i]);
        stuck_store(match, &match->players.items[i]);
        episodes_store_inactivity(match, &match->players.items[i]);
        habits_store(match, &match->players.items[i]);
        ticks_store(match, &match->players.items[i]);
    }
    scores_store(match);
    objectives_store(match);
    explosions_store(match);
    lags_store(match);
}

static void match_free(struct match *match)
{
    players_free(match);
    free(match->witnesses.items);
    free(match->clock.ticks.items);
    free(match->kills.items);
    free(match->hits.items);
}

void matches_store(struct facts *facts, struct origin tape, witness_list *waiting,
                   int64_t complete_us)
{
    witness_list taken = {0};
    const group_list groups = group_witnesses(waiting, complete_us, &taken);
    struct stored_graphs graphs = {0};

    for (size_t i = 0; i < groups.count; i++) {
        struct match match = {
            .facts = facts,
            .row_id = facts_next_id(facts, "matches"),
            .witnesses = groups.items[i],
            .level = fullest_level(&groups.items[i]),
        };

        match.nav = stored_graphs_get(&graphs, facts, match.level);
        analyze_match(&match, tape);
        match_free(&match);
    }
    ARRAY_SORT(&taken, witness_compare_connections);
    connections_store(facts, tape, &taken);
    stored_graphs_free(&graphs);
    for (size_t i = 0; i < taken.count; i++)
        witness_free(taken.items[i]);
    free(taken.items);
    free(groups.items);
}

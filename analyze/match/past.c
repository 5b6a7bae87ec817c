#include "analyze/match/past.h"

#include <sys/param.h>

#include "analyze/match/players.h"
#include "lib/util/rng.h"

/* Of game time. */
static const double SECONDS_KEPT = 30;

/* A kill this close to the server's last score may or may not be in it; see results.sql. */
static const double SCORE_SLACK = 2;

/* A connection that has had no batch for this long is not behind the others: its bot is dead. */
static const int64_t LONGEST_LAG_US = 30 * SECOND;

void past_store(const struct match *match)
{
    for (size_t i = 0; i < match->connections.count; i++) {
        const struct connection_facts *const facts = match->connections.items[i];

        for (size_t k = 0; k < facts->earlier_kills.count; k++) {
            const struct kill_sum *const sum = &facts->earlier_kills.items[k];

            ADD_ROW(match->tables, "earlier_kills", ID(MATCH, match->row_id),
                    ID(PLAYER, player_row_id(match_find_player(match, sum->killer))),
                    ID(PLAYER, player_row_id(match_find_player(match, sum->victim))),
                    TEXT(sum->kind), TEXT(sum->weapon), INTEGER(sum->times));
        }
    }
}

/* What came before this game time is settled. */
static double find_cut(const struct match *match)
{
    double now = ARRAY_LAST(&match->clock.ticks).game_time;

    for (size_t i = 0; i < match->connections.count; i++) {
        const struct connection_facts *const facts = match->connections.items[i];

        if (facts->ticks.count > 0 && strcmp(facts->connection->ending, ENDING_OPEN) == 0 &&
            ARRAY_LAST(&facts->ticks).tape_us > match->end_us - LONGEST_LAG_US)
            now = fmin(now, ARRAY_LAST(&facts->ticks).game_time);
    }
    return now - SECONDS_KEPT;
}

/* When the server last told each player's score, and after them any team's; NaN if it never did. */
static double *find_last_scores(const struct match *match)
{
    double *const times = xcalloc(match->players.count + 1, sizeof *times);

    for (size_t i = 0; i <= match->players.count; i++)
        times[i] = NAN;
    for (size_t i = 0; i < match->connections.count; i++) {
        const struct connection_facts *const facts = match->connections.items[i];

        for (size_t k = 0; k < facts->scores.count; k++) {
            const struct score *const score = &facts->scores.items[k];
            const struct match_player *const player = match_find_player(match, score->player);
            double *const last =
                &times[player ? (size_t)(player - match->players.items) : match->players.count];

            if (player != NULL || score->player == NULL)
                *last = fmax(*last, score->at.game_time);
        }
    }
    return times;
}

/* Without a recent score of the teams from the server, theirs is counted from all that happened. */
static bool needs_whole_past(const struct match *match, double cut, double last_team_score)
{
    bool has_objectives = false;

    for (size_t i = 0; i < match->connections.count; i++)
        has_objectives |= match->connections.items[i]->objectives.count > 0;
    return isnan(last_team_score) ? has_objectives : last_team_score < cut + SCORE_SLACK;
}

static bool is_settled(const struct match *match, const struct kill *kill, double cut,
                       const double *last_scores)
{
    const struct match_player *const killer = kill->killer ? kill->killer : kill->victim;
    const double last_score = fmin(last_scores[killer - match->players.items],
                                   last_scores[kill->victim - match->players.items]);

    return kill->at.game_time < fmin(cut, last_score - SCORE_SLACK);
}

static uint64_t key_of_addresses(const void *first, const void *second)
{
    return rng_next(&(struct rng){key_of(first)}) ^ key_of(second);
}

static uint64_t key_of_sum(const struct kill_sum *sum)
{
    return key_of_addresses(sum->killer, sum->victim) * 31 +
           key_of_addresses(sum->kind, sum->weapon);
}

/* Returns whether each kill is now in the sums. */
static bool *sum_up_kills(const struct match *match, double cut, const double *last_scores)
{
    struct connection_facts *const keeper = match->connections.items[0]->original;
    bool *const is_summed = xcalloc(match->kills.count + 1, sizeof *is_summed);
    struct lookup by_key = {0};

    for (size_t i = 0; i < keeper->earlier_kills.count; i++)
        lookup_add(&by_key, key_of_sum(&keeper->earlier_kills.items[i]), i);
    for (size_t i = 0; i < match->kills.count; i++) {
        const struct kill *const kill = &match->kills.items[i];
        const struct kill_sum sum = {kill->killer ? kill->killer->person.id : NULL,
                                     kill->victim->person.id, kill->kind,
                                     strcmp(kill->kind, "team kill") == 0 ? kill->weapon : NULL, 0};

        is_summed[i] = is_settled(match, kill, cut, last_scores);
        if (is_summed[i])
            LOOKUP_ITEM(&by_key, key_of_sum(&sum), &keeper->earlier_kills, sum)->times++;
    }
    lookup_free(&by_key);
    return is_summed;
}

static void drop_deaths(const struct connection_facts *copy, const bool *is_summed, double cut)
{
    struct connection_facts *const facts = copy->original;
    size_t kept = 0;

    for (size_t i = 0; i < copy->deaths.count; i++) {
        const struct death_report *const death = &copy->deaths.items[i];

        if (death->kill > 0 ? !is_summed[death->kill - 1] : death->at.game_time >= cut)
            facts->deaths.items[kept++] = facts->deaths.items[i];
    }
    facts->deaths.count = kept;
}

/* Each tells what a fact is about. */
static uint64_t subject_of_any(const void *fact)
{
    (void)fact;
    return 0;
}

static uint64_t subject_of_score(const void *fact)
{
    const struct score *const score = fact;

    return score->player ? key_of(score->player) : key_of_pair(-1, (int64_t)score->team);
}

static uint64_t subject_of_objective(const void *fact)
{
    return key_of(((const struct objective_report *)fact)->id);
}

/* One hit between team-mates shows that friendly fire is on. */
static uint64_t subject_of_damage(const void *fact)
{
    const struct damage_report *const report = fact;

    return key_of(report->other) * 2 + report->is_world;
}

/* Of the facts before that time, only the last about each subject stays. */
#define DROP_OLD(array, before_us, subject_of)                                                     \
    drop_old((array)->items, &(array)->count, sizeof *(array)->items, before_us, subject_of)

static void drop_old(void *items, size_t *count, size_t size, int64_t before_us,
                     uint64_t (*subject_of)(const void *))
{
    struct lookup subjects = {0};
    size_t first_kept = *count;

    for (size_t i = *count; i-- > 0;) {
        const void *const fact = (const char *)items + i * size;

        if (((const struct fact_time *)fact)->tape_us >= before_us ||
            lookup_add(&subjects, subject_of(fact), i) == i)
            memmove((char *)items + --first_kept * size, fact, size);
    }
    array_close_up(items, count, 0, first_kept, size);
    lookup_free(&subjects);
}

/* Facts that are left with the wrong number are old ones, which have their game time already. */
static void renumber_ticks(void *items, size_t count, size_t size, size_t dropped)
{
    for (size_t i = 0; i < count; i++) {
        struct fact_time *const at = (void *)((char *)items + i * size);

        at->ticks -= (uint32_t)MIN(at->ticks, dropped);
    }
}

/* Connections are grouped into matches by their ticks around the first tick of each other one. */
static void drop_ticks(struct connection_facts *facts, size_t old, const facts_list *all)
{
    struct tick *const ticks = facts->ticks.items;
    bool *const is_kept = xcalloc(facts->ticks.count + 1, sizeof *is_kept);
    size_t kept = 0;

    for (size_t i = 0; i < all->count; i++) {
        if (all->items[i]->ticks.count > 0) {
            const size_t before =
                ticks_before(ticks, facts->ticks.count, all->items[i]->ticks.items[0].tape_us);

            is_kept[before] = is_kept[before - (before > 0)] = true;
        }
    }
    for (size_t i = 0; i < facts->ticks.count; i++)
        if (is_kept[i] || i + 2 >= old)
            ticks[kept++] = ticks[i];
#define RENUMBER(name)                                                                             \
    renumber_ticks(facts->name.items, facts->name.count, sizeof *facts->name.items,                \
                   facts->ticks.count - kept);
    TIMED_FACTS(RENUMBER)
#undef RENUMBER
    facts->ticks.count = kept;
    free(is_kept);
}

static void drop_old_facts(const struct match *match, struct connection_facts *facts, double cut,
                           const facts_list *all)
{
    const struct game_clock *const clock = &match->clock;
    size_t old = 0;

    while (old < facts->ticks.count && facts->ticks.items[old].game_time < cut)
        old++;
    const int64_t before_us =
        old < facts->ticks.count
            ? facts->ticks.items[old].tape_us
            : game_clock_window(clock, (struct fact_time){.game_time = cut}, 0).from_us;

    game_clock_apply(clock, facts, before_us);
    DROP_OLD(&facts->scores, before_us, subject_of_score);
    DROP_OLD(&facts->objectives, before_us, subject_of_objective);
    DROP_OLD(&facts->taken, before_us, subject_of_damage);
    DROP_OLD(&facts->dealt, before_us, subject_of_damage);
    DROP_OLD(&facts->samples, before_us, subject_of_any);
    DROP_OLD(&facts->sightings, before_us, subject_of_any);
    DROP_OLD(&facts->moves, before_us, subject_of_any);
    DROP_OLD(&facts->weapons, before_us, subject_of_any);
    DROP_OLD(&facts->harmless, before_us, subject_of_any);
    DROP_OLD(&facts->pickups, before_us, subject_of_any);
    DROP_OLD(&facts->walls_and_falls, before_us, subject_of_any);
    DROP_OLD(&facts->box_sightings, before_us, subject_of_any);
    DROP_OLD(&facts->shots, before_us, subject_of_any);
    facts->reactions_us.count = facts->lateness_us.count = 0;
    drop_ticks(facts, old, all);
}

void past_forget(const struct match *match, const facts_list *all)
{
    if (match->connections.items[0]->original == NULL || match->clock.ticks.count == 0 ||
        match->finish_us != NEVER)
        return;
    const double cut = find_cut(match);
    double *const last_scores = find_last_scores(match);

    if (!needs_whole_past(match, cut, last_scores[match->players.count])) {
        bool *const is_summed = sum_up_kills(match, cut, last_scores);

        for (size_t i = 0; i < match->connections.count; i++) {
            drop_deaths(match->connections.items[i], is_summed, cut);
            drop_old_facts(match, match->connections.items[i]->original, cut, all);
        }
        free(is_summed);
    }
    free(last_scores);
}

/*
 * Counts a death once, however many connections saw it. A connection reports a player's deaths in
 * order, and each of them once; only an observer gets both a DIE and a KIL, so it counts as two
 * sources. A report therefore belongs to the first recent death of that player which its source has
 * not yet reported.
 */
#include "analyze/match/steps.h"

#include "analyze/match/players.h"

/* Reports further apart than this are of different deaths. */
static const double WINDOW = 1.5;

/* How many deaths a connection may be taken to have missed, where the killers say so. */
enum { MOST_MISSED = 3 };

struct victim_report {
    struct fact_time at;
    struct death_report *death;
    struct match_player *victim;
    size_t source; /* the same for one connection's reports of one kind */
};

typedef ARRAY(struct victim_report) report_list;

/* For each source and victim, the position in the victim's deaths after the last it reported. */
struct death_positions {
    struct lookup by_pair;
    ARRAY(size_t) positions;
};

static report_list gather_reports(const struct match *match)
{
    report_list reports = {0};
    struct lookup connections = {0};

    for (size_t i = 0; i < match->connections.count; i++) {
        const struct connection_facts *const facts = match->connections.items[i];
        const size_t connection = lookup_add(&connections, key_of(facts->connection), i);

        for (size_t k = 0; k < facts->deaths.count; k++) {
            struct death_report *const death = &facts->deaths.items[k];
            const bool is_own = death->victim == NULL;
            const struct victim_report report = {
                death->at, death, match_find_player(match, is_own ? facts->self : death->victim),
                2 * connection + is_own};

            if (report.victim != NULL)
                ARRAY_PUSH(&reports, report);
        }
    }
    lookup_free(&connections);
    FACT_TIME_SORT(&reports);
    return reports;
}

static size_t *progress_of(struct death_positions *progress, const struct victim_report *report)
{
    const uint64_t key = key_of_pair((int64_t)report->source, report->victim->row_id);

    return LOOKUP_ITEM(&progress->by_pair, key, &progress->positions, 0);
}

/* The position in the victim's deaths of the one reported; past their end if it is a new one. */
static size_t find_death(const struct match *match, const struct victim_report *report, size_t from)
{
    const size_t *const deaths = report->victim->deaths.items;
    const size_t count = report->victim->deaths.count;
    const struct match_player *const killer = match_find_player(match, report->death->killer);
    const size_t old_kills = FACT_TIME_COUNT_UP_TO(&match->kills, report->at.game_time - WINDOW);

    for (size_t high = count; from < high;) {
        const size_t middle = from + (high - from) / 2;

        if (deaths[middle] < old_kills)
            from = middle + 1;
        else
            high = middle;
    }
    for (size_t at = from; at < count && at <= from + MOST_MISSED; at++)
        if (match->kills.items[deaths[at]].killer == killer)
            return at;
    return from;
}

/* The victim's own DIE is the best: UT3's KIL can name the weapon of the hit before. */
static void take_details(const struct match *match, struct kill *kill,
                         const struct victim_report *report)
{
    const struct death_report *const death = report->death;
    const bool is_own = death->victim == NULL;

    if (death->killer != NULL && (is_own || kill->killer == NULL))
        kill->killer = match_find_player(match, death->killer);
    if (death->type != NULL && (is_own || kill->type == NULL)) {
        kill->type = death->type;
        kill->weapon = death->type->weapon;
    }
    if (is_own && (kill->at.connection != report->victim->connections.items[0]->connection->id)) {
        kill->at.tape_us = report->at.tape_us;
        kill->at.connection = report->at.connection;
    }
}

void kills_merge(struct match *match)
{
    const report_list reports = gather_reports(match);
    struct death_positions progress = {0};

    for (size_t i = 0; i < reports.count; i++) {
        const struct victim_report *const report = &reports.items[i];
        struct match_player *const victim = report->victim;
        size_t *const told = progress_of(&progress, report);
        const size_t position = find_death(match, report, *told);

        if (position == victim->deaths.count) {
            const struct kill kill = {.at = report->at,
                                      .row_id = tables_take_ids(match->tables, ID_KILL, 1),
                                      .victim = victim};

            ARRAY_PUSH(&victim->deaths, match->kills.count);
            ARRAY_PUSH(&match->kills, kill);
        }
        take_details(match, &match->kills.items[victim->deaths.items[position]], report);
        report->death->kill = victim->deaths.items[position] + 1;
        *told = position + 1;
    }
    free(reports.items);
    free(progress.positions.items);
    lookup_free(&progress.by_pair);
}

static const char *kind_of(const struct kill *kill)
{
    if (kill->killer == NULL || kill->killer == kill->victim)
        return "suicide";
    const double team = player_team(kill->victim, kill->at.game_time);
    const bool is_friendly =
        team != NO_TEAM && team == player_team(kill->killer, kill->at.game_time);
    return is_friendly ? "team kill" : "kill";
}

void kills_store(const struct match *match)
{
    for (size_t i = 0; i < match->kills.count; i++) {
        struct kill *const kill = &match->kills.items[i];
        /* Just before, as the victim may respawn at once. */
        const struct vector place = player_place(kill->victim, kill->at.game_time - 0.01);
        const struct vector from = player_place(kill->killer, kill->at.game_time - 0.01);
        const struct replay_window window = game_clock_window(&match->clock, kill->at, 0);
        kill->kind = kind_of(kill);
        ADD_ROW(match->tables, "kills", ID(KILL, kill->row_id), ID(MATCH, match->row_id),
                WHEN(kill->at), ID(PLAYER, kill->victim->row_id),
                ID(PLAYER, player_row_id(kill->killer)), TEXT(kill->kind),
                TEXT(kill->type ? kill->type->name : NULL), TEXT(kill->weapon), PLACE(place),
                PLACE(from), REAL(vector_distance(place, from)), TAPE_TIME(window.from_us),
                TAPE_TIME(window.to_us));
    }
}

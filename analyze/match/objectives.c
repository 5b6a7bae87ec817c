#include "analyze/match/steps.h"

#include "analyze/match/goals.h"
#include "analyze/match/players.h"

enum { FLAG_POINTS = 1, CARRIED_BALL_POINTS = 7, THROWN_BALL_POINTS = 3, DOMINATION_POINTS = 1 };

/* A player this near a thing when it changed is taken to have touched it. */
static const double TOUCH_DISTANCE = 200;

/* A little over two batches: how long before a change was seen its cause can lie. */
static const double UNSEEN_SECONDS = 0.6;

/* Both points must be held for ten seconds, and their taking is seen late. */
static const double SHORTEST_DOMINATION = 9;

static const char *const kind_names[] = {"flag", "ball", "domination point"};

struct objective_event {
    const struct objective_report *report;
    const char *name;
    double team;
    const struct match_player *player;
    double points;
    struct vector place; /* NOWHERE stands for where its player is */
};

struct objective {
    const struct objective_report *since; /* the first report of its present state */
    struct vector place;                  /* where it was last seen in this state */
    const struct match_player *holder;    /* the latest */
    size_t take;                          /* the event in which that took it, or NO_INDEX */
};

struct objective_history {
    const struct match *match;
    ARRAY(struct objective) objectives;
    struct lookup by_id;
    ARRAY(struct objective_event) events;
    ARRAY(struct score) team_scores[TEAM_COUNT]; /* in time order */
};

/* Of two teams, it is the other that carries a flag. */
static double carrying_team(const struct objective_report *report,
                            const struct match_player *holder)
{
    if (report->team == 0 || report->team == 1)
        return 1 - report->team;
    return holder != NULL ? player_team(holder, report->at.game_time) : NAN;
}

static void add_carrier_event(struct objective_history *history,
                              const struct objective_report *report, const char *name,
                              const struct match_player *holder, double points)
{
    ARRAY_PUSH(&history->events,
               (struct objective_event){report, name, carrying_team(report, holder), holder, points,
                                        NOWHERE});
}

static void add_touch_event(struct objective_history *history,
                            const struct objective_report *report, const char *name,
                            struct vector place)
{
    const struct match_player *const player =
        isnan(report->team) ? NULL
                            : match_find_player_near(history->match, place, report->at.game_time,
                                                     TOUCH_DISTANCE, report->team);

    ARRAY_PUSH(&history->events,
               (struct objective_event){report, name, report->team, player, 0, place});
}

/* By how much the server's score for the team rose around that time; NaN if it did not say. */
static double score_rise(const struct objective_history *history, double team, double time)
{
    if (team != 0 && team != 1)
        return NAN;

    const size_t count = history->team_scores[(int)team].count;
    const struct score *const scores = history->team_scores[(int)team].items;
    const size_t before =
        fact_time_count_up_to(scores, count, sizeof *scores, time - UNSEEN_SECONDS);
    const size_t after = fact_time_count_up_to(scores, count, sizeof *scores, nextafter(time, 0));

    return before > 0 && after < count ? scores[after].score - scores[before - 1].score : NAN;
}

/* Only those who see the victim are told how it died, but a death in lava seldom has a killer. */
static bool may_be_by_world(const struct kill *kill)
{
    return kill->type != NULL ? kill->type->is_world
                              : kill->killer == NULL || kill->killer == kill->victim;
}

/*
 * A flag or ball that is dropped where it cannot lie, as in lava, goes home at once, just as after
 * a capture. If somebody who may have carried it has just died, the score tells which it was.
 */
static bool was_lost_with_carrier(const struct objective_history *history,
                                  const struct objective_report *report,
                                  const struct match_player *holder)
{
    const struct match *const match = history->match;
    const double time = report->at.game_time;
    const double team = carrying_team(report, holder);
    const double rise = score_rise(history, team, time);

    for (size_t i = FACT_TIME_COUNT_UP_TO(&match->kills, time - UNSEEN_SECONDS);
         i < match->kills.count && match->kills.items[i].at.game_time <= time; i++) {
        const struct kill *const kill = &match->kills.items[i];

        if (holder != NULL ? kill->victim != holder
                           : islessgreater(player_team(kill->victim, time), team))
            continue;
        if (isnan(rise) ? holder != NULL || may_be_by_world(kill) : rise <= 0)
            return true;
    }
    return false;
}

static void end_carry(struct objective_history *history, const struct objective *thing,
                      const struct objective_report *report)
{
    const bool is_lost =
        report->state == STATE_HOME && was_lost_with_carrier(history, report, thing->holder);
    const double points = report->kind == OBJECTIVE_FLAG ? FLAG_POINTS : CARRIED_BALL_POINTS;

    if (is_lost || report->state == STATE_DROPPED || report->state == STATE_HELD)
        add_carrier_event(history, report, "drop", thing->holder, 0);
    else
        add_carrier_event(history, report, "capture", thing->holder, points);
    if (is_lost)
        add_touch_event(history, report, "return", NOWHERE);
}

static struct vector base_of(const struct match *match, double team)
{
    return match->level->has_bases && (team == 0 || team == 1) ? match->level->bases[(int)team]
                                                               : NOWHERE;
}

static void follow_carried_thing(struct objective_history *history, struct objective *thing,
                                 const struct objective_report *report)
{
    const struct match_player *const holder = match_find_player(history->match, report->holder);
    const enum objective_state before = thing->since->state;
    const bool is_held = report->state == STATE_HELD;
    const bool is_passed_on = before == STATE_HELD && is_held && holder != NULL &&
                              thing->holder != NULL && holder != thing->holder;

    if (before == STATE_HELD && (!is_held || is_passed_on))
        end_carry(history, thing, report);
    if (before == STATE_DROPPED && report->state == STATE_HOME)
        add_touch_event(history, report, "return", thing->place);
    if (before == STATE_DROPPED && report->state == STATE_SCORED)
        add_carrier_event(history, report, "capture", thing->holder, THROWN_BALL_POINTS);
    if (is_held && (before != STATE_HELD || is_passed_on)) {
        thing->holder = NULL;
        thing->take = history->events.count;
        add_carrier_event(history, report, "take", NULL, 0);
        if (before != STATE_HELD)
            ARRAY_LAST(&history->events).place = thing->place;
        if (before == STATE_HOME && !vector_is_known(thing->place))
            ARRAY_LAST(&history->events).place = base_of(history->match, report->team);
    }

    /* The holder is named only once somebody sees it. */
    if (is_held && holder != NULL) {
        thing->holder = holder;
        if (thing->take != NO_INDEX) {
            history->events.items[thing->take].player = holder;
            history->events.items[thing->take].team = carrying_team(report, holder);
        }
    }
}

/* The team that has held both points of a Double Domination for long enough by then; or NaN. */
static double dominating_team(const struct objective_history *history, double game_time)
{
    if (!history->match->is_ut2004 || history->objectives.count != 2)
        return NAN;
    const struct objective_report *const a = history->objectives.items[0].since;
    const struct objective_report *const b = history->objectives.items[1].since;
    return a->kind == OBJECTIVE_POINT && a->team == b->team &&
                   game_time - fmax(a->at.game_time, b->at.game_time) >= SHORTEST_DOMINATION
               ? a->team
               : NAN;
}

static void follow_point(struct objective_history *history, const struct objective_report *report)
{
    const double team = dominating_team(history, report->at.game_time);

    if (report->state == STATE_HOME && !isnan(team))
        ARRAY_PUSH(&history->events, (struct objective_event){report, "score", team, NULL,
                                                              DOMINATION_POINTS, report->place});
    add_touch_event(history, report, report->state == STATE_HELD ? "capture" : "neutral",
                    report->place);
}

static void follow(struct objective_history *history, const struct objective_report *report)
{
    struct objective *const thing =
        LOOKUP_ITEM(&history->by_id, key_of(report->id), &history->objectives,
                    (struct objective){report, NOWHERE, NULL, NO_INDEX});
    const bool has_changed =
        report->state != thing->since->state || islessgreater(report->team, thing->since->team);

    /* At the finish the ball goes home whether or not a goal was scored. */
    if (report->kind == OBJECTIVE_BALL && report->at.tape_us > history->match->finish_us)
        return;
    if (report->kind != OBJECTIVE_POINT)
        follow_carried_thing(history, thing, report);
    else if (has_changed)
        follow_point(history, report);
    if (has_changed || vector_is_known(report->place))
        thing->place = report->place;
    if (has_changed)
        thing->since = report;
}

static struct vector place_of(const struct match *match, const struct objective_event *event)
{
    const struct objective_report *const report = event->report;
    const struct vector guesses[] = {
        event->place,
        report->state == STATE_DROPPED ? report->place : NOWHERE,
        report->kind == OBJECTIVE_FLAG && event->points > 0 ? base_of(match, event->team) : NOWHERE,
        player_place(event->player, report->at.game_time),
    };
    size_t i = 0;

    while (i + 1 < COUNT_OF(guesses) && !vector_is_known(guesses[i]))
        i++;
    return guesses[i];
}

static void store_event(const struct match *match, const struct objective_event *event,
                        bool is_inferred)
{
    const struct objective_report *const report = event->report;
    const struct vector place = place_of(match, event);
    const struct replay_window window = game_clock_window(&match->clock, report->at, 0);

    ADD_ROW(match->tables, "objectives", ID(MATCH, match->row_id), WHEN(report->at),
            TEXT(kind_names[report->kind]), TEXT(report->id), TEXT(event->name), REAL(event->team),
            ID(PLAYER, player_row_id(event->player)), INTEGER(event->points),
            INTEGER(is_inferred || strcmp(event->name, "score") == 0), PLACE(place),
            TAPE_TIME(window.from_us), TAPE_TIME(window.to_us));
}

static bool is_flag_carried_off(const struct objective_history *history, int team)
{
    for (size_t i = 0; i < history->objectives.count; i++) {
        const struct objective_report *const flag = history->objectives.items[i].since;

        if (flag->kind == OBJECTIVE_FLAG && flag->team == team && flag->state == STATE_HELD)
            return true;
    }
    return false;
}

/* The goal that the team could have made just after the last batch. With no points, none. */
static struct objective_event goal_within_reach(const struct objective_history *history, int team,
                                                double end)
{
    struct objective_event goal = {.name = "capture", .team = team, .place = NOWHERE};

    for (size_t i = 0; i < history->objectives.count && goal.points == 0; i++) {
        const struct objective *const thing = &history->objectives.items[i];
        const struct objective_report *const report = goal.report = thing->since;
        const bool may_have_it = !islessgreater(carrying_team(report, thing->holder), team);

        goal.player = thing->holder;
        if (report->kind == OBJECTIVE_POINT && dominating_team(history, end) == team)
            return (struct objective_event){report, "score",           team,
                                            NULL,   DOMINATION_POINTS, report->place};
        if (report->kind == OBJECTIVE_FLAG && report->state == STATE_HELD && may_have_it &&
            !is_flag_carried_off(history, team))
            goal.points = FLAG_POINTS;
        if (report->kind == OBJECTIVE_BALL && report->state == STATE_HELD && may_have_it)
            goal.points = CARRIED_BALL_POINTS;
        if (report->kind == OBJECTIVE_BALL && report->state == STATE_DROPPED && may_have_it)
            goal.points = THROWN_BALL_POINTS;
    }
    return goal;
}

static void store_result(const struct objective_history *history)
{
    const struct match *const match = history->match;
    const double end = match->clock.ticks.count > 0 ? ARRAY_LAST(&match->clock.ticks).game_time : 0;
    struct objective_event last[] = {goal_within_reach(history, 0, end),
                                     goal_within_reach(history, 1, end)};
    struct goals goals = {.within_reach = {last[0].points, last[1].points}};

    for (size_t i = 0; i < history->events.count; i++) {
        const struct objective_event *const event = &history->events.items[i];

        if (event->points > 0 && (event->team == 0 || event->team == 1))
            ARRAY_PUSH(&goals.seen,
                       (struct goal){event->report->at, (int)event->team, event->points});
    }
    const int scorer = goals_store_result(match, &goals);
    if (scorer >= 0) {
        struct objective_report unseen = *last[scorer].report;

        unseen.at.game_time = end;
        unseen.at.tape_us = match->finish_us;
        last[scorer].report = &unseen;
        store_event(match, &last[scorer], true);
    }
    free(goals.seen.items);
}

static void gather_team_scores(struct objective_history *history, int team)
{
    const facts_list *const connections = &history->match->connections;

    for (size_t i = 0; i < connections->count; i++) {
        const struct connection_facts *const facts = connections->items[i];

        for (size_t k = 0; k < facts->scores.count; k++)
            if (facts->scores.items[k].team == team)
                ARRAY_PUSH(&history->team_scores[team], facts->scores.items[k]);
    }
    FACT_TIME_SORT(&history->team_scores[team]);
}

void objectives_store(const struct match *match)
{
    struct objective_history history = {.match = match};
    ARRAY(struct objective_report) reports = {0};

    for (size_t i = 0; i < match->connections.count; i++)
        ARRAY_APPEND(&reports, &match->connections.items[i]->objectives);
    FACT_TIME_SORT(&reports);
    for (int team = 0; team < TEAM_COUNT; team++)
        gather_team_scores(&history, team);
    for (size_t i = 0; i < reports.count; i++)
        follow(&history, &reports.items[i]);
    for (size_t i = 0; i < history.events.count; i++)
        store_event(match, &history.events.items[i], false);
    if (match->is_ut2004 && history.objectives.count > 0)
        store_result(&history);
    for (int team = 0; team < TEAM_COUNT; team++)
        free(history.team_scores[team].items);
    free(reports.items);
    free(history.objectives.items);
    free(history.events.items);
    lookup_free(&history.by_id);
}

/*
 * The goal that ends a game is followed by FIN and by no batch, so no bot sees it. It can often be
 * inferred: the server never ends a game in a tie, and before the time is up it ends one only when
 * a team reaches the goal score.
 */
#include "analyze/match/goals.h"

/* The server counts whole seconds, and FIN takes a moment. */
static const double TIME_SLACK = 2.5;

struct team_total {
    double points;
    bool is_inferred;
    bool is_final; /* the server said so after the finish */
};

static const struct score *last_score(const struct match *match, int team)
{
    const struct score *last = NULL;

    for (size_t i = 0; i < match->connections.count; i++) {
        const struct connection_facts *const facts = match->connections.items[i];

        for (size_t k = facts->scores.count; k-- > 0;) {
            const struct score *const score = &facts->scores.items[k];

            if (score->player != NULL || score->team != team)
                continue;
            if (last == NULL || fact_time_compare(&score->at, &last->at) > 0)
                last = score;
            break;
        }
    }
    return last;
}

/* The server's last figure, and the goals that were seen since. */
static struct team_total count_points(const struct match *match, const struct goals *goals,
                                      int team)
{
    const struct score *const told = last_score(match, team);
    struct team_total standing = {told ? told->score : 0, told == NULL,
                                  told != NULL && told->at.tape_us > match->finish_us};

    for (size_t i = 0; i < goals->seen.count && !standing.is_final; i++) {
        const struct goal *const goal = &goals->seen.items[i];

        if (goal->team == team && (told == NULL || goal->at.game_time > told->at.game_time ||
                                   goal->at.tape_us > match->finish_us)) {
            standing.points += goal->points;
            standing.is_inferred = true;
        }
    }
    return standing;
}

enum time_left { TIME_UNKNOWN, TIME_LEFT, TIME_UP };

static enum time_left time_left_at_finish(const struct match *match)
{
    const struct level *const level = match->level;
    const struct connection_facts *const first = match->connections.items[0];

    /* A restart resets the time left, and the server does not send the new value. */
    if (level->told_us > match->finish_us ||
        (first->follows_restart && level->told_us < first->start_us))
        return TIME_UNKNOWN;
    return level->seconds_left == 0 || clock_seconds(match->finish_us - level->told_us) <
                                           level->seconds_left - TIME_SLACK
               ? TIME_LEFT
               : TIME_UP;
}

/* Returns why the winner cannot be told, or NULL. */
static const char *infer_last_goal(const struct match *match, const struct goals *goals,
                                   const struct team_total *teams, int *scorer)
{
    const double goal = match->level->goal;
    const bool is_tied = teams[0].points == teams[1].points;
    const enum time_left time = time_left_at_finish(match);
    int count = 0;
    int able = -1;

    if (teams[0].is_final || (goal > 0 && fmax(teams[0].points, teams[1].points) >= goal) ||
        (!is_tied && time == TIME_UP))
        return NULL;
    for (int team = 0; team < TEAM_COUNT; team++) {
        const double points = goals->within_reach[team];

        if (points > 0 && (is_tied || (goal > 0 && teams[team].points + points >= goal))) {
            able = team;
            count++;
        }
    }
    if (count == 0)
        return is_tied ? "the game never ends level, and its last goal was not seen" : NULL;
    if (count == TEAM_COUNT)
        return "either team may have scored the last goal";
    if (!is_tied && time == TIME_UNKNOWN)
        return teams[able].points > teams[1 - able].points
                   ? NULL
                   : "the time may have run out, or the team that was behind may have scored";
    *scorer = able;
    return NULL;
}

int goals_store_result(const struct match *match, const struct goals *goals)
{
    struct team_total teams[] = {count_points(match, goals, 0), count_points(match, goals, 1)};
    int scorer = -1;
    const char *const doubt =
        match->ending == ENDING_FINISH ? infer_last_goal(match, goals, teams, &scorer) : NULL;

    if (scorer >= 0) {
        teams[scorer].points += goals->within_reach[scorer];
        teams[scorer].is_inferred = true;
    }
    for (int team = 0; team < TEAM_COUNT; team++)
        ADD_ROW(match->tables, "goal_scores", ID(MATCH, match->row_id), INTEGER(team),
                INTEGER(teams[team].points), INTEGER(teams[team].is_inferred), TEXT(doubt));
    return scorer;
}

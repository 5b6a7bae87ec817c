#include "analyze/match/steps.h"

/* Three seconds, less what reads can be early or late. */
static const double SHORTEST_EPISODE = 2.98;

/* A stuck bot jitters and jumps, but stays within this cylinder. */
static const double JITTER_RADIUS = 30;
static const double JUMP_HEIGHT = 80;
static const double WALKING_SPEED = 100;

/*
 * A bot that is at its goal is not stuck. While it keeps repeating the command, it must be within
 * ARRIVAL_RADIUS of the goal. Once the command is older than RECENT_COMMAND, NEARBY_RADIUS will do.
 */
static const double ARRIVAL_RADIUS = 35;
static const double NEARBY_RADIUS = 100;
static const double ARRIVAL_HEIGHT = 60;
static const double RECENT_COMMAND = 1;

/* A little over a batch: the time that a bot takes to think of its next goal. */
static const double THINKING_TIME = 0.3;

struct detector {
    const struct match *match;
    const struct match_player *player;
    size_t moves_passed;
    const struct move_command *move; /* in force, or NULL */
    const struct sample *first;      /* of the present standstill, or NULL */
    struct vector aim;               /* where the bot was heading when the standstill ended */
};

static bool is_carried_out(const struct move_command *move, const struct sample *sample)
{
    const bool is_recent = sample->at.game_time - move->at.game_time <= RECENT_COMMAND;

    if (move->kind != MOVE_TO_PLACE)
        return move->kind == MOVE_STOP;
    if (!vector_is_known(move->last))
        return !is_recent;
    const double radius = is_recent ? ARRIVAL_RADIUS : NEARBY_RADIUS;
    return vector_is_near(sample->place, move->last, radius, fmax(radius, ARRIVAL_HEIGHT));
}

static void update_move(struct detector *detector, const struct sample *sample)
{
    const struct match_player *const player = detector->player;

    for (; detector->moves_passed < player->moves.count &&
           player->moves.items[detector->moves_passed].at.game_time <= sample->at.game_time;
         detector->moves_passed++)
        detector->move = &player->moves.items[detector->moves_passed];
    if (detector->move == NULL || !is_carried_out(detector->move, sample))
        return;

    /* A bot that goes on at once from a goal or a spawn counts as told to move throughout. */
    const struct move_command *const next = detector->move + 1;
    const bool goes_on = next < player->moves.items + player->moves.count &&
                         next->at.game_time <= sample->at.game_time + THINKING_TIME &&
                         !is_carried_out(next, sample);
    detector->move = goes_on ? next : NULL;
}

/* A standstill that a death or a STOP ended lasted until then, which is after its last sample. */
static double end_of_standstill(const struct match_player *player, const struct sample *last)
{
    const double next = last < &ARRAY_LAST(&player->track) ? last[1].at.game_time : INFINITY;
    const double latest = fmin(next, last->at.game_time + THINKING_TIME);

    for (size_t i = FACT_TIME_COUNT_UP_TO(&player->moves, last->at.game_time);
         i < player->moves.count && player->moves.items[i].at.game_time <= latest; i++)
        if (player->moves.items[i].kind == MOVE_STOP)
            return player->moves.items[i].at.game_time;
    return last->at.game_time;
}

/* Between this sample and the next. */
static bool is_walking(const struct sample *sample)
{
    const double seconds = sample[1].at.game_time - sample->at.game_time;

    return vector_distance(sample->place, sample[1].place) > WALKING_SPEED * seconds;
}

static double seconds_in_backlog(const struct sample *first, const struct sample *last)
{
    double seconds = 0;

    for (const struct sample *sample = first + 1; sample <= last; sample++)
        seconds += sample->is_in_backlog ? sample->at.game_time - sample[-1].at.game_time : 0;
    return seconds;
}

/* The steps in which the bot came to a stop, and got going again, do not count. */
static void end_standstill(struct detector *detector, const struct sample *last)
{
    const struct match *const match = detector->match;
    const struct sample *first = detector->first;

    detector->first = NULL;
    if (first == NULL ||
        last->at.game_time - first->at.game_time < SHORTEST_EPISODE - THINKING_TIME)
        return;
    const double start = first->at.game_time;
    const double end = last->at.game_time;
    while (first[1].at.game_time - start <= THINKING_TIME && is_walking(first))
        first++;
    while (end - last[-1].at.game_time <= THINKING_TIME && is_walking(last - 1))
        last--;
    const double length = end_of_standstill(detector->player, last) - first->at.game_time;
    const double seconds = length - seconds_in_backlog(first, last);
    if (seconds < SHORTEST_EPISODE)
        return;

    const struct replay_window window = game_clock_window(&match->clock, first->at, length);
    const size_t link = match->nav.graph
                            ? graph_link_under(match->nav.graph, first->place, detector->aim)
                            : NO_INDEX;
    ADD_ROW(match->tables, "stuck", ID(MATCH, match->row_id), ID(PLAYER, detector->player->row_id),
            WHEN(first->at), REAL(seconds), PLACE(first->place),
            ID(LINK, link != NO_INDEX ? match->nav.first_link_id + (int64_t)link : 0),
            TAPE_TIME(window.from_us), TAPE_TIME(window.to_us));
}

void stuck_store(const struct match *match, const struct match_player *player)
{
    struct detector detector = {.match = match, .player = player};

    for (size_t i = 0; i < player->track.count; i++) {
        struct sample *const sample = &player->track.items[i];

        update_move(&detector, sample);
        sample->is_told_to_move = detector.move != NULL;
        if (detector.first != NULL &&
            (detector.move == NULL || sample->is_discontinuous ||
             !vector_is_near(sample->place, detector.first->place, JITTER_RADIUS, JUMP_HEIGHT)))
            end_standstill(&detector, sample - 1);
        if (detector.move == NULL)
            continue;
        detector.aim = detector.move->first;
        if (detector.first == NULL)
            detector.first = sample;
    }
    if (detector.first != NULL)
        end_standstill(&detector, &ARRAY_LAST(&player->track));
}

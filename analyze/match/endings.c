#include "analyze/match/endings.h"

#include "analyze/match/players.h"

/* How far apart two connections may be told of one thing. */
static const int64_t SLACK_US = SECOND;

/* What all the connections together show of who was still in the game. */
struct presence {
    int64_t last_bot_batch_us;
    struct lookup kicked;  /* by id */
    struct lookup left_us; /* by id: the first LEFT */
};

static struct presence gather_presence(const struct match *match)
{
    struct presence presence = {0};

    for (size_t i = 0; i < match->connections.count; i++) {
        const struct connection_facts *const facts = match->connections.items[i];

        if (facts->kind == CONNECTION_BOT && facts->ticks.count > 0)
            presence.last_bot_batch_us = clock_later(presence.last_bot_batch_us,
                                                     tick_earliest_us(ARRAY_LAST(&facts->ticks)));
        for (size_t k = 0; k < facts->departures.count; k++) {
            const struct departure departure = facts->departures.items[k];

            lookup_add(departure.is_kick ? &presence.kicked : &presence.left_us,
                       key_of(departure.player), (size_t)departure.tape_us);
        }
    }
    return presence;
}

static void presence_free(struct presence *presence)
{
    lookup_free(&presence->kicked);
    lookup_free(&presence->left_us);
}

/* A kicked bot gets FIN too, but the others play on. */
static bool has_fin_of_its_own(const struct connection_facts *facts,
                               const struct presence *presence)
{
    return facts->ending == ENDING_FINISH &&
           (presence->last_bot_batch_us > facts->finish_us + SLACK_US / 2 ||
            (facts->self != NULL &&
             lookup_find(&presence->kicked, key_of(facts->self)) != NO_INDEX));
}

void endings_find(struct match *match)
{
    struct presence presence = gather_presence(match);

    match->finish_us = NEVER;
    for (size_t i = 0; i < match->connections.count; i++) {
        const struct connection_facts *const facts = match->connections.items[i];

        match->end_us = clock_later(match->end_us, facts->end_us);
        if (facts->ending == ENDING_NONE || has_fin_of_its_own(facts, &presence))
            continue;
        /* The first end counts, and a restart only if there is no other. */
        if (facts->ending != ENDING_RESTART && facts->finish_us < match->finish_us) {
            match->finish_us = facts->finish_us;
            match->ending = facts->ending;
        } else if (match->ending == ENDING_NONE) {
            match->ending = facts->ending;
        }
    }
    if (match->end_us - 2 * SLACK_US > match->finish_us)
        match->end_us = match->finish_us;
    presence_free(&presence);
}

/* Scores and flags that are reported after the finish are the final ones, so they move to `end`. */
static void move_late_reports(struct connection_facts *facts, int64_t finish_us, double end)
{
    for (size_t i = 0; i < facts->scores.count; i++)
        if (facts->scores.items[i].at.tape_us > finish_us)
            facts->scores.items[i].at.game_time = end;
    for (size_t i = 0; i < facts->objectives.count; i++)
        if (facts->objectives.items[i].at.tape_us > finish_us)
            facts->objectives.items[i].at.game_time = end;
}

void endings_trim_after_finish(struct match *match)
{
    const int64_t finish_us = match->finish_us;
    struct game_clock *const clock = &match->clock;

    while (clock->ticks.count > 1 && tick_earliest_us(ARRAY_LAST(&clock->ticks)) > finish_us)
        clock->ticks.count--;
    const double end = fmax(clock->ticks.count > 0 ? ARRAY_LAST(&clock->ticks).game_time : 0,
                            match->kills.count > 0 ? ARRAY_LAST(&match->kills).at.game_time : 0);
    for (size_t i = 0; i < match->players.count; i++) {
        struct match_player *const player = &match->players.items[i];

        while (player->track.count > 0 && ARRAY_LAST(&player->track).at.game_time > end &&
               ARRAY_LAST(&player->track).at.tape_us - SLACK_US / 4 > finish_us)
            player->track.count--;
    }
    for (size_t i = 0; i < match->connections.count; i++)
        move_late_reports(match->connections.items[i], finish_us, end);
}

/* NULL if the tape does not have its end. */
static const char *who_ended(const struct connection *connection)
{
    const bool has_end = strcmp(connection->ending, ENDING_CLOSE) == 0 ||
                         strcmp(connection->ending, ENDING_RESET) == 0 ||
                         strcmp(connection->ending, ENDING_REFUSED) == 0 ||
                         strcmp(connection->ending, ENDING_DROPPED) == 0;

    return has_end ? connection->ended_by : NULL;
}

const char *endings_leaving_without_match(const struct connection_facts *facts)
{
    const char *const side = who_ended(facts->connection);

    if (facts->ending != ENDING_NONE)
        return LEAVING_FINISHED;
    if (facts->has_quit || (side != NULL && strcmp(side, side_name(SIDE_CLIENT)) == 0))
        return LEAVING_QUIT;
    return side != NULL ? LEAVING_DROPPED : NULL;
}

static bool has_left(const struct match *match, const struct presence *presence, const char *id)
{
    const size_t left_us = lookup_find(&presence->left_us, key_of(id));

    return left_us != NO_INDEX && (int64_t)left_us < match->finish_us - SLACK_US / 2;
}

static bool has_exited_cleanly(const struct run_facts *facts)
{
    const struct run *const run = facts != NULL ? &facts->run : NULL;

    return run != NULL && strcmp(run->ending, ENDING_EXIT) == 0 && run->status == 0 &&
           run->failure[0] == '\0';
}

static const char *leaving_of_bot(const struct match *match, const struct presence *presence,
                                  const struct connection_facts *facts, size_t bots)
{
    const char *const side = who_ended(facts->connection);
    const int64_t end_us = facts->connection->end_us;

    if (has_fin_of_its_own(facts, presence))
        return LEAVING_KICKED;
    if (facts->ending != ENDING_NONE || facts->has_quit)
        return endings_leaving_without_match(facts);
    if (side == NULL && has_left(match, presence, facts->self))
        return LEAVING_DROPPED;
    if (match->finish_us != NEVER && end_us >= match->finish_us - SLACK_US / 10)
        return LEAVING_FINISHED;
    /* Bots that all go at once were stopped by whoever ran the match. */
    const bool went_with_all =
        bots > 1 && match->finish_us == NEVER && end_us >= match->end_us - SLACK_US / 2;
    if (side != NULL && strcmp(side, side_name(SIDE_CLIENT)) == 0 && !went_with_all &&
        !has_exited_cleanly(facts->run))
        return LEAVING_CRASHED;
    return endings_leaving_without_match(facts);
}

static const char *leaving_of_unrecorded(const struct match *match, const struct presence *presence,
                                         const char *id)
{
    if (lookup_find(&presence->kicked, key_of(id)) != NO_INDEX)
        return LEAVING_KICKED;
    if (has_left(match, presence, id))
        return LEAVING_DROPPED;
    return match->ending != ENDING_NONE ? LEAVING_FINISHED : NULL;
}

void endings_find_leavings(const struct match *match)
{
    struct presence presence = gather_presence(match);
    size_t bots_at_end = 0;

    for (size_t i = 0; i < match->connections.count; i++)
        bots_at_end += match->connections.items[i]->kind == CONNECTION_BOT &&
                       match->connections.items[i]->end_us >= match->end_us - SLACK_US / 2;
    for (size_t i = 0; i < match->players.count; i++) {
        struct match_player *const player = &match->players.items[i];

        player->leaving = leaving_of_unrecorded(match, &presence, player->person.id);
    }
    for (size_t i = 0; i < match->connections.count; i++) {
        struct connection_facts *const facts = match->connections.items[i];
        struct match_player *const player = match_find_player(match, facts->self);

        facts->leaving = facts->kind == CONNECTION_BOT
                             ? leaving_of_bot(match, &presence, facts, bots_at_end)
                             : endings_leaving_without_match(facts);
        if (player != NULL && facts->kind == CONNECTION_BOT)
            player->leaving = facts->leaving;
    }
    presence_free(&presence);
}

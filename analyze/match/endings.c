#include "analyze/match/endings.h"

#include "analyze/match/players.h"

/* How far apart two connections may be told of one thing. */
static const int64_t SLACK_US = SECOND;

/* What all the witnesses tell of who was still there. */
struct evidence {
    int64_t last_bot_batch_us;
    struct lookup kicked;  /* by id */
    struct lookup left_us; /* by id: the first LEFT */
};

static struct evidence gather_evidence(const struct match *match)
{
    struct evidence evidence = {0};

    for (size_t i = 0; i < match->witnesses.count; i++) {
        const struct witness *const witness = match->witnesses.items[i];

        if (witness->kind == WITNESS_BOT && witness->ticks.count > 0)
            evidence.last_bot_batch_us =
                clock_later(evidence.last_bot_batch_us, ARRAY_LAST(&witness->ticks).tape_us);
        for (size_t k = 0; k < witness->departures.count; k++) {
            const struct departure departure = witness->departures.items[k];

            lookup_add(departure.is_kick ? &evidence.kicked : &evidence.left_us,
                       key_of(departure.player), (size_t)departure.tape_us);
        }
    }
    return evidence;
}

static void evidence_free(struct evidence *evidence)
{
    lookup_free(&evidence->kicked);
    lookup_free(&evidence->left_us);
}

/* A kicked bot gets FIN too, but the others play on. */
static bool has_fin_of_its_own(const struct witness *witness, const struct evidence *evidence)
{
    return witness->ending == ENDING_FINISH &&
           (evidence->last_bot_batch_us > witness->finish_us + SLACK_US / 2 ||
            (witness->self != NULL &&
             lookup_find(&evidence->kicked, key_of(witness->self)) != NO_INDEX));
}

void endings_find(struct match *match)
{
    struct evidence evidence = gather_evidence(match);

    match->finish_us = NEVER;
    for (size_t i = 0; i < match->witnesses.count; i++) {
        const struct witness *const witness = match->witnesses.items[i];

        match->end_us = clock_later(match->end_us, witness->end_us);
        if (witness->ending == ENDING_NONE || has_fin_of_its_own(witness, &evidence))
            continue;
        /* The first end counts, and a restart only if there is no other. */
        if (witness->ending != ENDING_RESTART && witness->finish_us < match->finish_us) {
            match->finish_us = witness->finish_us;
            match->ending = witness->ending;
        } else if (match->ending == ENDING_NONE) {
            match->ending = witness->ending;
        }
    }
    if (match->end_us - 2 * SLACK_US > match->finish_us)
        match->end_us = match->finish_us;
    evidence_free(&evidence);
}

/* What is said of the scores and the flags after the finish is the final word on them. */
static void move_final_word(struct witness *witness, int64_t finish_us, double end)
{
    for (size_t i = 0; i < witness->scores.count; i++)
        if (witness->scores.items[i].at.tape_us > finish_us)
            witness->scores.items[i].at.game_time = end;
    for (size_t i = 0; i < witness->objectives.count; i++)
        if (witness->objectives.items[i].at.tape_us > finish_us)
            witness->objectives.items[i].at.game_time = end;
}

void endings_leave_out_aftermath(struct match *match)
{
    const int64_t finish_us = match->finish_us;
    struct game_clock *const clock = &match->clock;

    while (clock->ticks.count > 1 && ARRAY_LAST(&clock->ticks).tape_us > finish_us)
        clock->ticks.count--;
    const double end = fmax(clock->ticks.count > 0 ? ARRAY_LAST(&clock->ticks).game_time : 0,
                            match->kills.count > 0 ? ARRAY_LAST(&match->kills).at.game_time : 0);
    for (size_t i = 0; i < match->players.count; i++) {
        struct player *const player = &match->players.items[i];

        while (player->track.count > 0 &&
               ARRAY_LAST(&player->track).at.tape_us - SLACK_US / 4 > finish_us)
            player->track.count--;
    }
    for (size_t i = 0; i < match->witnesses.count; i++)
        move_final_word(match->witnesses.items[i], finish_us, end);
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

const char *endings_leaving_without_match(const struct witness *witness)
{
    const char *const side = who_ended(witness->connection);

    if (witness->ending != ENDING_NONE)
        return LEAVING_FINISHED;
    if (witness->has_quit || (side != NULL && strcmp(side, side_name(SIDE_CLIENT)) == 0))
        return LEAVING_QUIT;
    return side != NULL ? LEAVING_DROPPED : NULL;
}

static bool has_left(const struct match *match, const struct evidence *evidence, const char *id)
{
    const size_t left_us = lookup_find(&evidence->left_us, key_of(id));

    return left_us != NO_INDEX && (int64_t)left_us < match->finish_us - SLACK_US / 2;
}

static const char *leaving_of_bot(const struct match *match, const struct evidence *evidence,
                                  const struct witness *witness, size_t bots)
{
    const char *const side = who_ended(witness->connection);
    const int64_t end_us = witness->connection->end_us;

    if (has_fin_of_its_own(witness, evidence))
        return LEAVING_KICKED;
    if (witness->ending != ENDING_NONE || witness->has_quit)
        return endings_leaving_without_match(witness);
    if (side == NULL && has_left(match, evidence, witness->self))
        return LEAVING_DROPPED;
    if (match->finish_us != NEVER && end_us >= match->finish_us - SLACK_US / 10)
        return LEAVING_FINISHED;
    /* Bots that all go at once were stopped by whoever ran the match. */
    const bool went_with_all =
        bots > 1 && match->finish_us == NEVER && end_us >= match->end_us - SLACK_US / 2;
    if (side != NULL && strcmp(side, side_name(SIDE_CLIENT)) == 0 && !went_with_all)
        return LEAVING_CRASHED;
    return endings_leaving_without_match(witness);
}

static const char *leaving_of_unrecorded(const struct match *match, const struct evidence *evidence,
                                         const char *id)
{
    if (lookup_find(&evidence->kicked, key_of(id)) != NO_INDEX)
        return LEAVING_KICKED;
    if (has_left(match, evidence, id))
        return LEAVING_DROPPED;
    return match->ending != ENDING_NONE ? LEAVING_FINISHED : NULL;
}

void endings_find_leavings(const struct match *match)
{
    struct evidence evidence = gather_evidence(match);
    size_t bots_at_end = 0;

    for (size_t i = 0; i < match->witnesses.count; i++)
        bots_at_end += match->witnesses.items[i]->kind == WITNESS_BOT &&
                       match->witnesses.items[i]->end_us >= match->end_us - SLACK_US / 2;
    for (size_t i = 0; i < match->players.count; i++) {
        struct player *const player = &match->players.items[i];

        player->leaving = leaving_of_unrecorded(match, &evidence, player->person.id);
    }
    for (size_t i = 0; i < match->witnesses.count; i++) {
        struct witness *const witness = match->witnesses.items[i];
        struct player *const player = match_player(match, witness->self);

        witness->leaving = witness->kind == WITNESS_BOT
                               ? leaving_of_bot(match, &evidence, witness, bots_at_end)
                               : endings_leaving_without_match(witness);
        if (player != NULL && witness->kind == WITNESS_BOT)
            player->leaving = witness->leaving;
    }
    evidence_free(&evidence);
}

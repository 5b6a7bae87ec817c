#include "analyze/match/players.h"

/* A player that is further in time from the nearest sample than this could be anywhere. */
static const double LONGEST_GUESS = 0.5;

/* Bounds the work; the game itself takes 32. */
enum { MOST_PLAYERS_SEARCHED = 256 };

struct match_player *match_find_player(const struct match *match, const char *id)
{
    const size_t index = lookup_find(&match->players_by_id, key_of(id));

    return index != NO_INDEX ? &match->players.items[index] : NULL;
}

size_t player_main_connection_count(const struct match_player *player)
{
    size_t count = 0;

    while (count < player->connections.count &&
           player->connections.items[count]->kind == player->connections.items[0]->kind)
        count++;
    return count;
}

double player_team(const struct match_player *player, double game_time)
{
    const size_t count = FACT_TIME_COUNT_UP_TO(&player->team_changes, game_time);

    if (player->team_changes.count == 0)
        return NAN;
    return player->team_changes.items[count > 0 ? count - 1 : 0].team;
}

struct vector player_place(const struct match_player *player, double game_time)
{
    if (player == NULL)
        return NOWHERE;
    const size_t count = FACT_TIME_COUNT_UP_TO(&player->track, game_time);
    const struct sample *const last = count > 0 ? &player->track.items[count - 1] : NULL;
    const struct sample *const next =
        count < player->track.count ? &player->track.items[count] : NULL;

    if (last != NULL && next != NULL && !next->is_discontinuous)
        return vector_advance(last->place, vector_from_to(last->place, next->place),
                              (game_time - last->at.game_time) /
                                  (next->at.game_time - last->at.game_time));
    if (last != NULL && game_time - last->at.game_time <= LONGEST_GUESS)
        return last->place;
    if (next != NULL && !next->begins_life && next->at.game_time - game_time <= LONGEST_GUESS / 2)
        return next->place;
    return NOWHERE;
}

const struct match_player *match_find_player_near(const struct match *match, struct vector place,
                                                  double game_time, double distance, double team)
{
    const struct match_player *nearest = NULL;

    for (size_t i = 0; i < match->players.count && i < MOST_PLAYERS_SEARCHED; i++) {
        const struct match_player *const player = &match->players.items[i];
        const double away = vector_distance(player_place(player, game_time), place);

        if (away < distance && (isnan(team) || player_team(player, game_time) == team)) {
            distance = away;
            nearest = player;
        }
    }
    return nearest;
}

static int compare_times(const void *first, const void *second)
{
    const int64_t a = *(const int64_t *)first;
    const int64_t b = *(const int64_t *)second;

    return (a > b) - (a < b);
}

/* By the nearest-rank method. */
static double percentile_ms(const int64_t *sorted_us, size_t count, size_t percent)
{
    const size_t rank = (count * percent + 99) / 100;

    return rank > 0 ? (double)sorted_us[rank - 1] / (double)MILLISECOND : NAN;
}

typedef ARRAY(int64_t) duration_list;

struct timing {
    bool has_commands;
    duration_list reactions_us;
    duration_list lateness_us;
    int64_t possible_lateness_us;
    double longest_wait; /* NaN unless gbtape ran the bot */
    double batch_ms;     /* from one to the next */
};

static struct timing gather_timing(const struct match_player *player)
{
    struct timing timing = {.longest_wait = NAN, .batch_ms = INFINITY};

    for (size_t i = 0;
         i < player->connections.count && player->connections.items[i]->kind == CONNECTION_BOT;
         i++) {
        const struct connection_facts *const facts = player->connections.items[i];

        timing.has_commands |= facts->has_commands;
        ARRAY_APPEND(&timing.reactions_us, &facts->reactions_us);
        ARRAY_APPEND(&timing.lateness_us, &facts->lateness_us);
        timing.possible_lateness_us =
            clock_later(timing.possible_lateness_us, facts->possible_lateness_us);
        if (facts->run != NULL)
            timing.longest_wait = fmax(timing.longest_wait, clock_seconds(facts->longest_wait_us));
        if (facts->ticks.count > 1)
            timing.batch_ms =
                (double)(ARRAY_LAST(&facts->ticks).tape_us - facts->ticks.items[0].tape_us) /
                (double)(facts->ticks.count - 1) / (double)MILLISECOND;
    }
    ARRAY_SORT(&timing.reactions_us, compare_times);
    ARRAY_SORT(&timing.lateness_us, compare_times);
    return timing;
}

static const char *source_of(const struct match_player *player)
{
    if (player->connections.count == 0)
        return "others";
    return player->connections.items[0]->kind == CONNECTION_BOT ? KIND_BOT : KIND_OBSERVER;
}

static void store_player(const struct match *match, const struct match_player *player)
{
    const struct person *const person = &player->person;
    const char *const name = person->name ? person->name : person->id;
    const struct timing timing = gather_timing(player);
    const duration_list *const reactions = &timing.reactions_us;
    const double late_ms = percentile_ms(timing.lateness_us.items, timing.lateness_us.count, 50);
    /* Otherwise the command after a batch may answer an earlier one. */
    const bool is_prompt =
        (isnan(late_ms) ? (double)timing.possible_lateness_us / (double)MILLISECOND : late_ms) <=
        timing.batch_ms;

    ADD_ROW(
        match->tables, "players", ID(PLAYER, player->row_id), ID(MATCH, match->row_id),
        TEXT(person->id), TEXT(name), REAL(player_team(player, INFINITY)), TEXT(source_of(player)),
        POSITIVE(player->connections.count > 0 ? player->connections.items[0]->connection->id : 0),
        INTEGER(timing.has_commands), REAL(timing.has_commands ? (double)reactions->count : NAN),
        REAL(is_prompt ? percentile_ms(reactions->items, reactions->count, 50) : late_ms),
        REAL(is_prompt ? percentile_ms(reactions->items, reactions->count, 99) : NAN),
        TEXT(player->leaving), INTEGER(player->reconnections), TEXT(name),
        REAL(timing.longest_wait));
    free(timing.reactions_us.items);
    free(timing.lateness_us.items);
}

static void store_events(const struct match *match, const struct match_player *player)
{
    for (size_t i = 0; i < player->pickups.count; i++) {
        const struct pickup_report *const pickup = &player->pickups.items[i];
        const struct vector place = vector_is_known(pickup->place)
                                        ? pickup->place
                                        : player_place(player, pickup->at.game_time);

        ADD_ROW(match->tables, "pickups", ID(MATCH, match->row_id), ID(PLAYER, player->row_id),
                WHEN(pickup->at), TEXT(pickup->type ? pickup->type->name : NULL),
                TEXT(category_name(level_category(match->level, pickup->type))),
                REAL(pickup->amount), PLACE(place));
    }
    for (size_t i = 0; i < player->walls_and_falls.count; i++) {
        const struct wall_or_fall *const event = &player->walls_and_falls.items[i];
        const struct vector place = player_place(player, event->at.game_time);

        ADD_ROW(match->tables, "mishaps", ID(MATCH, match->row_id), ID(PLAYER, player->row_id),
                WHEN(event->at), TEXT(event->is_fall ? "fall" : "wall"), PLACE(place));
    }
}

void players_store(const struct match *match)
{
    for (size_t i = 0; i < match->players.count; i++) {
        store_player(match, &match->players.items[i]);
        store_events(match, &match->players.items[i]);
    }
}

void players_free(struct match *match)
{
    for (size_t i = 0; i < match->players.count; i++) {
        struct match_player *const player = &match->players.items[i];

        free(player->connections.items);
        free(player->team_changes.items);
        free(player->deaths.items);
        free(player->track.items);
        free(player->moves.items);
        free(player->weapons.items);
        free(player->taken.items);
        free(player->dealt.items);
        free(player->pickups.items);
        free(player->walls_and_falls.items);
    }
    free(match->players.items);
    lookup_free(&match->players_by_id);
}

#include "analyze/match/players.h"

/* A player that is further in time from the nearest sample than this could be anywhere. */
static const double LONGEST_GUESS = 0.5;

/* Bounds the work; the game itself takes 32. */
enum { MOST_PLAYERS_SEARCHED = 256 };

struct player *match_player(const struct match *match, const char *id)
{
    const size_t index = lookup_find(&match->players_by_id, key_of(id));

    return index != NO_INDEX ? &match->players.items[index] : NULL;
}

double player_team(const struct player *player, double game_time)
{
    const size_t count = FACT_TIME_COUNT_UP_TO(&player->team_changes, game_time);

    if (player->team_changes.count == 0)
        return NAN;
    return player->team_changes.items[count > 0 ? count - 1 : 0].team;
}

struct vector player_place(const struct player *player, double game_time)
{
    if (player == NULL)
        return NOWHERE;
    const size_t count = FACT_TIME_COUNT_UP_TO(&player->track, game_time);
    const struct sample *const last = count > 0 ? &player->track.items[count - 1] : NULL;
    const struct sample *const next =
        count < player->track.count ? &player->track.items[count] : NULL;

    if (last != NULL && next != NULL && !next->is_jump)
        return vector_advance(last->place, vector_from_to(last->place, next->place),
                              (game_time - last->at.game_time) /
                                  (next->at.game_time - last->at.game_time));
    if (last != NULL && game_time - last->at.game_time <= LONGEST_GUESS)
        return last->place;
    if (next != NULL && !next->begins_life && next->at.game_time - game_time <= LONGEST_GUESS / 2)
        return next->place;
    return NOWHERE;
}

const struct player *match_player_near(const struct match *match, struct vector place,
                                       double game_time, double distance, double team)
{
    const struct player *nearest = NULL;

    for (size_t i = 0; i < match->players.count && i < MOST_PLAYERS_SEARCHED; i++) {
        const struct player *const player = &match->players.items[i];
        const double away = vector_distance(player_place(player, game_time), place);

        if (away < distance && (isnan(team) || player_team(player, game_time) == team)) {
            distance = away;
            nearest = player;
        }
    }
    return nearest;
}

typedef ARRAY(struct person) person_list;

static void merge_person(person_list *people, struct lookup *by_id, const struct person *person)
{
    const size_t index = lookup_add(by_id, key_of(person->id), people->count);

    if (index >= people->count)
        ARRAY_PUSH(people, *person);
    struct person *const known = &people->items[index];
    if (person->name_source > known->name_source) {
        known->name = person->name;
        known->name_source = person->name_source;
    }
    if (person->role > known->role)
        known->role = person->role;
}

static int compare_connections(const void *first, const void *second)
{
    const struct witness *const a = *(struct witness *const *)first;
    const struct witness *const b = *(struct witness *const *)second;

    if (a->connection->id != b->connection->id)
        return a->connection->id < b->connection->id ? -1 : 1;
    return (a->start_us > b->start_us) - (a->start_us < b->start_us);
}

static void merge_connected(person_list *people, struct lookup *by_id, const struct match *match)
{
    witness_list owners = {0};

    for (size_t i = 0; i < match->witnesses.count; i++)
        if (match->witnesses.items[i]->self != NULL)
            ARRAY_PUSH(&owners, match->witnesses.items[i]);
    ARRAY_SORT(&owners, compare_connections);
    for (size_t i = 0; i < owners.count; i++)
        merge_person(people, by_id, &(struct person){.id = owners.items[i]->self});
    free(owners.items);
}

/* Those with a connection come first, in the order of those. */
void players_list(struct match *match)
{
    const witness_list *const witnesses = &match->witnesses;
    const int64_t first_id = facts_next_id(match->facts, "players");
    person_list people = {0};
    struct lookup by_id = {0};

    merge_connected(&people, &by_id, match);
    for (size_t i = 0; i < witnesses->count; i++)
        for (size_t k = 0; k < witnesses->items[i]->people.count; k++)
            merge_person(&people, &by_id, &witnesses->items[i]->people.items[k]);
    for (size_t i = 0; i < people.count; i++) {
        const struct player player = {.row_id = first_id + (int64_t)match->players.count,
                                      .person = people.items[i]};

        if (player.person.role == ROLE_SPECTATOR)
            continue;
        lookup_add(&match->players_by_id, key_of(player.person.id), match->players.count);
        ARRAY_PUSH(&match->players, player);
    }
    free(people.items);
    lookup_free(&by_id);
}

static int compare_times(const void *first, const void *second)
{
    const int64_t a = *(const int64_t *)first;
    const int64_t b = *(const int64_t *)second;

    return (a > b) - (a < b);
}

/* By the nearest rank. */
static double percentile_ms(const int64_t *sorted_us, size_t count, size_t percent)
{
    const size_t rank = (count * percent + 99) / 100;

    return rank > 0 ? (double)sorted_us[rank - 1] / (double)MILLISECOND : NAN;
}

static void store_player(const struct match *match, const struct player *player)
{
    const struct witness *const first = player->own.count > 0 ? player->own.items[0] : NULL;
    const struct person *const person = &player->person;
    const char *source = "others";
    ARRAY(int64_t) reactions_us = {0};
    bool has_commands = false;

    if (first != NULL)
        source = first->kind == WITNESS_BOT ? KIND_BOT : KIND_OBSERVER;
    for (size_t i = 0; first != NULL && i < player->own.count; i++) {
        const struct witness *const witness = player->own.items[i];

        if (witness->kind != WITNESS_BOT)
            break;
        has_commands |= witness->has_commands;
        for (size_t k = 0; k < witness->reactions_us.count; k++)
            ARRAY_PUSH(&reactions_us, witness->reactions_us.items[k]);
    }
    ARRAY_SORT(&reactions_us, compare_times);
    FACTS_ADD(match->facts, "players", NEW_ROW_ID, INTEGER(match->row_id), TEXT(person->id),
              TEXT(person->name ? person->name : person->id), REAL(player_team(player, INFINITY)),
              TEXT(source), ROW_ID(first ? first->connection->id : 0), INTEGER(has_commands),
              REAL(has_commands ? (double)reactions_us.count : NAN),
              REAL(percentile_ms(reactions_us.items, reactions_us.count, 50)),
              REAL(percentile_ms(reactions_us.items, reactions_us.count, 99)));
    free(reactions_us.items);
}

static void store_events(const struct match *match, const struct player *player)
{
    for (size_t i = 0; i < player->pickups.count; i++) {
        const struct pickup *const pickup = &player->pickups.items[i];
        const struct vector place = vector_is_known(pickup->place)
                                        ? pickup->place
                                        : player_place(player, pickup->at.game_time);

        FACTS_ADD(match->facts, "pickups", INTEGER(match->row_id), INTEGER(player->row_id),
                  WHEN(pickup->at), TEXT(pickup->type ? pickup->type->name : NULL),
                  TEXT(category_name(level_category(match->level, pickup->type))),
                  REAL(pickup->amount), PLACE(place));
    }
    for (size_t i = 0; i < player->mishaps.count; i++) {
        const struct mishap *const mishap = &player->mishaps.items[i];
        const struct vector place = player_place(player, mishap->at.game_time);

        FACTS_ADD(match->facts, "mishaps", INTEGER(match->row_id), INTEGER(player->row_id),
                  WHEN(mishap->at), TEXT(mishap->is_fall ? "fall" : "wall"), PLACE(place));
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
        struct player *const player = &match->players.items[i];

        free(player->own.items);
        free(player->team_changes.items);
        free(player->deaths.items);
        free(player->track.items);
        free(player->orders.items);
        free(player->weapons.items);
        free(player->taken.items);
        free(player->dealt.items);
        free(player->pickups.items);
        free(player->mishaps.items);
    }
    free(match->players.items);
    lookup_free(&match->players_by_id);
}

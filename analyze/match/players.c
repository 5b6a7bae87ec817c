/* Who played, and the one account of each that is believed. */
#include "analyze/match/match.h"

/* What a second witness tells this soon after the first has ended, the first told too. */
static const int64_t HANDOVER_US = SECOND / 4;

/* A player that is further from the nearest sample than this could be anywhere. */
static const double LONGEST_GUESS = 0.5;
static const double LONGEST_UNSEEN = 1.5;

/* A step is a teleport if it is longer than any dodge or fall, with room for bunched reads. */
static const double FASTEST_SPEED = 2000;
static const double STEP_SLACK = 150;

struct player *match_player(const struct match *match, const char *id)
{
    const size_t index = lookup_find(&match->players_by_id, key_of(id));

    return index != NO_INDEX ? &match->players.items[index] : NULL;
}

double player_team(const struct player *player, double game_time)
{
    const size_t count = MOMENTS_UP_TO(&player->team_changes, game_time);

    if (player->team_changes.count == 0)
        return NAN;
    return player->team_changes.items[count > 0 ? count - 1 : 0].team;
}

struct vector player_place(const struct player *player, double game_time)
{
    if (player == NULL)
        return NOWHERE;
    const size_t count = MOMENTS_UP_TO(&player->track, game_time);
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

const char *player_weapon(const struct player *player, double game_time)
{
    const size_t count = player ? MOMENTS_UP_TO(&player->weapons, game_time) : 0;

    return count > 0 ? player->weapons.items[count - 1].weapon : NULL;
}

typedef ARRAY(struct person) person_list;

static void merge_person(person_list *people, struct lookup *by_id, const struct person *person)
{
    const size_t index = lookup_add(by_id, key_of(person->id), people->count);

    if (index == people->count)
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
static void list_players(struct match *match)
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

static void assign_witnesses(const struct match *match, enum witness_kind kind)
{
    for (size_t i = 0; i < match->witnesses.count; i++) {
        struct witness *const witness = match->witnesses.items[i];
        struct player *const player = match_player(match, witness->self);

        if (player != NULL && witness->kind == kind)
            ARRAY_PUSH(&player->own, witness);
    }
}

/* Gives each player what concerns it of what anyone saw. */
static void share_out(const struct match *match, const struct witness *witness)
{
    for (size_t i = 0; i < witness->team_changes.count; i++) {
        struct player *const player = match_player(match, witness->team_changes.items[i].player);

        if (player != NULL)
            ARRAY_PUSH(&player->team_changes, witness->team_changes.items[i]);
    }
    for (size_t i = 0; i < witness->sightings.count; i++) {
        const struct sighting *const seen = &witness->sightings.items[i];
        struct player *const player = match_player(match, seen->player);

        if (player != NULL && player->own.count == 0)
            ARRAY_PUSH(&player->track, (struct sample){seen->at, seen->place, .follows_gap = true});
    }
}

/* Makes the facts that were told after a time the player's. The first list is taken over whole. */
#define ADOPT(list, from, after_us)                                                                \
    ((list)->items = adopt((list)->items, &(list)->count, &(list)->capacity, (from)->items,        \
                           (from)->count, sizeof *(list)->items, after_us),                        \
     (from)->items = NULL, (from)->count = 0)

static void *adopt(void *items, size_t *count, size_t *capacity, void *more, size_t more_count,
                   size_t size, int64_t after_us)
{
    if (items == NULL && after_us < 0) {
        *count = *capacity = more_count;
        return more;
    }
    for (size_t i = 0; i < more_count; i++) {
        const void *const fact = (const char *)more + i * size;

        if (((const struct moment *)fact)->tape_us > after_us) {
            items = array_make_room(items, *count, capacity, size);
            memcpy((char *)items + (*count)++ * size, fact, size);
        }
    }
    free(more);
    return items;
}

static void adopt_facts(struct player *player, struct witness *witness, int64_t after_us)
{
    ADOPT(&player->track, &witness->samples, after_us);
    ADOPT(&player->orders, &witness->orders, after_us);
    ADOPT(&player->weapons, &witness->weapons, after_us);
    ADOPT(&player->taken, &witness->taken, after_us);
    ADOPT(&player->dealt, &witness->dealt, after_us);
    ADOPT(&player->pickups, &witness->pickups, after_us);
    ADOPT(&player->mishaps, &witness->mishaps, after_us);
}

/* An observer hears what its player hears, so each witness counts only after those before it. */
static void adopt_own_facts(struct player *player)
{
    int64_t covered_us = -1;

    for (size_t i = 0; i < player->own.count; i++) {
        struct witness *const witness = player->own.items[i];
        const size_t next_sample = player->track.count;
        const bool overlaps = witness->start_us < covered_us;

        adopt_facts(player, witness, overlaps ? covered_us + HANDOVER_US : -1);
        covered_us = clock_later(covered_us, witness->end_us);
        if (next_sample < player->track.count)
            player->track.items[next_sample].follows_gap = true;
    }
}

static void mark_jumps(struct player *player)
{
    for (size_t i = 0; i < player->track.count; i++) {
        struct sample *const sample = &player->track.items[i];
        const struct sample *const last = i > 0 ? sample - 1 : sample;

        sample->at.game_time = fmax(sample->at.game_time, last->at.game_time);
        const double seconds = sample->at.game_time - last->at.game_time;
        sample->is_jump =
            i == 0 || sample->begins_life || (sample->follows_gap && seconds > LONGEST_UNSEEN) ||
            vector_distance(last->place, sample->place) > STEP_SLACK + FASTEST_SPEED * seconds;
    }
}

/* The weapons of a spawn have ids that nothing on the map has. */
static bool is_handed_out(const struct level *level, const struct pickup *pickup)
{
    const enum category category = level_category(level, pickup->type);

    if (pickup->spawn == SPAWN_LONG_AGO ||
        (category != CATEGORY_WEAPON && category != CATEGORY_OTHER))
        return false;
    if (level->items.count == 0)
        return pickup->spawn == SPAWN_NOW;
    return lookup_find(&level->items_by_id, key_of(pickup->item_id)) == NO_INDEX;
}

static void drop_hand_outs(const struct level *level, struct player *player)
{
    size_t kept = 0;

    for (size_t i = 0; i < player->pickups.count; i++)
        if (!is_handed_out(level, &player->pickups.items[i]))
            player->pickups.items[kept++] = player->pickups.items[i];
    player->pickups.count = kept;
}

void players_gather(struct match *match)
{
    list_players(match);
    assign_witnesses(match, WITNESS_BOT);
    assign_witnesses(match, WITNESS_OBSERVER);
    for (size_t i = 0; i < match->witnesses.count; i++)
        share_out(match, match->witnesses.items[i]);
    for (size_t i = 0; i < match->players.count; i++) {
        struct player *const player = &match->players.items[i];

        MOMENTS_SORT(&player->team_changes);
        MOMENTS_SORT(&player->track);
        adopt_own_facts(player);
        mark_jumps(player);
        drop_hand_outs(match->level, player);
    }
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
    for (size_t i = 0; i < player->own.count && player->own.items[i]->kind == WITNESS_BOT; i++) {
        const struct witness *const witness = player->own.items[i];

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

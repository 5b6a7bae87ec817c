#include "analyze/match/steps.h"

#include "analyze/match/players.h"

/*
 * When a second connection takes over a player, what it reports within this time was already
 * reported by the first. A bot's player leaves with its connection, so a longer time loses little.
 */
static const int64_t HANDOVER_US[] = {
    [CONNECTION_BOT] = 2 * SECOND, [CONNECTION_OBSERVER] = SECOND / 4};

/* A player that was out of sight for longer may have gone any way. */
static const double LONGEST_UNSEEN = 1.5;

/* A step is a teleport if it is longer than any dodge or fall, with room for bunched reads. */
static const double FASTEST_SPEED = 2000;
static const double STEP_SLACK = 150;

static void assign_connections(const struct match *match, enum connection_kind kind)
{
    for (size_t i = 0; i < match->connections.count; i++) {
        struct connection_facts *const facts = match->connections.items[i];
        struct match_player *const player = match_find_player(match, facts->self);

        if (player != NULL && facts->kind == kind)
            ARRAY_PUSH(&player->connections, facts);
    }
}

/* Gives team changes and sightings to the players that they are about. */
static void distribute_facts(const struct match *match, const struct connection_facts *facts)
{
    for (size_t i = 0; i < facts->team_changes.count; i++) {
        struct match_player *const player =
            match_find_player(match, facts->team_changes.items[i].player);

        if (player != NULL)
            ARRAY_PUSH(&player->team_changes, facts->team_changes.items[i]);
    }
    for (size_t i = 0; i < facts->sightings.count; i++) {
        const struct sighting *const seen = &facts->sightings.items[i];
        struct match_player *const player = match_find_player(match, seen->player);

        if (player != NULL && player->connections.count == 0)
            ARRAY_PUSH(&player->track, (struct sample){seen->at, seen->place, .follows_gap = true});
    }
}

/* Moves the facts that came after a time to the end of the list. -1 is before all of them. */
#define APPEND_AFTER(list, from, after_us)                                                         \
    ((list)->items = append_after((list)->items, &(list)->count, &(list)->capacity, (from)->items, \
                                  (from)->count, sizeof *(list)->items, after_us),                 \
     (from)->items = NULL, (from)->count = 0)

static void *append_after(void *items, size_t *count, size_t *capacity, void *more,
                          size_t more_count, size_t size, int64_t after_us)
{
    if (items == NULL && after_us < 0) {
        *count = *capacity = more_count;
        return more;
    }
    for (size_t i = 0; i < more_count; i++) {
        const void *const fact = (const char *)more + i * size;

        if (((const struct fact_time *)fact)->tape_us > after_us) {
            items = array_make_room(items, *count, capacity, size);
            memcpy((char *)items + (*count)++ * size, fact, size);
        }
    }
    free(more);
    return items;
}

static void append_own_facts(struct match_player *player, struct connection_facts *facts,
                             int64_t after_us)
{
    APPEND_AFTER(&player->track, &facts->samples, after_us);
    APPEND_AFTER(&player->moves, &facts->moves, after_us);
    APPEND_AFTER(&player->weapons, &facts->weapons, after_us);
    APPEND_AFTER(&player->taken, &facts->taken, after_us);
    APPEND_AFTER(&player->dealt, &facts->dealt, after_us);
    APPEND_AFTER(&player->pickups, &facts->pickups, after_us);
    APPEND_AFTER(&player->walls_and_falls, &facts->walls_and_falls, after_us);
}

/* An observer hears what its player hears, so a connection counts only once the last has ended. */
static void merge_own_facts(struct match_player *player)
{
    int64_t covered_us = -1;
    int64_t handover_us = -1;

    for (size_t i = 0; i < player->connections.count; i++) {
        struct connection_facts *const facts = player->connections.items[i];
        const size_t next_sample = player->track.count;
        const bool overlaps = facts->start_us < covered_us;

        append_own_facts(player, facts, overlaps ? handover_us : -1);
        handover_us = clock_later(handover_us, facts->end_us + HANDOVER_US[facts->kind]);
        covered_us = clock_later(covered_us, facts->end_us);
        if (next_sample < player->track.count)
            player->track.items[next_sample].follows_gap = true;
    }
}

static void mark_jumps(struct match_player *player)
{
    for (size_t i = 0; i < player->track.count; i++) {
        struct sample *const sample = &player->track.items[i];
        const struct sample *const last = i > 0 ? sample - 1 : sample;

        sample->at.game_time = fmax(sample->at.game_time, last->at.game_time);
        const double seconds = sample->at.game_time - last->at.game_time;
        sample->is_discontinuous =
            i == 0 || sample->begins_life || (sample->follows_gap && seconds > LONGEST_UNSEEN) ||
            vector_distance(last->place, sample->place) > STEP_SLACK + FASTEST_SPEED * seconds;
    }
}

/* The weapons of a spawn have ids that nothing on the map has. */
static bool is_spawn_weapon(const struct level *level, const struct pickup_report *pickup)
{
    const enum category category = level_category(level, pickup->type);

    if (pickup->spawn == SPAWN_LONG_AGO ||
        (category != CATEGORY_WEAPON && category != CATEGORY_OTHER))
        return false;
    if (level->items.count == 0)
        return pickup->spawn == SPAWN_NOW;
    return lookup_find(&level->items_by_id, key_of(pickup->item_id)) == NO_INDEX;
}

static void drop_spawn_weapons(const struct level *level, struct match_player *player)
{
    size_t kept = 0;

    for (size_t i = 0; i < player->pickups.count; i++)
        if (!is_spawn_weapon(level, &player->pickups.items[i]))
            player->pickups.items[kept++] = player->pickups.items[i];
    player->pickups.count = kept;
}

void player_facts_merge(const struct match *match)
{
    assign_connections(match, CONNECTION_BOT);
    assign_connections(match, CONNECTION_OBSERVER);
    for (size_t i = 0; i < match->connections.count; i++)
        distribute_facts(match, match->connections.items[i]);
    for (size_t i = 0; i < match->players.count; i++) {
        struct match_player *const player = &match->players.items[i];

        FACT_TIME_SORT(&player->team_changes);
        FACT_TIME_SORT(&player->track);
        merge_own_facts(player);
        mark_jumps(player);
        drop_spawn_weapons(match->level, player);
    }
}

#include "analyze/match/steps.h"

/* A life lasts beyond its last sample if a death follows within this long. */
static const double LONGEST_SILENCE = 1.5;
static const double DEATH_SLACK = 0.1;

struct life {
    int64_t number;
    double start;
    double end;
    double distance;
    double seconds_moving;
    double ground_distance;
};

/* Seconds, summed by a key. */
struct tally {
    struct lookup by_key;
    ARRAY(struct share) shares;
};

struct share {
    double x, y;        /* of a cell */
    const char *weapon; /* or of a weapon */
    double seconds;
};

struct life_scan {
    const struct match *match;
    const struct match_player *player;
    struct life life;
    size_t deaths_passed;
    size_t weapons_passed;
    struct tally cells;
    struct tally weapons;
    bool stores_occupancy;
    bool stores_positions;
};

static void tally_add(struct tally *tally, uint64_t key, struct share share)
{
    const double seconds = share.seconds;

    share.seconds = 0;
    LOOKUP_ITEM(&tally->by_key, key, &tally->shares, share)->seconds += seconds;
}

static void tally_free(struct tally *tally)
{
    lookup_free(&tally->by_key);
    free(tally->shares.items);
}

/* The player stayed at the sample, with the weapon that it had there, until `until`. */
static void spend_time(struct life_scan *scan, const struct sample *sample, double until)
{
    const struct match_player *const player = scan->player;
    const double seconds = until - sample->at.game_time;
    const double size = scan->match->cell_size;
    const double column = floor(sample->place.x / size);
    const double row = floor(sample->place.y / size);

    if (seconds <= 0)
        return;
    if (scan->stores_occupancy)
        tally_add(&scan->cells, key_of_pair((int64_t)column, (int64_t)row),
                  (struct share){column * size, row * size, .seconds = seconds});
    while (scan->weapons_passed < player->weapons.count &&
           player->weapons.items[scan->weapons_passed].at.game_time <= sample->at.game_time)
        scan->weapons_passed++;
    if (scan->weapons_passed > 0) {
        const char *const weapon = player->weapons.items[scan->weapons_passed - 1].weapon;

        tally_add(&scan->weapons, key_of(weapon),
                  (struct share){.weapon = weapon, .seconds = seconds});
    }
}

static const struct kill *next_death(const struct life_scan *scan)
{
    const struct match_player *const player = scan->player;

    if (scan->deaths_passed == player->deaths.count)
        return NULL;
    return &scan->match->kills.items[player->deaths.items[scan->deaths_passed]];
}

static void begin_life(struct life_scan *scan, const struct sample *sample)
{
    const double start = sample->at.game_time;

    scan->life = (struct life){scan->life.number + 1, start, .end = start};
    while (next_death(scan) != NULL && next_death(scan)->at.game_time < start - DEATH_SLACK)
        scan->deaths_passed++;
}

static void end_life(struct life_scan *scan, const struct sample *last, double next_start)
{
    struct life *const life = &scan->life;
    const struct kill *death = next_death(scan);

    if (death != NULL && death->at.game_time > next_start + DEATH_SLACK)
        death = NULL;
    scan->deaths_passed += death != NULL;
    if (death != NULL && death->at.game_time - life->end <= LONGEST_SILENCE)
        life->end = fmax(life->end, death->at.game_time);
    spend_time(scan, last, life->end);
    ADD_ROW(scan->match->tables, "lives", ID(MATCH, scan->match->row_id),
            ID(PLAYER, scan->player->row_id), INTEGER(life->number), REAL(life->start),
            REAL(life->end), ID(KILL, death ? death->row_id : 0), REAL(life->distance),
            REAL(life->seconds_moving), REAL(life->ground_distance));
}

static void take_step(struct life_scan *scan, const struct sample *from, const struct sample *to)
{
    const double seconds = to->at.game_time - from->at.game_time;
    const double distance = vector_distance(from->place, to->place);
    const double over_ground = hypot(to->place.x - from->place.x, to->place.y - from->place.y);

    scan->life.end = to->at.game_time;
    if (!to->is_discontinuous || !to->follows_gap)
        spend_time(scan, from, to->at.game_time);
    if (to->is_discontinuous)
        return;
    scan->life.distance += distance;
    scan->life.ground_distance += over_ground;
    if (over_ground >= SLOWEST_MOVEMENT * scan->match->scale * seconds)
        scan->life.seconds_moving += seconds;
}

/* Where the player has no connection of its own, a death that others saw divides its lives. */
static bool is_next_life(const struct life_scan *scan, const struct sample *sample)
{
    const struct kill *const death = sample->follows_gap ? next_death(scan) : NULL;

    return sample->begins_life || (death != NULL && death->at.game_time <= sample->at.game_time);
}

static void scan_track(struct life_scan *scan)
{
    const struct match *const match = scan->match;
    const struct match_player *const player = scan->player;

    for (size_t i = 0; i < player->track.count; i++) {
        const struct sample *const sample = &player->track.items[i];
        const bool is_new = i == 0 || is_next_life(scan, sample);

        if (is_new && i > 0)
            end_life(scan, sample - 1, sample->at.game_time);
        if (is_new)
            begin_life(scan, sample);
        else
            take_step(scan, sample - 1, sample);

        /* All who see a player at once tell of the same place. */
        const bool is_repeat = !is_new && sample->at.game_time - sample[-1].at.game_time < 0.005 &&
                               vector_distance(sample->place, sample[-1].place) == 0;
        if (scan->stores_positions && !is_repeat)
            ADD_ROW(match->tables, "positions", ID(MATCH, match->row_id),
                    ID(PLAYER, player->row_id), INTEGER(scan->life.number),
                    REAL(sample->at.game_time), PLACE(sample->place),
                    INTEGER(is_new || sample->is_discontinuous));
    }
    if (player->track.count > 0)
        end_life(scan, &ARRAY_LAST(&player->track), INFINITY);
}

void lives_store(const struct match *match, const struct match_player *player)
{
    struct life_scan scan = {
        .match = match,
        .player = player,
        .stores_occupancy = tables_need(match->tables, "occupancy"),
        .stores_positions = tables_need(match->tables, "positions"),
    };

    scan_track(&scan);
    for (size_t i = 0; i < scan.cells.shares.count; i++) {
        const struct share *const cell = &scan.cells.shares.items[i];

        ADD_ROW(match->tables, "occupancy", ID(MATCH, match->row_id), ID(PLAYER, player->row_id),
                REAL(cell->x), REAL(cell->y), REAL(cell->seconds));
    }
    for (size_t i = 0; i < scan.weapons.shares.count; i++) {
        const struct share *const held = &scan.weapons.shares.items[i];

        ADD_ROW(match->tables, "weapon_time", ID(MATCH, match->row_id), ID(PLAYER, player->row_id),
                TEXT(held->weapon), REAL(held->seconds));
    }
    tally_free(&scan.cells);
    tally_free(&scan.weapons);
}

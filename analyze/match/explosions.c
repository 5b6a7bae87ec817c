/*
 * Guesses when a box of the Explosive Ammo mutator went off. It has no message and no damage type
 * of its own, so the indications are all indirect:
 *
 *   blast        someone beside the box took its kind of damage, and more than the weapon deals or
 *                from an attacker who was not holding that weapon;
 *   projectiles  one of its kind flew straight away from the box, and its owner cannot have
 *                fired it;
 *   vanished     the box went while it was being watched, and nobody was there to take it.
 *
 * An indication is dropped if the box was seen after it, or was known to be gone before it.
 */
#include "analyze/match/steps.h"

#include "analyze/match/players.h"

/* Each is far beyond a real game, and bounds the work. */
enum { MOST_BOXES = 256, MOST_WEAPON_CHANGES = 16, MOST_HITS_SEARCHED = 64 };

static const double BOX_RESPAWN = 18;  /* at the least; the game takes about 27 */
static const double SAME_EVENT = 1.5;  /* indications this close are of one explosion */
static const double SAME_BLAST = 0.12; /* and hits this close of one blast */
static const double TIME_SLACK = 0.3;
static const double PLACE_SLACK = 50;
static const double LONGEST_FLIGHT = 3; /* so a weapon that was held this long ago can still hurt */
static const double FURTHEST_TRACED = 1500;
static const double RUNNING_SPEED = 440;
static const double FIGHT_DISTANCE = 500;

/* From the weakest to the strongest. A pickup only rules the others out. */
enum evidence { PICKED_UP, VANISHED, PROJECTILES, BLAST };

static const char *const evidence_names[] = {NULL, "vanished", "projectiles", "blast"};

struct indication {
    struct fact_time at;
    enum evidence evidence;
    const struct match_player *instigator;
};

struct box_search {
    const struct match *match;
    const struct item *box;
    ARRAY(struct box_sighting) box_sightings;
    ARRAY(struct indication) indications;
};

static bool is_known_to_lack(const struct match_player *player, const char *weapon,
                             double game_time)
{
    if (player == NULL || FACT_TIME_COUNT_UP_TO(&player->weapons, game_time) == 0)
        return false;
    const size_t last = FACT_TIME_COUNT_UP_TO(&player->weapons, game_time + SAME_BLAST);
    const size_t first = FACT_TIME_COUNT_UP_TO(&player->weapons, game_time - LONGEST_FLIGHT);
    for (size_t i = first > 0 ? first - 1 : 0; i < last; i++)
        if (player->weapons.items[i].weapon == weapon || i > first + MOST_WEAPON_CHANGES)
            return false;
    return true;
}

static bool is_in_blast(const struct item *box, const struct game_class *type,
                        const struct match_player *victim, double game_time)
{
    const struct explosive *const explosive = box->type->explosive;

    return type != NULL && type->weapon == box->type->weapon && explosive->radius > 0 &&
           span_equal_nocase(span_of(type->short_name),
                             span_of(class_short_name(explosive->blast_type->class_name))) &&
           vector_distance(player_place(victim, game_time), box->place) <=
               explosive->radius + PLACE_SLACK;
}

static void find_blasts(struct box_search *search)
{
    const struct match *const match = search->match;
    const struct item *const box = search->box;

    for (size_t i = 0; i < match->hits.count; i++) {
        const struct hit *const hit = &match->hits.items[i];

        if (is_in_blast(box, hit->type, hit->victim, hit->at.game_time) &&
            (hit->damage > box->type->explosive->weapon_damage ||
             is_known_to_lack(hit->attacker, box->type->weapon, hit->at.game_time)))
            ARRAY_PUSH(&search->indications, (struct indication){hit->at, BLAST, hit->attacker});
    }
}

static void trace_shot(struct box_search *search, const struct shot *shot)
{
    const struct item *const box = search->box;
    const double speed = vector_length(shot->velocity);
    const double flown = vector_distance(shot->place, box->place);
    const struct vector start = vector_advance(shot->place, shot->velocity, -flown / speed);

    if (!(flown <= FURTHEST_TRACED && vector_distance(start, box->place) <= 10 + flown / 100))
        return;
    struct indication indication = {shot->at, PROJECTILES,
                                    match_find_player_near(search->match, shot->shooter_place,
                                                           shot->at.game_time, 2 * PLACE_SLACK,
                                                           NAN)};
    indication.at.game_time -= flown / speed;

    /* A shot that merely passed the box leads back to where its owner was. */
    const double reach = vector_distance(shot->place, shot->shooter_place) + RUNNING_SPEED;
    const double off_course =
        vector_distance_to_segment(shot->shooter_place, box->place,
                                   vector_advance(shot->place, shot->velocity, -reach / speed));
    const double flight = vector_distance(shot->place, shot->shooter_place) / speed;
    if (off_course > RUNNING_SPEED * flight + 2 * PLACE_SLACK ||
        is_known_to_lack(indication.instigator, box->type->weapon, indication.at.game_time))
        ARRAY_PUSH(&search->indications, indication);
}

static void add_connection_indications(struct box_search *search,
                                       const struct connection_facts *facts)
{
    for (size_t i = 0; i < facts->box_sightings.count; i++)
        if (facts->box_sightings.items[i].item_id == search->box->id)
            ARRAY_PUSH(&search->box_sightings, facts->box_sightings.items[i]);
    for (size_t i = 0; i < facts->shots.count; i++)
        if (facts->shots.items[i].type->weapon == search->box->type->weapon)
            trace_shot(search, &facts->shots.items[i]);
}

static void find_pickups(struct box_search *search, const struct match_player *player)
{
    for (size_t i = 0; i < player->pickups.count; i++) {
        struct indication indication = {player->pickups.items[i].at, PICKED_UP, NULL};

        /* It goes before the vanishing that it explains. */
        indication.at.game_time -= TIME_SLACK;
        if (player->pickups.items[i].item_id == search->box->id)
            ARRAY_PUSH(&search->indications, indication);
    }
}

/* Whoever last hit someone near the box is the likeliest to have hit the box too. */
static const struct match_player *nearby_attacker(const struct box_search *search, double game_time)
{
    const struct match *const match = search->match;
    const size_t count = FACT_TIME_COUNT_UP_TO(&match->hits, game_time + TIME_SLACK);

    for (size_t age = 1; age <= count && age <= MOST_HITS_SEARCHED; age++) {
        const struct hit *const hit = &match->hits.items[count - age];

        if (hit->at.game_time < game_time - SAME_EVENT)
            break;
        if (hit->attacker != NULL && vector_distance(player_place(hit->victim, hit->at.game_time),
                                                     search->box->place) <= FIGHT_DISTANCE)
            return hit->attacker;
    }
    return NULL;
}

static bool could_be_unreported_pickup(const struct box_search *search, double from, double to)
{
    const struct match_player *const nearest =
        match_find_player_near(search->match, search->box->place, (from + to) / 2,
                               RUNNING_SPEED * (to - from) / 2 + 2 * PLACE_SLACK, NAN);

    return nearest != NULL && nearest->connections.count == 0;
}

static void find_vanishings(struct box_search *search)
{
    for (size_t i = 1; i < search->box_sightings.count; i++) {
        const struct box_sighting *const gone = &search->box_sightings.items[i];
        const double last_seen = gone[-1].at.game_time;
        struct indication indication = {gone->at, VANISHED, NULL};

        if (gone->is_there || !gone[-1].is_there)
            continue;
        indication.at.game_time = (last_seen + gone->at.game_time) / 2;
        if (gone->at.game_time - last_seen > 2 * TIME_SLACK ||
            could_be_unreported_pickup(search, last_seen, gone->at.game_time))
            continue;
        indication.instigator = nearby_attacker(search, indication.at.game_time);
        ARRAY_PUSH(&search->indications, indication);
    }
}

static bool is_ruled_out(const struct box_search *search, double game_time)
{
    const struct box_sighting *const box_sightings = search->box_sightings.items;

    if (box_sightings == NULL)
        return false;
    const size_t after = FACT_TIME_COUNT_UP_TO(&search->box_sightings, game_time + TIME_SLACK);
    const size_t before = FACT_TIME_COUNT_UP_TO(&search->box_sightings, game_time - TIME_SLACK);

    if (after < search->box_sightings.count && box_sightings[after].is_there &&
        box_sightings[after].at.game_time < game_time + BOX_RESPAWN)
        return true;
    return before > 0 && !box_sightings[before - 1].is_there &&
           box_sightings[before - 1].at.game_time > game_time - TIME_SLACK - SAME_BLAST &&
           !(before < after && box_sightings[before].is_there);
}

static void store_victims(const struct box_search *search, int64_t explosion_id, double game_time)
{
    const struct match *const match = search->match;

    for (size_t i = FACT_TIME_COUNT_UP_TO(&match->hits, game_time - SAME_BLAST);
         i < match->hits.count && match->hits.items[i].at.game_time <= game_time + SAME_BLAST;
         i++) {
        const struct hit *const hit = &match->hits.items[i];

        if (is_in_blast(search->box, hit->type, hit->victim, hit->at.game_time))
            ADD_ROW(match->tables, "inferred_explosion_victims", ID(EXPLOSION, explosion_id),
                    ID(PLAYER, hit->victim->row_id), INTEGER(hit->damage));
    }
}

static void store_explosion(const struct box_search *search, const struct indication *indication)
{
    const struct match *const match = search->match;
    const struct item *const box = search->box;
    const int64_t id = tables_take_ids(match->tables, ID_EXPLOSION, 1);

    ADD_ROW(match->tables, "inferred_explosions", ID(EXPLOSION, id), ID(MATCH, match->row_id),
            WHEN(indication->at), TEXT(box->id), TEXT(box->type->name), PLACE(box->place),
            ID(PLAYER, player_row_id(indication->instigator)),
            TEXT(evidence_names[indication->evidence]));

    store_victims(search, id, indication->at.game_time);
}

/* Of the indications of one explosion, the strongest gives the time; any may say who did it. */
static struct indication best_indication(const struct box_search *search, size_t first)
{
    const struct indication *const indications = search->indications.items;
    struct indication best = indications[first];
    struct indication best_with_instigator = best;

    for (size_t i = first + 1;
         i < search->indications.count &&
         indications[i].at.game_time <= indications[first].at.game_time + SAME_EVENT;
         i++) {
        if (indications[i].evidence > best.evidence)
            best = indications[i];
        if (indications[i].instigator != NULL &&
            (best_with_instigator.instigator == NULL ||
             indications[i].evidence > best_with_instigator.evidence))
            best_with_instigator = indications[i];
    }
    best.instigator = best_with_instigator.instigator;
    return best;
}

static void store_from_indications(struct box_search *search)
{
    double gone_until = -INFINITY;

    FACT_TIME_SORT(&search->indications);
    for (size_t i = 0; i < search->indications.count; i++) {
        const struct indication *const indication = &search->indications.items[i];

        if (indication->evidence != PICKED_UP) {
            if (indication->at.game_time < gone_until ||
                is_ruled_out(search, indication->at.game_time))
                continue;
            const struct indication best = best_indication(search, i);
            store_explosion(search, &best);
        }
        gone_until = indication->at.game_time + BOX_RESPAWN;
    }
}

static void store_box_explosions(const struct match *match, const struct item *box)
{
    struct box_search search = {.match = match, .box = box};

    for (size_t i = 0; i < match->connections.count; i++)
        add_connection_indications(&search, match->connections.items[i]);
    for (size_t i = 0; i < match->players.count; i++)
        find_pickups(&search, &match->players.items[i]);
    FACT_TIME_SORT(&search.box_sightings);
    find_blasts(&search);
    find_vanishings(&search);
    store_from_indications(&search);
    free(search.box_sightings.items);
    free(search.indications.items);
}

void explosions_store(const struct match *match)
{
    const struct level *const level = match->level;

    for (size_t i = 0; i < level->explosives.count && i < MOST_BOXES; i++)
        store_box_explosions(match, &level->items.items[level->explosives.items[i]]);
}

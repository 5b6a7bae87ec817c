#include "analyze/match/steps.h"

#include "analyze/match/episodes.h"
#include "analyze/match/players.h"

enum { FULL_ADRENALINE = 100 };
/* The beam that sets a shock core off, and what the blast costs on top. */
enum { COMBO_ROUNDS = 1 + 3 };

/* A change of weapon takes about this long. */
static const double SHORTEST_EPISODE = 1;

/* A fight is over after this long with no enemy in view and no damage. */
static const double LONGEST_BREAK = 3;

/* A state holds until the next batch of its life, but not across a gap. */
static const double LONGEST_STATE = 2.5;

struct states {
    const struct match *match;
    const struct match_player *player;
    const struct connection_facts *facts;
    const struct own_state *end;
};

static bool is_last_of_life(const struct states *states, const struct own_state *state)
{
    return state + 1 == states->end || state[1].begins_life;
}

static double seconds_of(const struct states *states, const struct own_state *state)
{
    return is_last_of_life(states, state)
               ? 0
               : fmin(state[1].at.game_time - state->at.game_time, LONGEST_STATE);
}

/* Those of its seconds in which the bot could have done something about it. */
static double seconds_to_act(const struct states *states, const struct own_state *state)
{
    return is_last_of_life(states, state) || state[1].is_in_backlog ? 0 : seconds_of(states, state);
}

static void store_episodes(const struct states *states)
{
    enum { NO_HABIT = 3 };
    struct episode_finder finders[] = {
        {.kind = "worse weapon", .shortest = SHORTEST_EPISODE},
        {.kind = "no ammo", .shortest = SHORTEST_EPISODE},
        {.kind = "full adrenaline"},
        [NO_HABIT] = {.kind = "double damage"},
    };

    for (size_t i = 0; i < COUNT_OF(finders); i++) {
        finders[i].match = states->match;
        finders[i].player = states->player;
    }

    for (const struct own_state *state = states->facts->states.items; state < states->end;
         state++) {
        const bool holds[COUNT_OF(finders)] = {
            state->better_weapon != NULL,
            state->ammo[0] <= 0 && state->weapon != NULL && weapon_tier(state->weapon) > 0,
            state->adrenaline >= FULL_ADRENALINE,
            state->has_double_damage,
        };

        for (size_t i = 0; i < COUNT_OF(finders); i++)
            episodes_note(&finders[i], holds[i] && !is_last_of_life(states, state), state->at,
                          i == NO_HABIT ? seconds_of(states, state)
                                        : seconds_to_act(states, state));
    }
}

static void store_activities(const struct states *states)
{
    const struct own_state *first = states->facts->states.items;
    double seconds = 0;

    for (const struct own_state *state = first; state < states->end; state++) {
        seconds += seconds_of(states, state);
        if (!is_last_of_life(states, state) && state[1].activity == first->activity)
            continue;
        if (first->activity != NULL)
            ADD_ROW(states->match->tables, "state_spans", ID(MATCH, states->match->row_id),
                    ID(PLAYER, states->player->row_id), REAL(first->at.game_time),
                    REAL(state + 1 < states->end ? state[1].at.game_time : INT32_MAX),
                    TEXT(first->activity), REAL(seconds));
        first = state + 1;
        seconds = 0;
    }
}

static bool wields(const struct own_state *state, enum weapon_kind kind)
{
    return strcmp(state->weapon, weapons[kind].name) == 0;
}

/* The server reports no shots, but the ammo goes down. */
static double count_rounds(const struct states *states, const struct own_state *from, bool is_alt)
{
    const struct own_state *const to = from + 1;
    const size_t cost =
        lookup_find(&states->facts->level->ammo_per_shot[is_alt], key_of(from->weapon));
    const double spent =
        fmax(from->ammo[0] - to->ammo[0], is_alt ? from->ammo[1] - to->ammo[1] : 0);

    return from->weapon == to->weapon ? spent / (cost == NO_INDEX ? 1 : (double)cost) : 0;
}

/* `loaded` counts the rounds that the bio rifle has put into globs since it began to charge. */
static double count_shots(const struct states *states, const struct own_state *from, double *loaded)
{
    const bool is_alt = from->is_alt_firing || from[1].is_alt_firing;
    const double rounds = count_rounds(states, from, is_alt);
    const double full_glob = weapons[BIO_RIFLE].modes[1].most_loads;
    const double before = from->is_alt_firing ? *loaded : 0;

    *loaded = before;
    if (!(rounds > 0))
        return 0;
    if (wields(from, BIO_RIFLE) && is_alt) {
        *loaded += rounds;
        return ceil(*loaded / full_glob) - ceil(before / full_glob);
    }
    /* More went than the rifle can fire in that time. The combo's core has been counted. */
    if (wields(from, SHOCK_RIFLE) && rounds >= COMBO_ROUNDS &&
        rounds > 1 + seconds_of(states, from) / weapons[SHOCK_RIFLE].modes[1].interval)
        return rounds - COMBO_ROUNDS;
    return rounds;
}

static void store_shots(const struct states *states)
{
    double loaded = 0;

    for (const struct own_state *state = states->facts->states.items; state < states->end;
         state++) {
        if (is_last_of_life(states, state) || state->weapon == NULL)
            continue;

        const double shots = count_shots(states, state, &loaded);

        if (shots > 0 && weapon_tier(state->weapon) != TIER_TOOL)
            ADD_ROW(states->match->tables, "shots", ID(MATCH, states->match->row_id),
                    ID(PLAYER, states->player->row_id), WHEN(state->at), TEXT(state->weapon),
                    REAL(shots));
    }
}

/* A hit on a team-mate does no damage either, if friendly fire is off. */
static void store_absorbed_hits(const struct states *states)
{
    for (size_t i = 0; i < states->facts->harmless.count; i++) {
        const struct damage_report *const hit = &states->facts->harmless.items[i];
        const struct match_player *const victim = match_find_player(states->match, hit->other);
        const double team = player_team(states->player, hit->at.game_time);

        if (victim != NULL && victim != states->player && hit->type != NULL &&
            (team == NO_TEAM || team != player_team(victim, hit->at.game_time)))
            ADD_ROW(states->match->tables, "absorbed_hits", ID(MATCH, states->match->row_id),
                    ID(PLAYER, states->player->row_id), WHEN(hit->at), ID(PLAYER, victim->row_id),
                    TEXT(hit->type->weapon));
    }
}

static bool is_in_contact(const struct own_state *state)
{
    return state->enemy != NULL || (!state->begins_life && state->health < state[-1].health);
}

static const char *outcome_of(const struct states *states, double start, double end)
{
    const struct match *const match = states->match;
    const char *outcome = "open";

    for (size_t i = FACT_TIME_COUNT_UP_TO(&match->kills, start);
         i < match->kills.count && match->kills.items[i].at.game_time <= end + SHORTEST_EPISODE;
         i++) {
        if (match->kills.items[i].victim == states->player)
            return "lost";
        if (match->kills.items[i].killer == states->player)
            outcome = "won";
    }
    return outcome;
}

/* Returns the fight's last state. */
static const struct own_state *store_fight(const struct states *states,
                                           const struct own_state *first)
{
    const struct own_state *last = first;
    const struct own_state *sight = NULL;
    const struct own_state *shot = NULL;
    double seconds_to_shot = 0;

    for (const struct own_state *state = first;
         state->at.game_time - last->at.game_time <= LONGEST_BREAK; state++) {
        last = is_in_contact(state) ? state : last;
        sight = sight == NULL && state->enemy != NULL ? state : sight;
        if (sight != NULL && shot == NULL && (state->is_shooting || state->is_told_to_shoot))
            shot = state;
        if (sight != NULL && shot == NULL)
            seconds_to_shot += seconds_to_act(states, state);
        if (is_last_of_life(states, state))
            break;
    }
    ADD_ROW(
        states->match->tables, "fights", ID(MATCH, states->match->row_id),
        ID(PLAYER, states->player->row_id), WHEN(first->at),
        REAL(last->at.game_time - first->at.game_time),
        ID(PLAYER, player_row_id(match_find_player(states->match, sight ? sight->enemy : NULL))),
        TEXT(outcome_of(states, first->at.game_time, last->at.game_time)),
        REAL(shot ? seconds_to_shot : NAN), TEXT(first->weapon), REAL(first->health),
        REAL(first->armour), TEXT(last->weapon), REAL(last->health), REAL(last->armour),
        REAL(last->weapon ? weapon_tier(last->weapon) < 2 && last->better_weapon == NULL : NAN));
    return last;
}

void habits_store(const struct match *match, const struct match_player *player)
{
    for (size_t i = 0; i < player_main_connection_count(player); i++) {
        const struct connection_facts *const facts = player->connections.items[i];

        if (facts->states.count == 0)
            continue;
        const struct states states = {match, player, facts,
                                      facts->states.items + facts->states.count};
        store_episodes(&states);
        store_activities(&states);
        store_shots(&states);
        store_absorbed_hits(&states);
        for (const struct own_state *state = facts->states.items; state < states.end; state++)
            if (is_in_contact(state))
                state = store_fight(&states, state);
    }
}

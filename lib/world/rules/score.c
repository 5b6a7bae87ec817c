#include "lib/world/rules/score.h"

#include <limits.h>

enum { KILL_ADRENALINE = 5, FLAG_GAME_KILL_ADRENALINE = 2, CARRIER_BONUS = 2 };

void score_adrenaline(struct player *player, int amount)
{
    player->adrenaline = (int)lesser(player->adrenaline + amount, supplies[ADRENALINE_PILL].limit);
}

void score_kill(struct world *world, struct player *killer, struct player *victim)
{
    const enum game_type type = world->rules.type;
    const bool is_suicide = killer == NULL || killer == victim;
    struct player *const scorer = is_suicide ? victim : killer;
    const int points = is_suicide ? -1 : 1;

    victim->deaths++;
    scorer->score += points;
    if (type == GAME_TEAM_DEATHMATCH)
        world->team_scores[scorer->team] += points;
    if (!is_suicide) {
        score_adrenaline(killer, type == GAME_CAPTURE_THE_FLAG ? FLAG_GAME_KILL_ADRENALINE
                                                               : KILL_ADRENALINE);
        if (type == GAME_CAPTURE_THE_FLAG && world->flags[killer->team].holder == victim)
            killer->score += CARRIER_BONUS;
    }
    score_check_end(world);
}

void score_end_match(struct world *world)
{
    if (!world->has_ended)
        world_add_event(world, (struct event){.type = EVENT_MATCH_ENDED});
    world->has_ended = true;
}

struct lead {
    int best;
    bool is_shared;
};

static void note_score(struct lead *lead, int score)
{
    if (score >= lead->best)
        *lead = (struct lead){score, score == lead->best};
}

static struct lead find_lead(const struct world *world)
{
    struct lead lead = {INT_MIN, false};

    if (world->rules.type == GAME_DEATHMATCH) {
        FOR_EACH_PLAYER (player, world)
            if (player->kind != PLAYER_SPECTATOR)
                note_score(&lead, player->score);
    } else {
        note_score(&lead, world->team_scores[0]);
        note_score(&lead, world->team_scores[1]);
    }
    return lead;
}

int score_best(const struct world *world)
{
    return find_lead(world).best;
}

void score_check_end(struct world *world)
{
    const struct game_rules *const rules = &world->rules;
    const struct lead lead = find_lead(world);

    if ((rules->goal > 0 && lead.best >= rules->goal) ||
        (world_has_reached(world, world->ends_at) && !(rules->has_overtime && lead.is_shared)))
        score_end_match(world);
}

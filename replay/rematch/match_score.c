#include "replay/rematch/match_score.h"

#include "lib/world/rules/world.h"

struct sum {
    double count, score, deaths, team_lead;
};

static void add_seat(struct sum *sum, const struct seat *seat, const struct world *world)
{
    for (size_t i = 0; i < seat->connections.count; i++) {
        const struct standing *const standing = &seat->connections.items[i]->standing;

        if (!seat->connections.items[i]->has_joined)
            continue;
        sum->count++;
        sum->score += standing->score;
        sum->deaths += standing->deaths;
        if (standing->team != NO_TEAM)
            sum->team_lead +=
                world->team_scores[standing->team] - world->team_scores[!standing->team];
    }
}

static double mean_of(double total, double count)
{
    return count > 0 ? total / count : 0;
}

struct match_score match_score_now(const struct simulated_game *game)
{
    const struct world *const world = game->options.server->world;
    struct sum own = {0};
    struct sum others = {0};

    for (size_t i = 0; i < game->options.seat_count; i++)
        add_seat(i == 0 ? &own : &others, &game->seats[i], world);
    FOR_EACH_PLAYER (player, world) {
        others.count += player->kind == PLAYER_BUILT_IN;
        others.score += player->kind == PLAYER_BUILT_IN ? player->score : 0;
    }
    return (struct match_score){world->rules.type == GAME_DEATHMATCH
                                    ? mean_of(own.score, own.count) -
                                          mean_of(others.score, others.count)
                                    : mean_of(own.team_lead, own.count),
                                mean_of(own.deaths, own.count)};
}

const char *match_score_name(enum game_type type)
{
    static const char *const names[] = {
        [GAME_DEATHMATCH] = "frags ahead of the average opponent",
        [GAME_TEAM_DEATHMATCH] = "frags ahead of the other team",
        [GAME_CAPTURE_THE_FLAG] = "captures ahead of the other team",
    };

    return names[type];
}

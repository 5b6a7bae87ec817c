#include "lib/world/rules/flags.h"

#include "lib/world/rules/score.h"

enum { HOME_RADIUS = 48, DROPPED_RADIUS = 24, FLAG_HALF_HEIGHT = 30, SECONDS_TO_LIE = 25 };

enum { CAPTURE_POINTS = 5, CAPTURE_ADRENALINE = 25, RETURN_ADRENALINE = 5, NEAR_A_BASE = 1024 };

static uint64_t bit_of(const struct world *world, const struct player *player)
{
    return UINT64_C(1) << (player - world->players);
}

void flags_send_home(struct world *world, int team)
{
    world->flags[team] = (struct flag){FLAG_HOME, .place = world->map->level->bases[team]};
}

void flags_give(struct world *world, int team, struct player *player)
{
    struct flag *const flag = &world->flags[team];

    if (flag->state == FLAG_HOME)
        flag->first_holder = player;
    flag->state = FLAG_HELD;
    flag->holder = player;
    flag->holders |= bit_of(world, player);
    flag->place = player->body.place;
}

void flags_put_down(struct world *world, int team, struct vector place)
{
    const struct floor_query query = {place, STEP_HEIGHT, 0, NOWHERE, NULL};
    const struct footing footing = floor_find(&world->map->floor, &query);
    struct flag *const flag = &world->flags[team];

    flag->state = FLAG_DROPPED;
    flag->holder = NULL;
    flag->place = (struct vector){place.x, place.y, footing.patch ? footing.height : place.z};
    flag->returns_at = world->time + SECONDS_TO_LIE;
    if (footing.patch != NULL && footing.patch->kind == PATCH_LAVA)
        flags_send_home(world, team);
}

static void capture(struct world *world, struct player *scorer)
{
    const struct flag *const flag = &world->flags[1 - scorer->team];
    const int holders = __builtin_popcountll(flag->holders);

    scorer->score += CAPTURE_POINTS;
    if (flag->first_holder != NULL)
        flag->first_holder->score += CAPTURE_POINTS;
    FOR_EACH_PLAYER (player, world)
        if (flag->holders & bit_of(world, player))
            player->score += (int)clamp(20.0 / holders, 1, CAPTURE_POINTS);
    score_adrenaline(scorer, CAPTURE_ADRENALINE);
    world->team_scores[scorer->team]++;
    flags_send_home(world, 1 - scorer->team);
    score_check_end(world);
}

/* The further from home the flag lay, the more its return is worth. */
static void bring_back(struct world *world, struct player *player)
{
    const struct vector *const bases = world->map->level->bases;
    const struct vector place = world->flags[player->team].place;
    const double from_home = vector_distance(place, bases[player->team]);
    const double from_enemy = vector_distance(place, bases[1 - player->team]);

    if (from_home > NEAR_A_BASE && from_home <= from_enemy)
        player->score += 3;
    else if (from_home > NEAR_A_BASE)
        player->score += from_enemy <= NEAR_A_BASE ? 12 : 5;
    score_adrenaline(player, RETURN_ADRENALINE);
    flags_send_home(world, player->team);
}

static bool touches(const struct player *player, const struct flag *flag)
{
    const int radius = flag->state == FLAG_HOME ? HOME_RADIUS : DROPPED_RADIUS;

    return flag->state != FLAG_HELD &&
           vector_is_near(player->body.place, flag->place, radius + BODY_RADIUS,
                          FLAG_HALF_HEIGHT + BODY_HALF_HEIGHT);
}

void flags_touch(struct world *world, struct player *player)
{
    if (world->rules.type != GAME_CAPTURE_THE_FLAG || player->abilities.picks_up_manually)
        return;
    const struct flag *const own = &world->flags[player->team];
    const struct flag *const other = &world->flags[1 - player->team];

    if (touches(player, other))
        flags_give(world, 1 - player->team, player);
    if (touches(player, own) && own->state == FLAG_DROPPED)
        bring_back(world, player);
    else if (touches(player, own) && other->holder == player)
        capture(world, player);
}

void flags_drop(struct world *world, const struct player *player)
{
    for (int team = 0; team < TEAM_COUNT; team++)
        if (world->flags[team].holder == player)
            flags_put_down(world, team, player->body.place);
}

void flags_tick(struct world *world)
{
    for (int team = 0; team < TEAM_COUNT; team++) {
        struct flag *const flag = &world->flags[team];

        if (flag->state == FLAG_HELD)
            flag->place = flag->holder->body.place;
        else if (flag->state == FLAG_DROPPED && world_has_reached(world, flag->returns_at))
            flags_send_home(world, team);
    }
}

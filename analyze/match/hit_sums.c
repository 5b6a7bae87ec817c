#include "analyze/match/steps.h"

#include "analyze/match/players.h"
#include "lib/game/names.h"
#include "lib/util/rng.h"

/* A hit up to this long before a death has a share in it. */
enum { SHARE_HUNDREDTHS = 1000 };

struct hit_sum {
    const struct hit *first;
    int64_t count;
    int64_t damage;
    double overkill; /* NaN if no hit has any */
};

struct hit_sums {
    struct lookup by_key;
    ARRAY(struct hit_sum) sums;
};

static const struct damage_report *report_of(const struct hit *hit)
{
    return hit->taken != NULL ? hit->taken : hit->dealt;
}

static const char *weapon_of(const struct hit *hit)
{
    return hit->type != NULL ? hit->type->weapon : NULL;
}

static void add(struct hit_sums *all, uint64_t key, const struct hit *hit)
{
    struct hit_sum *const sum =
        LOOKUP_ITEM(&all->by_key, key, &all->sums, (struct hit_sum){hit, .overkill = NAN});
    const double overkill = report_of(hit)->overkill;

    sum->count++;
    sum->damage += (int64_t)hit->damage;
    if (!isnan(overkill))
        sum->overkill = isnan(sum->overkill) ? overkill : sum->overkill + overkill;
}

static void hit_sums_free(struct hit_sums *all)
{
    lookup_free(&all->by_key);
    free(all->sums.items);
}

/* The same for the hits of one row of `damage`. */
static uint64_t key_of_damage(const struct hit *hit)
{
    struct rng players = {key_of_pair(player_row_id(hit->attacker), player_row_id(hit->victim))};
    const uint64_t weapon = weapon_of(hit) != NULL ? names_hash(span_of(weapon_of(hit))) : 0;

    return (rng_next(&players) ^ weapon) * 8 + (report_of(hit)->is_world ? 4 : 0) +
           (hit->taken != NULL ? 2 : 0) + (hit->dealt != NULL);
}

static void store_damage(const struct match *match)
{
    struct hit_sums all = {0};

    for (size_t i = 0; i < match->hits.count; i++)
        add(&all, key_of_damage(&match->hits.items[i]), &match->hits.items[i]);
    for (size_t i = 0; i < all.sums.count; i++) {
        const struct hit_sum *const sum = &all.sums.items[i];
        const struct hit *const hit = sum->first;

        ADD_ROW(match->tables, "damage", ID(MATCH, match->row_id),
                ID(PLAYER, player_row_id(hit->attacker)), ID(PLAYER, player_row_id(hit->victim)),
                TEXT(weapon_of(hit)), INTEGER(report_of(hit)->is_world),
                INTEGER(hit->taken != NULL), INTEGER(hit->dealt != NULL), INTEGER(sum->count),
                INTEGER(sum->damage), REAL(sum->overkill));
    }
    hit_sums_free(&all);
}

/* By the times as the tables have them. */
static double hundredths_to_death(const struct hit *hit)
{
    return round(hit->death->at.game_time * 100) - round(hit->at.game_time * 100);
}

static void store_shares(const struct match *match)
{
    struct hit_sums all = {0};

    for (size_t i = 0; i < match->hits.count; i++) {
        const struct hit *const hit = &match->hits.items[i];

        if (hit->death != NULL && hit->attacker != NULL && hit->attacker != hit->victim &&
            strcmp(hit->death->kind, "kill") == 0 && hundredths_to_death(hit) <= SHARE_HUNDREDTHS)
            add(&all, key_of_pair(hit->death->row_id, hit->attacker->row_id), hit);
    }
    for (size_t i = 0; i < all.sums.count; i++) {
        const struct hit *const hit = all.sums.items[i].first;

        ADD_ROW(match->tables, "kill_shares", ID(MATCH, match->row_id),
                ID(KILL, hit->death->row_id), ID(PLAYER, hit->attacker->row_id),
                INTEGER(hit->attacker == hit->death->killer), INTEGER(all.sums.items[i].damage),
                REAL(fmax(0, hundredths_to_death(hit)) / 100));
    }
    hit_sums_free(&all);
}

void hit_sums_store(const struct match *match)
{
    store_damage(match);
    store_shares(match);
    for (size_t i = 0; i < match->hits.count; i++) {
        const struct hit *const hit = &match->hits.items[i];

        if (hit->death != NULL && report_of(hit)->is_fatal)
            ADD_ROW(match->tables, "kills_with_fatal_hit", ID(KILL, hit->death->row_id));
    }
}

#include "analyze/match/steps.h"

#include "analyze/match/players.h"

/* How far apart two connections can be told of one hit, and how far they usually are. */
static const double WINDOW = 0.35;
static const double SAME_TICK = 0.04;

/* A hit that seems this little later than its victim's death came before it. */
static const double DEATH_SLACK = 0.15;

enum { MOST_CANDIDATES = 512, BEST_FIT = 8 };

static void add_damage_taken(struct match *match, const struct match_player *victim)
{
    for (size_t i = 0; i < victim->taken.count; i++) {
        const struct damage_report *const report = &victim->taken.items[i];

        ARRAY_PUSH(&match->hits, (struct hit){.at = report->at,
                                              .victim = victim,
                                              .attacker = match_find_player(match, report->other),
                                              .taken = report,
                                              .type = report->type,
                                              .damage = report->damage});
    }
}

/* 0 if they cannot be the same hit. */
static int fit_of(const struct hit *taken, const struct hit *dealt)
{
    if (taken->victim != dealt->victim || taken->dealt != NULL || taken->damage != dealt->damage ||
        (taken->attacker != NULL && taken->attacker != dealt->attacker) ||
        (taken->type != NULL && dealt->type != NULL && taken->type != dealt->type))
        return 0;
    return 1 + 4 * (fabs(taken->at.game_time - dealt->at.game_time) <= SAME_TICK) +
           2 * (taken->taken->is_fatal == dealt->dealt->is_fatal) + (taken->attacker != NULL);
}

/* Looks among the first `count` hits, which are the DAMs in time order. */
static struct hit *find_pair(struct hit *hits, size_t count, const struct hit *dealt)
{
    const double time = dealt->at.game_time;
    const size_t first = fact_time_count_up_to(hits, count, sizeof *hits, time - WINDOW);
    struct hit *best = NULL;
    int best_fit = 0;

    for (size_t i = first; i < count && i < first + MOST_CANDIDATES && best_fit < BEST_FIT &&
                           hits[i].at.game_time <= time + WINDOW;
         i++) {
        const int fit = fit_of(&hits[i], dealt);

        if (fit > best_fit) {
            best = &hits[i];
            best_fit = fit;
        }
    }
    return best;
}

static void add_damage_dealt(struct match *match, size_t taken_count,
                             const struct match_player *attacker)
{
    for (size_t i = 0; i < attacker->dealt.count; i++) {
        const struct damage_report *const report = &attacker->dealt.items[i];
        const struct hit hit = {
            .at = report->at,
            .victim = match_find_player(match, report->other),
            .attacker = attacker,
            .dealt = report,
            .type = report->type,
            .damage = report->damage,
        };
        struct hit *const pair = find_pair(match->hits.items, taken_count, &hit);

        if (pair == NULL) {
            ARRAY_PUSH(&match->hits, hit);
            continue;
        }
        pair->attacker = attacker;
        pair->dealt = report;
    }
}

/* `passed` counts the victim's earlier deaths; hits come in time order. */
static struct kill *next_death(const struct match *match, const struct hit *hit, size_t *passed)
{
    for (; *passed < hit->victim->deaths.count; ++*passed) {
        struct kill *const kill = &match->kills.items[hit->victim->deaths.items[*passed]];

        if (kill->at.game_time >= hit->at.game_time - DEATH_SLACK)
            return kill;
    }
    return NULL;
}

static void store_hit(const struct match *match, struct hit *hit)
{
    struct kill *const death = hit->death;
    const struct damage_report *const report = hit->taken ? hit->taken : hit->dealt;
    const bool is_fatal =
        report->is_fatal && death != NULL && death->at.game_time <= hit->at.game_time + WINDOW;

    /* The death may name the attacker that the hit lacks, and the hit the weapon. */
    if (is_fatal && hit->attacker == NULL && !report->is_world)
        hit->attacker = death->killer;
    if (is_fatal && death->weapon == NULL && hit->type != NULL)
        death->weapon = hit->type->weapon;
    ADD_ROW(match->tables, "hits", ID(MATCH, match->row_id), WHEN(hit->at),
            ID(PLAYER, player_row_id(hit->victim)), ID(PLAYER, player_row_id(hit->attacker)),
            INTEGER(hit->damage), TEXT(hit->type ? hit->type->name : NULL),
            TEXT(hit->type ? hit->type->weapon : NULL), INTEGER(report->is_world),
            INTEGER(hit->taken != NULL), INTEGER(hit->dealt != NULL),
            ID(KILL, death ? death->row_id : 0), INTEGER(report->is_fatal), REAL(report->overkill));
}

void hits_store(struct match *match)
{
    size_t *const deaths_passed = xcalloc(match->players.count + 1, sizeof *deaths_passed);

    for (size_t i = 0; i < match->players.count; i++)
        add_damage_taken(match, &match->players.items[i]);
    FACT_TIME_SORT(&match->hits);
    const size_t taken_count = match->hits.count;
    for (size_t i = 0; i < match->players.count; i++)
        add_damage_dealt(match, taken_count, &match->players.items[i]);
    FACT_TIME_SORT(&match->hits);

    for (size_t i = 0; i < match->hits.count; i++) {
        struct hit *const hit = &match->hits.items[i];

        hit->death =
            hit->victim ? next_death(match, hit, &deaths_passed[hit->victim - match->players.items])
                        : NULL;
        store_hit(match, hit);
    }
    free(deaths_passed);
}

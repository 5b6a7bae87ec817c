/*
 * Nothing on the wire names a match. Witnesses are of the same one if they are of the same server
 * and map, no restart lies between them, and their game clocks agree.
 */
#include "analyze/match/group.h"

#include "analyze/match/clock.h"
#include "lib/util/clock.h"

/* How many matches can be under way at once, and how many bots in one. */
enum { MOST_OPEN_GROUPS = 64, MOST_BOTS = 64 };

/* How far apart two connections may be told of the same thing. */
static const int64_t SLACK_US = 2 * SECOND;
static const double GAME_SLACK = 5;

struct group {
    witness_list witnesses;
    const char *map;
    const struct witness *latest_witness; /* the one whose last tick is the latest, or NULL */
    int64_t end_us;
    int64_t closed_us; /* by a restart or a map change; or NEVER */
    int finishes;      /* of the witnesses that lasted to its end */
};

static int compare_starts(const void *first, const void *second)
{
    const struct witness *const a = *(struct witness *const *)first;
    const struct witness *const b = *(struct witness *const *)second;

    return a->start_us != b->start_us ? (a->start_us > b->start_us) - (a->start_us < b->start_us)
                                      : witness_compare_connections(first, second);
}

static struct span server_host(const struct witness *witness)
{
    return connection_host(witness->connection->server_address);
}

static bool is_same_place(const struct group *group, const struct witness *witness)
{
    const struct span host = server_host(witness);
    const struct span group_host = server_host(group->witnesses.items[0]);
    const char *const map = witness->level->map;

    return (map == NULL || group->map == NULL || map == group->map) &&
           (host.size == 0 || group_host.size == 0 || span_equal(host, group_host));
}

/* A bot that is kicked gets FIN too, but alone. */
static bool is_over_for(const struct group *group, const struct witness *witness)
{
    const int64_t middle_us = witness->start_us + (witness->end_us - witness->start_us) / 2;

    if (witness->follows_reset && ARRAY_LAST(&group->witnesses)->connection == witness->connection)
        return true;
    if (middle_us > group->closed_us || (middle_us == group->closed_us && witness->follows_reset))
        return true;
    return group->finishes >= 2 && witness->start_us > group->end_us;
}

/* Whether the game could have got from the group's last tick to this later one. */
static bool could_continue(const struct witness *latest_witness, struct tick tick)
{
    const struct tick last = ARRAY_LAST(&latest_witness->ticks);
    const double expected = clock_seconds(tick.tape_us - last.tape_us) *
                            ticks_rate(latest_witness->ticks.items, latest_witness->ticks.count);
    const bool may_be_paused = latest_witness->speed_changes_us.count > 0;
    const double passed = tick.game_time - last.game_time;

    return passed >= (may_be_paused ? -1 : fmax(-1, expected / 2 - GAME_SLACK)) &&
           passed <= expected * 2 + GAME_SLACK;
}

static bool do_clocks_agree(const struct witness *latest_witness, const struct witness *witness)
{
    const struct tick *const ticks = latest_witness->ticks.items;
    const struct tick first = witness->ticks.items[0];
    const size_t before = ticks_before(ticks, latest_witness->ticks.count, first.tape_us);

    /* A bot that stays dead is sent no batches, so only its clock's direction is known. */
    if (before == latest_witness->ticks.count && latest_witness->end_us > first.tape_us + SLACK_US)
        return first.game_time >= ARRAY_LAST(&latest_witness->ticks).game_time - GAME_SLACK;
    if (before == latest_witness->ticks.count)
        return could_continue(latest_witness, first);
    if (before == 0)
        return could_continue(witness, ticks[0]) ||
               (ticks[0].game_time >= first.game_time - GAME_SLACK &&
                ticks[0].game_time <= ARRAY_LAST(&witness->ticks).game_time);
    return first.game_time >= ticks[before - 1].game_time - GAME_SLACK &&
           first.game_time <= ticks[before].game_time + GAME_SLACK;
}

/* One game cannot have two bots of one id at once, but two servers that started together will. */
static bool has_same_bot(const struct group *group, const struct witness *witness)
{
    const size_t count = group->witnesses.count;

    for (size_t age = 1; age <= count && age <= MOST_BOTS; age++) {
        const struct witness *const other = group->witnesses.items[count - age];

        if (witness->kind == WITNESS_BOT && other->kind == WITNESS_BOT && witness->self != NULL &&
            other->self == witness->self && other->end_us > witness->start_us + SLACK_US)
            return true;
    }
    return false;
}

static bool belongs_to(const struct group *group, const struct witness *witness)
{
    if (!is_same_place(group, witness) || is_over_for(group, witness) ||
        has_same_bot(group, witness))
        return false;
    if (group->latest_witness != NULL && witness->ticks.count > 0)
        return do_clocks_agree(group->latest_witness, witness);
    return witness->start_us <= group->end_us + SLACK_US;
}

static void add_to(struct group *group, struct witness *witness)
{
    const struct witness *const latest_witness = group->latest_witness;

    ARRAY_PUSH(&group->witnesses, witness);
    if (group->map == NULL)
        group->map = witness->level->map;
    if (witness->ticks.count > 0 &&
        (latest_witness == NULL ||
         ARRAY_LAST(&witness->ticks).tape_us > ARRAY_LAST(&latest_witness->ticks).tape_us))
        group->latest_witness = witness;
    if (witness->ending == ENDING_RESTART || witness->ending == ENDING_MAP_CHANGE)
        group->closed_us = clock_earlier(group->closed_us, witness->end_us);

    if (witness->end_us > group->end_us + SLACK_US)
        group->finishes = 0;
    group->end_us = clock_later(group->end_us, witness->end_us);
    if (witness->ending == ENDING_FINISH && witness->end_us >= group->end_us - SLACK_US)
        group->finishes += witness->kind == WITNESS_CONTROL ? 2 : 1;
}

static struct group *find_group(struct group *groups, size_t count, const struct witness *witness)
{
    for (size_t age = 1; age <= count && age <= MOST_OPEN_GROUPS; age++)
        if (belongs_to(&groups[count - age], witness))
            return &groups[count - age];
    return NULL;
}

/* A connection that only shook hands saw no match. */
static bool saw_play(const witness_list *witnesses)
{
    for (size_t i = 0; i < witnesses->count; i++) {
        const struct witness *const witness = witnesses->items[i];

        if (witness->ticks.count + witness->samples.count + witness->deaths.count > 0 ||
            witness->self != NULL)
            return true;
    }
    return false;
}

/* Whether no witness that begins at that time or later is to be expected in it. */
static bool is_settled(const struct group *group, const struct group *newest, int64_t time_us)
{
    if (time_us == NEVER)
        return true;
    const bool is_followed = newest->witnesses.items[0]->start_us > group->end_us;
    return time_us > group->end_us &&
           (group->finishes >= 2 || time_us > group->closed_us ||
            (time_us > group->end_us + SLACK_US && is_followed &&
             (saw_play(&newest->witnesses) || !saw_play(&group->witnesses))));
}

static void add_all(witness_list *list, const witness_list *more)
{
    for (size_t i = 0; i < more->count; i++)
        ARRAY_PUSH(list, more->items[i]);
}

group_list group_witnesses(witness_list *waiting, int64_t complete_us, witness_list *taken)
{
    ARRAY(struct group) groups = {0};
    group_list matches = {0};
    size_t grouped = 0;

    ARRAY_SORT(waiting, compare_starts);
    for (; grouped < waiting->count && waiting->items[grouped]->start_us < complete_us; grouped++) {
        struct group *group = find_group(groups.items, groups.count, waiting->items[grouped]);

        if (group == NULL) {
            ARRAY_PUSH(&groups, (struct group){.closed_us = NEVER});
            group = &ARRAY_LAST(&groups);
        }
        add_to(group, waiting->items[grouped]);
    }
    ARRAY_REMOVE(waiting, 0, grouped);

    size_t settled = 0;
    while (settled < groups.count &&
           is_settled(&groups.items[settled], &ARRAY_LAST(&groups), complete_us))
        settled++;
    for (size_t i = 0; i < groups.count; i++) {
        const witness_list *const members = &groups.items[i].witnesses;

        add_all(i < settled ? taken : waiting, members);
        if (i < settled && saw_play(members))
            ARRAY_PUSH(&matches, *members);
        else
            free(members->items);
    }
    free(groups.items);
    return matches;
}

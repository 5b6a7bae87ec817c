/*
 * Nothing on the wire names a match. Two connections saw the same one if they had the same server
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
    facts_list connections;
    const char *map;
    const struct connection_facts *latest; /* the one whose last tick is the latest, or NULL */
    int64_t end_us;
    int64_t closed_us; /* by a restart or a map change; or NEVER */
    int finishes; /* FINs at its end: 2 end the match, and a control connection's counts as 2 */
};

static int compare_starts(const void *first, const void *second)
{
    const struct connection_facts *const a = *(struct connection_facts *const *)first;
    const struct connection_facts *const b = *(struct connection_facts *const *)second;

    return a->start_us != b->start_us ? (a->start_us > b->start_us) - (a->start_us < b->start_us)
                                      : connection_facts_compare(first, second);
}

static struct span server_host(const struct connection_facts *facts)
{
    return connection_host(facts->connection->server_address);
}

static bool is_same_place(const struct group *group, const struct connection_facts *facts)
{
    const struct span host = server_host(facts);
    const struct span group_host = server_host(group->connections.items[0]);
    const char *const map = facts->level->map;

    return run_facts_is_simulated(facts->run) ==
               run_facts_is_simulated(group->connections.items[0]->run) &&
           (map == NULL || group->map == NULL || map == group->map) &&
           (host.size == 0 || group_host.size == 0 || span_equal(host, group_host));
}

/* A bot that is kicked gets FIN too, but alone. */
static bool is_over_for(const struct group *group, const struct connection_facts *facts)
{
    const int64_t middle_us = facts->start_us + (facts->end_us - facts->start_us) / 2;

    if (facts->follows_reset && ARRAY_LAST(&group->connections)->connection == facts->connection)
        return true;
    if (middle_us > group->closed_us || (middle_us == group->closed_us && facts->follows_reset))
        return true;
    return group->finishes >= 2 && facts->start_us > group->end_us;
}

/* The game time that may have passed before the tick was recorded. */
static double waited(const struct connection_facts *facts, struct tick tick)
{
    return clock_seconds(tick.waited_us) * ticks_rate(facts->ticks.items, facts->ticks.count);
}

/* Whether the game could have got from the group's last tick to this later one. */
static bool could_continue(const struct connection_facts *latest, struct tick tick)
{
    const struct tick last = ARRAY_LAST(&latest->ticks);
    const double expected = clock_seconds(tick.tape_us - last.tape_us) *
                            ticks_rate(latest->ticks.items, latest->ticks.count);
    const bool may_be_paused = latest->speed_changes_us.count > 0;
    const double passed = tick.game_time - last.game_time;

    return passed >=
               (may_be_paused ? -1 : fmax(-1, expected / 2 - GAME_SLACK)) - waited(latest, tick) &&
           passed <= expected * 2 + GAME_SLACK + waited(latest, last);
}

static bool do_clocks_agree(const struct connection_facts *latest,
                            const struct connection_facts *facts)
{
    const struct tick *const ticks = latest->ticks.items;
    const struct tick first = facts->ticks.items[0];
    const size_t before = ticks_before(ticks, latest->ticks.count, first.tape_us);

    /* A bot that stays dead is sent no batches, so only its clock's direction is known. */
    if (before == latest->ticks.count && latest->end_us > first.tape_us + SLACK_US)
        return first.game_time >= ARRAY_LAST(&latest->ticks).game_time - GAME_SLACK;
    if (before == latest->ticks.count)
        return could_continue(latest, first);
    if (before == 0)
        return could_continue(facts, ticks[0]) ||
               (ticks[0].game_time >= first.game_time - GAME_SLACK &&
                ticks[0].game_time <= ARRAY_LAST(&facts->ticks).game_time);
    return first.game_time >= ticks[before - 1].game_time - GAME_SLACK - waited(latest, first) &&
           first.game_time <= ticks[before].game_time + GAME_SLACK + waited(latest, ticks[before]);
}

/* One game cannot have two bots of one id at once, but two servers that started together will. */
static bool has_same_bot(const struct group *group, const struct connection_facts *facts)
{
    const size_t count = group->connections.count;

    for (size_t age = 1; age <= count && age <= MOST_BOTS; age++) {
        const struct connection_facts *const other = group->connections.items[count - age];

        if (facts->kind == CONNECTION_BOT && other->kind == CONNECTION_BOT && facts->self != NULL &&
            other->self == facts->self && other->end_us > facts->start_us + SLACK_US)
            return true;
    }
    return false;
}

static bool belongs_to(const struct group *group, const struct connection_facts *facts)
{
    if (!is_same_place(group, facts) || is_over_for(group, facts) || has_same_bot(group, facts))
        return false;
    if (group->latest != NULL && facts->ticks.count > 0)
        return do_clocks_agree(group->latest, facts);
    return facts->start_us <= group->end_us + SLACK_US;
}

static void add_to(struct group *group, struct connection_facts *facts)
{
    const struct connection_facts *const latest = group->latest;

    ARRAY_PUSH(&group->connections, facts);
    if (group->map == NULL)
        group->map = facts->level->map;
    if (facts->ticks.count > 0 &&
        (latest == NULL || ARRAY_LAST(&facts->ticks).tape_us > ARRAY_LAST(&latest->ticks).tape_us))
        group->latest = facts;
    if (facts->ending == ENDING_RESTART || facts->ending == ENDING_MAP_CHANGE)
        group->closed_us = clock_earlier(group->closed_us, facts->end_us);

    if (facts->end_us > group->end_us + SLACK_US)
        group->finishes = 0;
    group->end_us = clock_later(group->end_us, facts->end_us);
    if (facts->ending == ENDING_FINISH && facts->end_us >= group->end_us - SLACK_US)
        group->finishes += facts->kind == CONNECTION_CONTROL ? 2 : 1;
}

static struct group *find_group(struct group *groups, size_t count,
                                const struct connection_facts *facts)
{
    for (size_t age = 1; age <= count && age <= MOST_OPEN_GROUPS; age++)
        if (belongs_to(&groups[count - age], facts))
            return &groups[count - age];
    return NULL;
}

/* A connection that only shook hands saw no match. */
static bool saw_play(const facts_list *connections)
{
    for (size_t i = 0; i < connections->count; i++) {
        const struct connection_facts *const facts = connections->items[i];

        if (facts->ticks.count + facts->samples.count + facts->deaths.count > 0 ||
            facts->self != NULL)
            return true;
    }
    return false;
}

/* Whether no connection that begins at that time or later can still join the group. */
static bool is_complete(const struct group *group, const struct group *newest, int64_t time_us)
{
    if (time_us == NEVER)
        return true;
    const bool is_followed = newest->connections.items[0]->start_us > group->end_us;
    return time_us > group->end_us &&
           (group->finishes >= 2 || time_us > group->closed_us ||
            (time_us > group->end_us + SLACK_US && is_followed &&
             (saw_play(&newest->connections) || !saw_play(&group->connections))));
}

typedef ARRAY(struct group) open_groups;

/* Moves the facts that began before that time out of `waiting`. */
static open_groups make_groups(facts_list *waiting, int64_t complete_us)
{
    open_groups groups = {0};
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
    return groups;
}

group_list group_by_match(facts_list *waiting, int64_t complete_us, facts_list *taken)
{
    const open_groups groups = make_groups(waiting, complete_us);
    group_list matches = {0};

    size_t complete = 0;
    while (complete < groups.count &&
           is_complete(&groups.items[complete], &ARRAY_LAST(&groups), complete_us))
        complete++;
    for (size_t i = 0; i < groups.count; i++) {
        const facts_list *const members = &groups.items[i].connections;

        facts_list *const destination = i < complete ? taken : waiting;

        ARRAY_APPEND(destination, members);
        if (i < complete && saw_play(members))
            ARRAY_PUSH(&matches, *members);
        else
            free(members->items);
    }
    free(groups.items);
    return matches;
}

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

/* In the order they were read, where they start together. */
struct entry {
    struct witness *witness;
    size_t order;
};

static int compare_entries(const void *first, const void *second)
{
    const struct entry *const a = first;
    const struct entry *const b = second;

    if (a->witness->start_us != b->witness->start_us)
        return a->witness->start_us < b->witness->start_us ? -1 : 1;
    return (a->order > b->order) - (a->order < b->order);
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

group_list group_witnesses(const witness_list *witnesses)
{
    struct entry *const entries = xcalloc(witnesses->count + 1, sizeof *entries);
    ARRAY(struct group) groups = {0};
    group_list matches = {0};

    for (size_t i = 0; i < witnesses->count; i++)
        entries[i] = (struct entry){witnesses->items[i], i};
    qsort(entries, witnesses->count, sizeof *entries, compare_entries);
    for (size_t i = 0; i < witnesses->count; i++) {
        struct group *group = find_group(groups.items, groups.count, entries[i].witness);

        if (group == NULL) {
            ARRAY_PUSH(&groups, (struct group){.closed_us = NEVER});
            group = &ARRAY_LAST(&groups);
        }
        add_to(group, entries[i].witness);
    }
    for (size_t i = 0; i < groups.count; i++) {
        if (saw_play(&groups.items[i].witnesses))
            ARRAY_PUSH(&matches, groups.items[i].witnesses);
        else
            free(groups.items[i].witnesses.items);
    }
    free(groups.items);
    free(entries);
    return matches;
}

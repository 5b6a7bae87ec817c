#include "analyze/read/connection_facts.h"

enum { COST_OF_EVENT = 10 };

int connection_facts_compare(const void *first, const void *second)
{
    const struct connection_facts *const a = *(struct connection_facts *const *)first;
    const struct connection_facts *const b = *(struct connection_facts *const *)second;

    if (a->connection->id != b->connection->id)
        return a->connection->id < b->connection->id ? -1 : 1;
    return (a->number > b->number) - (a->number < b->number);
}

size_t connection_facts_cost(const struct connection_facts *facts)
{
    const size_t events = facts->deaths.count + facts->taken.count + facts->dealt.count +
                          facts->pickups.count + facts->walls_and_falls.count +
                          facts->objectives.count + facts->departures.count;
    size_t cost = (COST_OF_EVENT - 1) * events + facts->departures.count + facts->ticks.count +
                  facts->speed_changes_us.count + facts->people.count;

#define ADD_FACTS(name) cost += facts->name.count;
    TIMED_FACTS(ADD_FACTS)
#undef ADD_FACTS
    return cost;
}

static void *copy_of(const void *items, size_t count, size_t item_size)
{
    return count > 0 ? memcpy(xreallocarray(NULL, count, item_size), items, count * item_size)
                     : NULL;
}

struct connection_facts *connection_facts_copy(struct connection_facts *facts)
{
    struct connection_facts *const copy = copy_of(facts, 1, sizeof *facts);

#define COPY_FACTS(name)                                                                           \
    copy->name.items = copy_of(facts->name.items, facts->name.count, sizeof *facts->name.items);   \
    copy->name.capacity = facts->name.count;
    TIMED_FACTS(COPY_FACTS)
    OTHER_FACTS(COPY_FACTS)
#undef COPY_FACTS
    copy->command_texts = (struct buffer){0};
    buffer_append(&copy->command_texts, buffer_span(&facts->command_texts));
    copy->lint = lint_findings_copy(&facts->lint);
    copy->original = facts;
    copy->level->users++;
    return copy;
}

void connection_facts_free(struct connection_facts *facts)
{
#define FREE_FACTS(name) free(facts->name.items);
    TIMED_FACTS(FREE_FACTS)
    OTHER_FACTS(FREE_FACTS)
#undef FREE_FACTS
    buffer_free(&facts->command_texts);
    lint_findings_free(&facts->lint);
    if (--facts->level->users == 0)
        level_free(facts->level);
    free(facts);
}

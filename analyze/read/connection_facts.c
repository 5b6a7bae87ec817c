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

void connection_facts_free(struct connection_facts *facts)
{
#define FREE_FACTS(name) free(facts->name.items);
    TIMED_FACTS(FREE_FACTS)
#undef FREE_FACTS
    free(facts->ticks.items);
    free(facts->speed_changes_us.items);
    free(facts->reactions_us.items);
    free(facts->lateness_us.items);
    free(facts->departures.items);
    free(facts->people.items);
    free(facts->skipped.items);
    lint_findings_free(&facts->lint);
    if (--facts->level->users == 0)
        level_free(facts->level);
    free(facts);
}

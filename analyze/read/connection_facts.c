#include "analyze/read/connection_facts.h"

enum { WEIGHT_OF_EVENT = 10 };

int witness_compare_connections(const void *first, const void *second)
{
    const struct witness *const a = *(struct witness *const *)first;
    const struct witness *const b = *(struct witness *const *)second;

    if (a->connection->id != b->connection->id)
        return a->connection->id < b->connection->id ? -1 : 1;
    return (a->number > b->number) - (a->number < b->number);
}

size_t witness_weight(const struct witness *witness)
{
    const size_t events = witness->deaths.count + witness->taken.count + witness->dealt.count +
                          witness->pickups.count + witness->mishaps.count +
                          witness->objectives.count + witness->departures.count;
    size_t weight = (WEIGHT_OF_EVENT - 1) * events + witness->departures.count +
                    witness->ticks.count + witness->speed_changes_us.count + witness->people.count;

#define ADD_FACTS(name) weight += witness->name.count;
    WITNESS_FACTS(ADD_FACTS)
#undef ADD_FACTS
    return weight;
}

void witness_free(struct witness *witness)
{
#define FREE_FACTS(name) free(witness->name.items);
    WITNESS_FACTS(FREE_FACTS)
#undef FREE_FACTS
    free(witness->ticks.items);
    free(witness->speed_changes_us.items);
    free(witness->reactions_us.items);
    free(witness->lateness_us.items);
    free(witness->departures.items);
    free(witness->people.items);
    free(witness->skipped.items);
    lint_findings_free(&witness->lint);
    if (--witness->level->users == 0)
        level_free(witness->level);
    free(witness);
}

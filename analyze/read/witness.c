#include "analyze/read/witness.h"

static void witness_free(struct witness *witness)
{
#define FREE_FACTS(name) free(witness->name.items);
    WITNESS_FACTS(FREE_FACTS)
#undef FREE_FACTS
    free(witness->ticks.items);
    free(witness->pace_changes_us.items);
    free(witness->reactions_us.items);
    free(witness->people.items);
    free(witness->skipped.items);
    free(witness);
}

void testimony_free(struct testimony *testimony)
{
    for (size_t i = 0; i < testimony->witnesses.count; i++)
        witness_free(testimony->witnesses.items[i]);
    for (size_t i = 0; i < testimony->levels.count; i++)
        level_free(testimony->levels.items[i]);
    free(testimony->witnesses.items);
    free(testimony->levels.items);
    names_free(&testimony->names);
}

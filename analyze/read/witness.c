#include "analyze/read/witness.h"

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
    free(witness);
}

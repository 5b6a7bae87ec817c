/* Reads all of a tape's connections into witnesses. */
#ifndef GBTAPE_ANALYZE_READ_TAPE_WITNESSES_H
#define GBTAPE_ANALYZE_READ_TAPE_WITNESSES_H

#include "analyze/read/witness.h"
#include "lib/tape/read/tape.h"

/* Zeroed, it is empty. */
struct findings {
    witness_list witnesses;
    ARRAY(struct level *) levels;
};

/* It lasts no longer than the tape is open. */
struct testimony {
    struct findings findings;
    struct name_pool names;
};

void testimony_read(struct testimony *testimony, struct tape *tape);
void testimony_free(struct testimony *testimony);

#endif

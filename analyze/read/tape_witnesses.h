/* Reads all of a tape's connections into witnesses. */
#ifndef GBTAPE_ANALYZE_READ_TAPE_WITNESSES_H
#define GBTAPE_ANALYZE_READ_TAPE_WITNESSES_H

#include "analyze/read/witness.h"
#include "lib/tape/read/tape.h"

/* It lasts no longer than the tape is open. */
struct tape_witnesses {
    struct findings findings;
    struct name_pool names;
};

void tape_witnesses_read(struct tape_witnesses *witnesses, struct tape *tape, enum detail detail);
void tape_witnesses_free(struct tape_witnesses *witnesses);

#endif

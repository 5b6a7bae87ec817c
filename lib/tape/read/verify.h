/* Looks for damage and gaps. What is found is added to the tape's flaws (see tape_flaw). */
#ifndef GBTAPE_TAPE_READ_VERIFY_H
#define GBTAPE_TAPE_READ_VERIFY_H

#include "lib/tape/read/tape.h"

/* Quick: finds gaps, and blocks that are missing or fail their checksums, without decoding. */
void verify_checksums(struct tape *tape);

/* Decodes every block, reads every row, and has SQLite check the file. */
void verify_everything(struct tape *tape);

#endif

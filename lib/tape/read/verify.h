/* Reads all of a tape and says what is wrong with it. */
#ifndef GBTAPE_TAPE_READ_VERIFY_H
#define GBTAPE_TAPE_READ_VERIFY_H

#include <stdio.h>

#include "lib/tape/read/tape.h"

/* Finds the gaps, and the blocks that are missing or fail their checksums, without decoding any. */
void verify_checksums(struct tape *tape);

/* With a `recovery_path`, what can be read is also saved there. False if either cannot be done. */
bool verify_tape(const char *path, const char *recovery_path, FILE *report, bool *is_whole,
                 struct error *error);

#endif

/* How a tape is to be written. */
#ifndef GBTAPE_TAPE_WRITE_WRITER_OPTIONS_H
#define GBTAPE_TAPE_WRITE_WRITER_OPTIONS_H

#include <stdbool.h>

struct writer_options {
    /* Live: each writer_flush commits. Otherwise everything is one transaction. */
    bool is_live;
    bool keeps_passwords;
    bool keeps_ties; /* for a copy that is not written in the tape's order */
    bool must_be_new;
    bool replaces; /* a file of that name, once the new tape is whole */
};

#endif

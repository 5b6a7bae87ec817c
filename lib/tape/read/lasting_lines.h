/* Those of the server's lines so far that a bot must have had to believe what it does now. */
#ifndef GBTAPE_TAPE_READ_LASTING_LINES_H
#define GBTAPE_TAPE_READ_LASTING_LINES_H

#include "lib/protocol/types.h"
#include "lib/util/array.h"
#include "lib/util/lookup.h"

struct belief {
    int64_t time_us;
    char *text; /* NULL once it no longer holds */
    size_t size;
};

/* Zeroed, it is empty. */
struct beliefs {
    ARRAY(struct belief) lines;
    ARRAY(size_t) inventory; /* indexes of the lines of this life */
    ARRAY(size_t) settings;  /* of the latest of each kind */
    struct lookup setting_kinds;
};

/* Whether a line of this type can still count after the bot's next death. */
bool beliefs_outlive_death(enum message_type type);

void beliefs_note(struct beliefs *beliefs, int64_t time_us, struct span line);
void beliefs_free(struct beliefs *beliefs);

#endif

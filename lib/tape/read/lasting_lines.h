/* The server's lines whose effect lasts, such as the inventory. A mid-match start needs them. */
#ifndef GBTAPE_TAPE_READ_LASTING_LINES_H
#define GBTAPE_TAPE_READ_LASTING_LINES_H

#include "lib/protocol/types.h"
#include "lib/util/array.h"
#include "lib/util/lookup.h"

struct lasting_line {
    int64_t time_us;
    char *text; /* NULL once it no longer holds */
    size_t size;
};

/* Zeroed, it is empty. */
struct lasting_lines {
    ARRAY(struct lasting_line) lines;
    ARRAY(size_t) inventory; /* indexes of the lines of this life */
    ARRAY(size_t) settings;  /* of the latest of each kind */
    struct lookup setting_kinds;
};

/* Whether a line of this type can still count after the bot's next death. */
bool lasting_lines_outlive_death(enum message_type type);

void lasting_lines_note(struct lasting_lines *lasting, int64_t time_us, struct span line);
void lasting_lines_free(struct lasting_lines *lasting);

#endif

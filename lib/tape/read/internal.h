/* What the parts of lib/tape that read know of an open tape. */
#ifndef GBTAPE_TAPE_READ_INTERNAL_H
#define GBTAPE_TAPE_READ_INTERNAL_H

#include "lib/tape/database.h"
#include "lib/tape/read/store.h"
#include "lib/tape/read/tape_state.h"

struct tape {
    char *path;
    struct database database;
    struct store *store;
    struct header_row header;
    enum tape_state state;
    ARRAY(struct connection) connections;
    ARRAY(struct run) runs;
    uint64_t refreshes;

    bool is_quiet;       /* it prints no warnings */
    ARRAY(char *) flaws; /* the first of them */
    size_t flaw_count;
};

void tape_add_flaw(struct tape *tape, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

#endif

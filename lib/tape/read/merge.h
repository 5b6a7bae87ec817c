/* Reads the records of many connections in the tape's order. */
#ifndef GBTAPE_TAPE_READ_MERGE_H
#define GBTAPE_TAPE_READ_MERGE_H

#include "lib/tape/read/tape.h"
#include "lib/tape/record.h"

/* Which part of a tape to read. Zeroed, it is all of it. */
struct selection {
    int64_t connection;                                                      /* 0 for every one */
    bool (*wants)(const struct connection *connection, const void *context); /* may be NULL */
    const void *context;
    int64_t from_us; /* whole blocks before it are skipped; see cursor_skip_to */
};

/* No connection before this one is selected. */
size_t selection_first_index(const struct selection *selection, const struct tape *tape);

struct merge_item {
    int64_t connection;
    size_t index; /* for tape_connection_at */
    bool is_last; /* of a connection that will have no more */
    struct record record;
};

struct merge;

struct merge *merge_open(struct tape *tape, const struct selection *selection);
void merge_close(struct merge *merge);

/* The item's bytes last until the next call. After tape_refresh there may be more. */
bool merge_next(struct merge *merge, struct merge_item *item);

#endif

/*
 * What recording live asks of the database file: a write-ahead log, so that readers never hold up
 * the writer; frequent checkpoints; and room kept back to say what was lost on a full disk.
 */
#ifndef GBTAPE_TAPE_WRITE_LIVE_H
#define GBTAPE_TAPE_WRITE_LIVE_H

#include <stdint.h>

#include "lib/tape/database.h"

struct live_file {
    int reserve_fd; /* -1 if there is no reserve */
    int64_t next_checkpoint_us;
};

bool live_begin(struct live_file *live, const struct database *database, const char *path,
                struct error *error);

/* Syncs the log and copies it into the main file, if that is due or `is_urgent`. */
void live_checkpoint(struct live_file *live, const struct database *database, bool is_urgent);

void live_release_reserve(struct live_file *live, const struct database *database);

/* Shrinks the file by the pages that the journal no longer uses, if the disk allows. */
void live_give_back_pages(const struct database *database);

/* Leaves one file that opens from a read-only folder. False if a reader or the disk prevents it. */
bool live_end(const struct database *database, struct error *error);

#endif

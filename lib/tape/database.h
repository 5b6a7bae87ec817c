/* A tape as a file: recognising, locking, creating and opening it safely. */
#ifndef GBTAPE_TAPE_DATABASE_H
#define GBTAPE_TAPE_DATABASE_H

#include <sqlite3.h>
#include <stdint.h>

#include "lib/tape/write/writer_options.h"
#include "lib/util/draft.h"

struct database {
    sqlite3 *db;
    int fd;          /* holds the writer's lock, or asks about it */
    int64_t version; /* of the format */
    int64_t page_size;
    enum { FILE_EXISTED, FILE_WAS_EMPTY, FILE_WAS_ABSENT } origin;
    struct draft draft; /* of a new tape that is not live */
    bool may_replace;
};

/* Makes SQLite's lack of memory fatal, or it would look like damage. Not for the extension. */
void database_exit_when_out_of_memory(void);

bool database_open_to_read(struct database *database, const char *path, struct error *error);

/* Takes the writer's lock and creates a tape that is not there. Changes nothing in one that is. */
bool database_open_to_write(struct database *database, const char *path,
                            struct writer_options options, struct error *error);

bool database_has_writer(const struct database *database);
bool database_has_signature(int fd);

/* Runs statements that return nothing of interest. */
bool database_run(const struct database *database, const char *sql, struct error *error);

/* Puts the last failure in words, with the system's reason if it has one. */
void database_explain(const struct database *database, struct error *error);

void database_close(struct database *database);

/* Closes it, and gives a new tape its name. */
bool database_finish(struct database *database, const char *path, struct error *error);

/* Closes it, and removes the tape that database_open_to_write created, if it did. */
void database_discard(struct database *database, const char *path);

#endif

/* A tape as a file: recognising, locking, creating and opening it safely. */
#ifndef GBTAPE_TAPE_DATABASE_H
#define GBTAPE_TAPE_DATABASE_H

#include <sqlite3.h>
#include <stdint.h>

#include "lib/util/error.h"

/*
 * `fd` holds the writer's lock, or asks about it. It stays open as long as `db` does, because
 * closing any descriptor of a file drops the locks that SQLite has on it.
 */
struct database {
    sqlite3 *db;
    int fd;
    int64_t version; /* of the format */
    enum { FILE_EXISTED, FILE_WAS_EMPTY, FILE_WAS_ABSENT } origin;
};

bool database_open_to_read(struct database *database, const char *path, struct error *error);

/* Takes the writer's lock and creates a tape that is not there. Changes nothing in one that is. */
bool database_open_to_write(struct database *database, const char *path, bool must_be_new,
                            struct error *error);

bool database_has_writer(const struct database *database);
bool database_has_signature(int fd);

/* Runs statements that return nothing of interest. */
bool database_run(const struct database *database, const char *sql, struct error *error);

/* Puts the last failure in words, with the system's reason if it has one. */
void database_explain(const struct database *database, struct error *error);

void database_close(struct database *database);

/* Closes it, and takes back the tape that database_open_to_write created, if it did. */
void database_discard(struct database *database, const char *path);

#endif

/* The rows of schema.sql as structs. Reading a row checks its checksum, and writing sets it. */
#ifndef GBTAPE_TAPE_ROWS_H
#define GBTAPE_TAPE_ROWS_H

#include "lib/tape/connection.h"
#include "lib/tape/run.h"
#include "lib/util/sql.h"

#define TAPE_WRITTEN_BY "gbtape " GBTAPE_VERSION

enum table_id {
    TABLE_TAPE,           /* struct header_row */
    TABLE_CONNECTION,     /* struct connection */
    TABLE_BLOCK,          /* struct block_row */
    TABLE_RUN,            /* struct run */
    TABLE_RUN_CONNECTION, /* struct run_connection_row */
    TABLE_RUN_EVENT,      /* struct run_event */
    TABLE_COUNT
};

struct run_connection_row {
    int64_t connection;
    int64_t run;
    int64_t route;
};

struct header_row {
    int64_t id;
    int64_t origin_unix_us;
    int64_t connections;
    int64_t closed;
    char written_by[64];
};

struct block_row {
    int64_t connection;
    int64_t first_record;
    int64_t records;
    int64_t resume_record;
    int64_t first_us;
    int64_t last_us;
    int64_t min_game_ms;
    int64_t max_game_ms;
    int64_t deaths;
    int64_t lines;
    int64_t bytes;
    int64_t codec;
    int64_t data_checksum;
};

static inline int64_t block_row_end(const struct block_row *row)
{
    return row->first_record + row->records;
}

/* Widens the row's range of game times. A negative time is none. */
void block_row_cover(struct block_row *row, int64_t game_ms);

/* The caller sets `db`. */
struct row_inserter {
    sqlite3 *db;
    sqlite3_stmt *statements[TABLE_COUNT];
};

/* Replaces any row with the same key. Only a block has `data`. On failure ask sqlite3_errmsg. */
bool row_insert(struct row_inserter *inserter, enum table_id table, const void *row,
                struct span data);
void row_inserter_free(struct row_inserter *inserter);

/* Prepares SELECT rowid, the columns[, data] FROM the table, followed by `clauses`. */
sqlite3_stmt *row_select(sqlite3 *db, enum table_id table, bool with_data, const char *clauses);

/* Reads that query's current row. False if its checksum is wrong or a value is out of range. */
bool row_read(sqlite3_stmt *query, enum table_id table, void *row);

/* The data of a block that row_read accepted. False if its checksum is wrong. */
bool row_read_data(sqlite3_stmt *query, const struct block_row *row, struct span *data);

int64_t data_checksum(struct span data);

#endif

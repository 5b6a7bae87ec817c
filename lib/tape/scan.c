#include "lib/tape/scan.h"

#include <sys/stat.h>

#define LAST_ROWID (INT64_C(1) << 60)

enum { SMALLEST_ROW_BYTES = 8 };

static int restart(sqlite3_stmt *query, int64_t first_rowid)
{
    sqlite3_reset(query);
    sqlite3_bind_int64(query, 1, first_rowid);
    return sqlite3_step(query);
}

static bool can_start_at(sqlite3_stmt *query, int64_t rowid)
{
    const int status = restart(query, rowid);

    return status == SQLITE_ROW || status == SQLITE_DONE;
}

/* The first rowid after `broken` that leads past the damage, or 0 if there is none. */
static int64_t find_rowid_after_damage(sqlite3_stmt *query, int64_t broken)
{
    int64_t sound = broken + 1;

    for (int64_t stride = 1; !can_start_at(query, sound); stride *= 2) {
        if (sound > LAST_ROWID)
            return 0;
        broken = sound;
        sound += stride;
    }
    while (sound - broken > 1) {
        const int64_t middle = broken + (sound - broken) / 2;

        if (can_start_at(query, middle))
            sound = middle;
        else
            broken = middle;
    }
    return sound;
}

int64_t scan_file_bytes(sqlite3 *db)
{
    const char *const path = sqlite3_db_filename(db, "main");
    const char *const parts[] = {path, sqlite3_filename_wal(path)};
    int64_t bytes = 0;

    for (size_t i = 0; i < 2; i++) {
        struct stat status;

        if (parts[i] != NULL && stat(parts[i], &status) == 0)
            bytes += status.st_size;
    }
    return bytes;
}

/* More steps than the file has room for rows means that the tree leads in circles. */
static int64_t step_budget(sqlite3 *db)
{
    const int64_t bytes = scan_file_bytes(db);

    /* The file can have been renamed since it was opened. */
    return bytes > 0 ? bytes / SMALLEST_ROW_BYTES : INT32_MAX;
}

bool scan_table(sqlite3 *db, enum table_id table,
                void (*visit)(void *context, int64_t rowid, const void *row), void *context)
{
    sqlite3_stmt *const query = row_select(db, table, false, "WHERE rowid >= ? ORDER BY rowid");
    int64_t budget = step_budget(db);
    int64_t reached = 0;
    bool is_sound = true;
    int status = query ? restart(query, INT64_MIN) : SQLITE_ERROR;

    while (query != NULL && status != SQLITE_DONE && budget-- > 0) {
        union {
            struct header_row header;
            struct connection connection;
            struct block_row block;
            struct run run;
            struct run_connection_row run_connection;
            struct run_event run_event;
        } row;

        memset(&row, 0, sizeof row.connection);
        if (status != SQLITE_ROW) {
            is_sound = false;
            reached = find_rowid_after_damage(query, reached);
            if (reached == 0)
                break;
            status = restart(query, reached);
            continue;
        }
        const int64_t rowid = sqlite3_column_int64(query, 0);
        if (row_read(query, table, &row))
            visit(context, rowid, &row);
        else
            is_sound = false;
        if (rowid > reached && rowid < LAST_ROWID)
            reached = rowid;
        status = sqlite3_step(query);
    }
    sqlite3_finalize(query);
    return is_sound && status == SQLITE_DONE;
}

static void keep_header(void *header, int64_t rowid, const void *row)
{
    (void)rowid;
    *(struct header_row *)header = *(const struct header_row *)row;
}

bool scan_header(sqlite3 *db, struct header_row *header)
{
    *header = (struct header_row){.closed = true};
    return scan_table(db, TABLE_TAPE, keep_header, header) && header->id == 1;
}

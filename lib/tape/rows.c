/*
 * A row's checksum is the CRC-32 of its columns in order: an integer as 8 bytes, lowest first, and
 * a text as its bytes and a NUL.
 */
#include "lib/tape/rows.h"

#include <endian.h>
#include <zlib.h>

#include "lib/tape/block.h"

struct column_spec {
    const char *name;
    size_t offset;
    size_t text_capacity; /* 0 for an integer */
    int64_t least;
    int64_t most;
};

struct table_spec {
    const char *name;
    const struct column_spec *columns;
    size_t count;
};

/* Above any real count, and low enough that sums of counts cannot overflow. */
#define MOST_COUNTED (INT64_C(1) << 48)
#define LATEST_UNIX_US (4 * TAPE_LATEST_US)

/* clang-format off */
#define INTEGER(row, field, least, most) {#field, offsetof(struct row, field), 0, least, most}
#define TEXT(row, field) {#field, offsetof(struct row, field), sizeof((struct row){0}.field), 0, 0}
/* clang-format on */

static const struct column_spec header_columns[] = {
    INTEGER(header_row, id, 1, 1),
    INTEGER(header_row, origin_unix_us, -LATEST_UNIX_US, LATEST_UNIX_US),
    INTEGER(header_row, connections, 0, MOST_COUNTED),
    INTEGER(header_row, closed, 0, 1),
    TEXT(header_row, written_by),
};

static const struct column_spec connection_columns[] = {
    INTEGER(connection, id, 1, MOST_COUNTED),
    TEXT(connection, identity),
    TEXT(connection, kind),
    TEXT(connection, bot_name),
    TEXT(connection, map),
    TEXT(connection, client_address),
    TEXT(connection, listen_address),
    TEXT(connection, server_address),
    INTEGER(connection, start_us, 0, TAPE_LATEST_US),
    INTEGER(connection, start_unix_us, -LATEST_UNIX_US, LATEST_UNIX_US),
    INTEGER(connection, end_us, 0, TAPE_LATEST_US),
    INTEGER(connection, paced_from_us, 0, TAPE_LATEST_US),
    TEXT(connection, ended_by),
    TEXT(connection, ending),
    INTEGER(connection, clock_origin_us, 0, LATEST_UNIX_US),
    INTEGER(connection, seed, INT64_MIN, INT64_MAX),
    INTEGER(connection, controls, 0, INT32_MAX),
    INTEGER(connection, records, 0, MOST_COUNTED),
    INTEGER(connection, lines, 0, MOST_COUNTED),
    INTEGER(connection, bytes, 0, MOST_COUNTED),
    INTEGER(connection, gaps, 0, MOST_COUNTED),
};

static const struct column_spec block_columns[] = {
    INTEGER(block_row, connection, 1, MOST_COUNTED),
    INTEGER(block_row, first_record, 0, MOST_COUNTED),
    INTEGER(block_row, records, 1, BLOCK_MOST_RECORDS),
    INTEGER(block_row, resume_record, 0, MOST_COUNTED),
    INTEGER(block_row, first_us, 0, TAPE_LATEST_US),
    INTEGER(block_row, last_us, 0, TAPE_LATEST_US),
    INTEGER(block_row, min_game_ms, -1, INT64_MAX),
    INTEGER(block_row, max_game_ms, -1, INT64_MAX),
    INTEGER(block_row, deaths, 0, BLOCK_MOST_BYTES),
    INTEGER(block_row, lines, 0, BLOCK_MOST_BYTES + BLOCK_MOST_RECORDS),
    INTEGER(block_row, bytes, 0, BLOCK_MOST_BYTES),
    INTEGER(block_row, codec, 0, UINT8_MAX),
    INTEGER(block_row, data_checksum, 0, UINT32_MAX),
};

static const struct column_spec run_columns[] = {
    INTEGER(run, id, 1, MOST_COUNTED),
    INTEGER(run, start_us, 0, TAPE_LATEST_US),
    INTEGER(run, end_us, 0, TAPE_LATEST_US),
    INTEGER(run, clock_origin_us, 0, LATEST_UNIX_US),
    INTEGER(run, seed, INT64_MIN, INT64_MAX),
    INTEGER(run, controls, 0, INT32_MAX),
    TEXT(run, ending),
    INTEGER(run, status, 0, UINT8_MAX),
    TEXT(run, failure),
    INTEGER(run, connections, 0, MOST_COUNTED),
    INTEGER(run, first_event, 1, MOST_COUNTED),
    INTEGER(run, events, 0, MOST_COUNTED),
};

static const struct column_spec run_connection_columns[] = {
    INTEGER(run_connection_row, connection, 1, MOST_COUNTED),
    INTEGER(run_connection_row, run, 1, MOST_COUNTED),
    INTEGER(run_connection_row, route, 0, MOST_ROUTES - 1),
};

static const struct column_spec run_event_columns[] = {
    INTEGER(run_event, id, 1, MOST_COUNTED),
    INTEGER(run_event, time_us, 0, TAPE_LATEST_US),
    INTEGER(run_event, kind, RUN_STDOUT, RUN_DATA),
    INTEGER(run_event, amount, 0, TAPE_LATEST_US),
    TEXT(run_event, text),
};

static const struct table_spec tables[TABLE_COUNT] = {
    [TABLE_TAPE] = {"tape", header_columns, COUNT_OF(header_columns)},
    [TABLE_CONNECTION] = {"connection", connection_columns, COUNT_OF(connection_columns)},
    [TABLE_BLOCK] = {"block", block_columns, COUNT_OF(block_columns)},
    [TABLE_RUN] = {"run", run_columns, COUNT_OF(run_columns)},
    [TABLE_RUN_CONNECTION] = {"run_connection", run_connection_columns,
                              COUNT_OF(run_connection_columns)},
    [TABLE_RUN_EVENT] = {"run_event", run_event_columns, COUNT_OF(run_event_columns)},
};

void block_row_cover(struct block_row *row, int64_t game_ms)
{
    if (game_ms < 0)
        return;
    if (row->min_game_ms < 0 || game_ms < row->min_game_ms)
        row->min_game_ms = game_ms;
    if (game_ms > row->max_game_ms)
        row->max_game_ms = game_ms;
}

static int64_t integer_at(const char *field)
{
    int64_t value = 0;

    memcpy(&value, field, sizeof value);
    return value;
}

int64_t data_checksum(struct span data)
{
    return (int64_t)crc32_z(0, (const Bytef *)data.data, data.size);
}

static int64_t row_checksum(const struct table_spec *table, const void *row)
{
    uLong crc = 0;

    for (size_t i = 0; i < table->count; i++) {
        const char *const field = (const char *)row + table->columns[i].offset;

        if (table->columns[i].text_capacity > 0) {
            crc = crc32_z(crc, (const Bytef *)field, strlen(field) + 1);
        } else {
            const uint64_t bytes = htole64((uint64_t)integer_at(field));

            crc = crc32_z(crc, (const Bytef *)&bytes, sizeof bytes);
        }
    }
    return (int64_t)crc;
}

static sqlite3_stmt *prepare(sqlite3 *db, struct buffer *sql)
{
    sqlite3_stmt *const statement = sql_prepare(db, buffer_text(sql));

    buffer_free(sql);
    return statement;
}

static sqlite3_stmt *prepare_insert(sqlite3 *db, enum table_id id)
{
    struct buffer sql = {0};

    buffer_printf(&sql, "INSERT OR REPLACE INTO %s VALUES (", tables[id].name);
    for (size_t i = 0; i < tables[id].count; i++)
        buffer_append(&sql, SPAN("?, "));
    buffer_append(&sql, id == TABLE_BLOCK ? SPAN("?, ?)") : SPAN("?)"));
    return prepare(db, &sql);
}

bool row_insert(struct row_inserter *inserter, enum table_id table, const void *row,
                struct span data)
{
    const struct table_spec *const layout = &tables[table];
    int parameter = 1;

    if (inserter->statements[table] == NULL)
        inserter->statements[table] = prepare_insert(inserter->db, table);
    sqlite3_stmt *const insert = inserter->statements[table];
    if (insert == NULL)
        return false;
    for (size_t i = 0; i < layout->count; i++) {
        const char *const field = (const char *)row + layout->columns[i].offset;

        if (layout->columns[i].text_capacity > 0)
            sqlite3_bind_text(insert, parameter++, field, -1, SQLITE_STATIC);
        else
            sqlite3_bind_int64(insert, parameter++, integer_at(field));
    }
    sqlite3_bind_int64(insert, parameter++, row_checksum(layout, row));
    if (table == TABLE_BLOCK)
        sqlite3_bind_blob64(insert, parameter, data.data, data.size, SQLITE_STATIC);
    sqlite3_step(insert);
    return sqlite3_reset(insert) == SQLITE_OK;
}

void row_inserter_free(struct row_inserter *inserter)
{
    for (size_t i = 0; i < TABLE_COUNT; i++)
        sqlite3_finalize(inserter->statements[i]);
}

sqlite3_stmt *row_select(sqlite3 *db, enum table_id table, bool with_data, const char *clauses)
{
    struct buffer sql = {0};

    buffer_append(&sql, SPAN("SELECT rowid, "));
    for (size_t i = 0; i < tables[table].count; i++)
        buffer_printf(&sql, "%s, ", tables[table].columns[i].name);
    buffer_printf(&sql, "checksum%s FROM %s %s", with_data ? ", data" : "", tables[table].name,
                  clauses);
    return prepare(db, &sql);
}

static bool read_column(sqlite3_stmt *query, int index, const struct column_spec *column,
                        char *field)
{
    if (sqlite3_column_type(query, index) != (column->text_capacity ? SQLITE_TEXT : SQLITE_INTEGER))
        return false;
    if (column->text_capacity > 0) {
        const struct span text = column_text(query, index);

        span_copy(text, field, column->text_capacity);
        return strlen(field) == text.size;
    }
    const int64_t value = sqlite3_column_int64(query, index);
    memcpy(field, &value, sizeof value);
    return value >= column->least && value <= column->most;
}

bool row_read(sqlite3_stmt *query, enum table_id table, void *row)
{
    const struct table_spec *const layout = &tables[table];
    int index = 1;

    for (size_t i = 0; i < layout->count; i++)
        if (!read_column(query, index++, &layout->columns[i],
                         (char *)row + layout->columns[i].offset))
            return false;
    return sqlite3_column_type(query, index) == SQLITE_INTEGER &&
           sqlite3_column_int64(query, index) == row_checksum(layout, row);
}

bool row_read_data(sqlite3_stmt *query, const struct block_row *row, struct span *data)
{
    *data = column_text(query, sqlite3_column_count(query) - 1);
    return data_checksum(*data) == row->data_checksum;
}

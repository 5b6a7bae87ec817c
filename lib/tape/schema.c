#include "lib/tape/schema.h"

#include <ctype.h>

#include "lib/tape/rows.h"
#include "lib/util/embed.h"

EMBED(schema_sql, "schema.sql");

/* Without comments and layout, so that those can change and old tapes still compare equal. */
static void append_bare_sql(struct buffer *bare, struct span sql)
{
    bool follows_space = false;

    for (size_t i = 0; i < sql.size; i++) {
        const bool is_comment = span_starts_with(span_skip(sql, i), SPAN("--"));

        while (is_comment && i + 1 < sql.size && sql.data[i] != '\n')
            i++;
        const bool is_space = is_comment || isspace((unsigned char)sql.data[i]);
        if (!is_space)
            buffer_push(bare, sql.data[i]);
        else if (!follows_space)
            buffer_push(bare, ' ');
        follows_space = is_space;
    }
}

bool schema_empty_tape(enum page_size page_size, struct buffer *image, struct error *error)
{
    const struct header_row header = {.id = 1, .written_by = TAPE_WRITTEN_BY};
    struct buffer sql = {0};
    struct row_inserter inserter = {0};
    sqlite3_int64 size = 0;
    unsigned char *bytes = NULL;

    buffer_printf(&sql, "PRAGMA page_size = %d;", (int)page_size);
    append_bare_sql(&sql, EMBEDDED(schema_sql));
    if (sqlite3_open(":memory:", &inserter.db) == SQLITE_OK &&
        sql_run(inserter.db, buffer_text(&sql)) &&
        row_insert(&inserter, TABLE_TAPE, &header, SPAN("")))
        bytes = sqlite3_serialize(inserter.db, "main", &size, 0);
    if (bytes == NULL)
        error_set(error, "cannot lay out a tape: %s", sqlite3_errmsg(inserter.db));
    else
        buffer_append(image, (struct span){(const char *)bytes, (size_t)size});
    sqlite3_free(bytes);
    row_inserter_free(&inserter);
    sqlite3_close(inserter.db);
    buffer_free(&sql);
    return size > 0;
}

static bool check_version(sqlite3 *db, int64_t *version, struct error *error)
{
    if (!sql_integer(db, "PRAGMA user_version", version))
        return FAIL(error, "%s", sqlite3_errmsg(db));
    if (*version > TAPE_FORMAT_VERSION)
        return FAIL(error,
                    "it has format version %lld and this gbtape reads up to %d: a newer gbtape "
                    "wrote it, so please upgrade",
                    (long long)*version, TAPE_FORMAT_VERSION);
    return *version >= 1 || FAIL(error, "its format version is damaged");
}

static struct span definitions_added_by_version_2(void)
{
    return span_of(strstr(schema_sql, "CREATE TABLE run "));
}

/*
 * The statements that made the tape's tables, and all that is attached to those. Those of
 * version 1 come first, even after VACUUM has moved its index to the end.
 */
static bool read_definitions(sqlite3 *db, int64_t version, struct buffer *definitions,
                             struct error *error)
{
    sqlite3_stmt *const query = sql_prepare(
        db,
        "SELECT sql FROM sqlite_schema WHERE lower(tbl_name) IN ('tape', 'connection', 'block') "
        "OR (? > 1 AND lower(tbl_name) IN ('run', 'run_connection', 'run_event')) "
        "ORDER BY tbl_name LIKE 'run%', rowid LIMIT 16");

    sqlite3_bind_int64(query, 1, version);
    while (sqlite3_step(query) == SQLITE_ROW) {
        append_bare_sql(definitions, column_text(query, 0));
        buffer_append(definitions, SPAN("; "));
    }
    return sql_finish(query) || FAIL(error, "%s", sqlite3_errmsg(db));
}

bool schema_check(sqlite3 *db, int64_t *version, struct error *error)
{
    struct span definitions = span_of(strstr(schema_sql, "CREATE TABLE"));
    struct buffer expected = {0};
    struct buffer actual = {0};

    if (!check_version(db, version, error))
        return false;
    if (*version == 1)
        definitions.size -= definitions_added_by_version_2().size;
    append_bare_sql(&expected, definitions);
    const bool ok = read_definitions(db, *version, &actual, error) &&
                    (span_equal(buffer_span(&actual), buffer_span(&expected)) ||
                     FAIL(error, "its tables are damaged, or have been altered or given triggers "
                                 "or indexes"));
    buffer_free(&expected);
    buffer_free(&actual);
    return ok;
}

bool schema_upgrade(sqlite3 *db, int64_t version, struct error *error)
{
    struct buffer sql = {0};

    if (version == 1)
        append_bare_sql(&sql, definitions_added_by_version_2());
    buffer_printf(&sql, "PRAGMA user_version = %d", TAPE_FORMAT_VERSION);
    const bool ok =
        sql_run(db, buffer_text(&sql)) ||
        SQL_FAIL(db, error, "cannot upgrade it to format version %d", TAPE_FORMAT_VERSION);
    buffer_free(&sql);
    return ok;
}

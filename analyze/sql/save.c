/*
 * Programs such as DuckDB read an SQLite file without SQLite's habits: they cannot run its views,
 * and take a column without a type for bytes. So each statistic becomes a table with types.
 */
#include "analyze/sql/save.h"

#include "analyze/output/rows.h"
#include "lib/util/file.h"

static const char lines_sql[] = "CREATE TEMP TABLE all_lines AS SELECT *, tape FROM lines;"
                                "CREATE TABLE main.lines AS SELECT * FROM all_lines;"
                                "DROP TABLE all_lines";

/* Each of these queries gives a script. A user's query may have made tables of any name. */
static const char setting_aside_sql[] =
    "SELECT group_concat(printf('CREATE TEMP TABLE \"frozen_%w\" AS SELECT * FROM main.\"%w\";',"
    "                           name, name), '')"
    "    || group_concat(printf('DROP %s main.\"%w\";', type, name), '')"
    " FROM main.sqlite_schema AS s WHERE type = 'view' OR (name NOT GLOB 'sqlite_*' AND EXISTS ("
    "     SELECT * FROM pragma_table_info(s.name, 'main') AS c"
    "     WHERE c.type NOT IN ('INTEGER', 'REAL', 'TEXT')))";

/* The names of the types happen to sort from the narrowest to the widest. */
static const char typing_sql[] =
    "SELECT 'CREATE TEMP TABLE column_types (owner, name, type);' || group_concat(printf("
    "     'INSERT INTO temp.column_types SELECT %Q, %Q, upper(coalesce(max(typeof(\"%w\")),"
    "      ''real'')) FROM \"%w\" WHERE \"%w\" IS NOT NULL;',"
    "     substr(s.name, length('frozen_') + 1), c.name, c.name, s.name, c.name), '')"
    " FROM temp.sqlite_schema AS s, pragma_table_info(s.name) AS c WHERE s.name GLOB 'frozen_*'";

static const char restoring_sql[] =
    "SELECT group_concat(script, '') FROM ("
    "     SELECT printf('CREATE TABLE main.\"%w\" (%s);"
    "                    INSERT INTO main.\"%w\" SELECT * FROM \"frozen_%w\";"
    "                    DROP TABLE \"frozen_%w\";', owner,"
    "                   group_concat(printf('\"%w\" %s', name, type), ', '), owner, owner, owner)"
    "            AS script"
    "     FROM temp.column_types GROUP BY owner)";

static bool run_script_of(sqlite3 *db, const char *sql)
{
    sqlite3_stmt *const query = sql_prepare(db, sql);
    char *const script = sqlite3_step(query) == SQLITE_ROW ? span_dup(column_text(query, 0)) : NULL;
    const bool ok = sql_finish(query) && script != NULL && sql_run(db, script);

    free(script);
    return ok;
}

bool save_facts(sqlite3 *db, const char *path, bool with_lines, struct error *error)
{
    sqlite3_int64 size = 0;

    if ((with_lines && !sql_run(db, lines_sql)) || !run_script_of(db, setting_aside_sql) ||
        !run_script_of(db, typing_sql) || !run_script_of(db, restoring_sql))
        return FAIL(error, "cannot save %s: %s", path, sqlite3_errmsg(db));
    unsigned char *const image = sqlite3_serialize(db, "main", &size, 0);
    const bool ok = image ? file_replace(path, (struct span){(char *)image, (size_t)size}, error)
                          : FAIL(error, "cannot save %s: the facts are too large", path);
    sqlite3_free(image);
    return ok;
}

#include "analyze/figures/fact_tables.h"

#include "lib/util/buffer.h"

struct inserter {
    const char *table;
    sqlite3_stmt *statement;
    int64_t last_id;
};

/* Searches from the newest, as rows come in runs for one table. */
static struct inserter *find_inserter(struct fact_tables *tables, const char *table)
{
    for (size_t i = tables->inserters.count; i-- > 0;)
        if (strcmp(tables->inserters.items[i].table, table) == 0)
            return &tables->inserters.items[i];
    ARRAY_PUSH(&tables->inserters, (struct inserter){.table = table});
    return &ARRAY_LAST(&tables->inserters);
}

static void prepare(sqlite3 *db, struct inserter *inserter, const struct value *values)
{
    struct buffer sql = {0};

    buffer_printf(&sql, "INSERT INTO %s VALUES (?", inserter->table);
    while ((++values)->type != 0)
        buffer_append(&sql, SPAN(", ?"));
    buffer_push(&sql, ')');
    inserter->statement = sql_prepare(db, buffer_text(&sql));
    buffer_free(&sql);
}

static void bind_value(sqlite3_stmt *statement, int column, const struct value *value)
{
    if (value->type == SQLITE_INTEGER)
        sqlite3_bind_int64(statement, column, value->integer);
    else if (value->type == SQLITE_FLOAT)
        sqlite3_bind_double(statement, column, value->real);
    else if (value->type == SQLITE_TEXT)
        sqlite3_bind_text(statement, column, value->text, -1, SQLITE_STATIC);
    else
        sqlite3_bind_null(statement, column);
}

static bool insert(sqlite3_stmt *statement, const struct value *values)
{
    for (int i = 0; values[i].type != 0; i++)
        bind_value(statement, i + 1, &values[i]);
    sqlite3_step(statement);
    return sqlite3_reset(statement) == SQLITE_OK;
}

int64_t tables_add_row(struct fact_tables *tables, const char *table, const struct value *values)
{
    struct inserter *const inserter = find_inserter(tables, table);

    if (inserter->statement == NULL)
        prepare(tables->db, inserter, values);
    const bool ok = inserter->statement != NULL && insert(inserter->statement, values);
    if (!ok && tables->error.text[0] == '\0')
        error_set(&tables->error, "cannot store the %s: %s", table, sqlite3_errmsg(tables->db));
    return ++inserter->last_id;
}

int64_t tables_next_id(struct fact_tables *tables, const char *table)
{
    return find_inserter(tables, table)->last_id + 1;
}

bool tables_finish(struct fact_tables *tables, struct error *error)
{
    for (size_t i = 0; i < tables->inserters.count; i++)
        sqlite3_finalize(tables->inserters.items[i].statement);
    free(tables->inserters.items);
    lookup_free(&tables->floors_by_level);
    return tables->error.text[0] == '\0' || FAIL(error, "%s", tables->error.text);
}

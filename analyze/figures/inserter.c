#include "analyze/figures/inserter.h"

#include "lib/util/sql.h"

/*
 * SQLite takes the rows from a virtual table, with one INSERT ... SELECT. That is twice as fast as
 * binding and running a statement for each.
 */
#define SOURCE "packed_rows"

struct insertion {
    const char *table;
    sqlite3_stmt *statement;
};

struct inserter {
    sqlite3 *db;
    ARRAY(struct insertion) insertions;
    struct row_reader reader;
    struct row_filter filter;
    struct error error;
};

struct source {
    sqlite3_vtab base;
    struct inserter *inserter;
};

struct source_cursor {
    sqlite3_vtab_cursor base;
    struct inserter *inserter;
    bool has_row;
};

static void append_columns(struct buffer *sql, size_t count)
{
    for (size_t i = 0; i < count; i++)
        buffer_printf(sql, "%sc%zu", i > 0 ? ", " : "", i);
}

static int connect_source(sqlite3 *db, void *inserter, int argc, const char *const *argv,
                          sqlite3_vtab **base, char **error)
{
    struct source *const source = xmalloc(sizeof *source);
    struct buffer sql = {0};

    (void)argc, (void)argv, (void)error;
    *source = (struct source){.inserter = inserter};
    *base = &source->base;
    buffer_printf(&sql, "CREATE TABLE x (");
    append_columns(&sql, MOST_COLUMNS);
    buffer_push(&sql, ')');
    const int status = sqlite3_declare_vtab(db, buffer_text(&sql));

    buffer_free(&sql);
    return status;
}

static int disconnect_source(sqlite3_vtab *base)
{
    free(base);
    return SQLITE_OK;
}

static int plan(sqlite3_vtab *base, sqlite3_index_info *index)
{
    (void)base, (void)index;
    return SQLITE_OK;
}

static int open_cursor(sqlite3_vtab *base, sqlite3_vtab_cursor **opened)
{
    struct source_cursor *const cursor = xmalloc(sizeof *cursor);

    *cursor = (struct source_cursor){.inserter = ((struct source *)base)->inserter};
    *opened = &cursor->base;
    return SQLITE_OK;
}

static int close_cursor(sqlite3_vtab_cursor *base)
{
    free(base);
    return SQLITE_OK;
}

static int step(sqlite3_vtab_cursor *base)
{
    struct source_cursor *const cursor = (struct source_cursor *)base;
    struct row_reader *const reader = &cursor->inserter->reader;
    const struct row_filter filter = cursor->inserter->filter;

    do
        cursor->has_row = row_reader_next(reader);
    while (cursor->has_row && filter.wants != NULL &&
           !filter.wants(filter.context, reader->values));
    return SQLITE_OK;
}

static int start(sqlite3_vtab_cursor *base, int plan_number, const char *plan_text, int argc,
                 sqlite3_value **argv)
{
    (void)plan_number, (void)plan_text, (void)argc, (void)argv;
    return step(base);
}

static int is_at_end(sqlite3_vtab_cursor *base)
{
    return !((struct source_cursor *)base)->has_row;
}

static int give_column(sqlite3_vtab_cursor *base, sqlite3_context *result, int column)
{
    const struct value *const value =
        &((struct source_cursor *)base)->inserter->reader.values[column];

    if (value->type == IS_INTEGER)
        sqlite3_result_int64(result, value->integer);
    else if (value->type == IS_REAL)
        sqlite3_result_double(result, value->real);
    else if (value->type == IS_TEXT)
        sqlite3_result_text(result, value->text, -1, SQLITE_STATIC);
    return SQLITE_OK;
}

struct inserter *inserter_new(sqlite3 *db)
{
    static const sqlite3_module module = {
        .xConnect = connect_source,
        .xBestIndex = plan,
        .xDisconnect = disconnect_source,
        .xOpen = open_cursor,
        .xClose = close_cursor,
        .xFilter = start,
        .xNext = step,
        .xEof = is_at_end,
        .xColumn = give_column,
    };
    struct inserter *const inserter = xcalloc(1, sizeof *inserter);

    inserter->db = db;
    sqlite3_create_module(db, SOURCE, &module, inserter);
    return inserter;
}

static sqlite3_stmt *find_statement(struct inserter *inserter, const struct fact_table *table)
{
    struct buffer columns = {0};

    for (size_t i = 0; i < inserter->insertions.count; i++)
        if (strcmp(inserter->insertions.items[i].table, table->name) == 0)
            return inserter->insertions.items[i].statement;
    append_columns(&columns, table->column_count);
    sqlite3_stmt *const statement =
        sql_preparef(inserter->db, "INSERT OR FAIL INTO %s SELECT %s FROM " SOURCE, table->name,
                     buffer_text(&columns));

    ARRAY_PUSH(&inserter->insertions, (struct insertion){table->name, statement});
    buffer_free(&columns);
    return statement;
}

void inserter_add_table(struct inserter *inserter, const struct fact_table *table,
                        struct fact_ids before, struct row_filter filter)
{
    if (table->row_count == 0 || inserter->error.text[0] != '\0')
        return;
    sqlite3_stmt *const statement = find_statement(inserter, table);

    inserter->reader = (struct row_reader){table, .before = before};
    inserter->filter = filter;
    if (sqlite3_step(statement) != SQLITE_DONE)
        error_set(&inserter->error, "cannot store the %s: %s", table->name,
                  sqlite3_errmsg(inserter->db));
    sqlite3_reset(statement);
    buffer_free(&inserter->reader.frame);
}

bool inserter_finish(struct inserter *inserter, struct error *error)
{
    const bool ok = inserter->error.text[0] == '\0' || FAIL(error, "%s", inserter->error.text);

    for (size_t i = 0; i < inserter->insertions.count; i++)
        sqlite3_finalize(inserter->insertions.items[i].statement);
    sqlite3_create_module(inserter->db, SOURCE, NULL, NULL);
    free(inserter->insertions.items);
    free(inserter);
    return ok;
}

bool tables_move_to(struct fact_tables *tables, sqlite3 *db, struct error *error)
{
    struct inserter *const inserter = inserter_new(db);

    for (size_t i = 0; i < tables->tables.count; i++)
        inserter_add_table(inserter, &tables->tables.items[i], (struct fact_ids){0},
                           (struct row_filter){0});
    tables_free(tables);
    return inserter_finish(inserter, error);
}

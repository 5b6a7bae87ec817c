#include "analyze/sql/query.h"

#include "analyze/output/omissions.h"
#include "analyze/sql/lines.h"
#include "analyze/sql/save.h"
#include "lib/tape/read/tape.h"

static bool mentions(const char *sql, struct span name)
{
    return sql != NULL && span_contains_nocase(span_of(sql), name);
}

/* Whether the SQL names `lines` and none of the other tables, so that no analysis is needed. */
static bool reads_only_lines(sqlite3 *db, const char *sql)
{
    sqlite3_stmt *const tables = sql_prepare(db, "SELECT tbl_name FROM sqlite_schema");
    bool only_lines = mentions(sql, SPAN("lines"));

    while (only_lines && sqlite3_step(tables) == SQLITE_ROW)
        only_lines = !mentions(sql, column_text(tables, 0));
    return sql_finish(tables) && only_lines;
}

static bool open_what_is_needed(struct analysis *analysis, const struct query_request *request,
                                struct error *error)
{
    const bool is_saved = request->save_path != NULL;
    struct analysis_request full = request->tapes;

    full.wants_positions = is_saved || mentions(request->sql, SPAN("positions"));
    full.wants_occupancy = is_saved || mentions(request->sql, SPAN("occupancy"));
    full.wants_coaching = true;
    full.wants_ticks = is_saved || mentions(request->sql, SPAN("ticks")) ||
                       mentions(request->sql, SPAN("sightings")) ||
                       mentions(request->sql, SPAN("commands"));

    if (!is_saved && mentions(request->sql, SPAN("lines"))) {
        if (!analysis_open(analysis, &(struct analysis_request){.wants_coaching = true}, error))
            return false;
        if (reads_only_lines(analysis->db, request->sql))
            return true;
        analysis_close(analysis);
    }
    return analysis_open(analysis, &full, error);
}

/* A statement that fails at once prints nothing. */
static bool print_result(sqlite3_stmt *statement, enum format format, FILE *out)
{
    struct rows rows = {.out = out, .format = format, .query = statement};
    int status = sqlite3_step(statement);

    if (sqlite3_column_count(statement) == 0 || (status != SQLITE_ROW && status != SQLITE_DONE))
        return status == SQLITE_DONE;
    rows_begin(&rows);
    for (; status == SQLITE_ROW && !ferror(out); status = sqlite3_step(statement))
        rows_add(&rows);
    rows_finish(&rows);
    if (format == FORMAT_JSON)
        fputc('\n', out);
    return status == SQLITE_DONE || status == SQLITE_ROW;
}

/* The database is a scratch one. Only ATTACH, which VACUUM INTO uses too, could open another. */
static int authorize(void *context, int action, const char *first, const char *second,
                     const char *database, const char *trigger)
{
    (void)context, (void)first, (void)second, (void)database, (void)trigger;
    return action == SQLITE_ATTACH ? SQLITE_DENY : SQLITE_OK;
}

static bool run_statements(sqlite3 *db, const struct query_request *request, FILE *out,
                           struct error *error)
{
    bool ok = true;

    sqlite3_set_authorizer(db, authorize, NULL);
    sqlite3_db_config(db, SQLITE_DBCONFIG_DEFENSIVE, 1, NULL);
    sqlite3_db_config(db, SQLITE_DBCONFIG_ENABLE_LOAD_EXTENSION, 0, NULL);
    for (const char *rest = request->sql; ok && *rest != '\0';) {
        sqlite3_stmt *statement = NULL;

        ok = sqlite3_prepare_v2(db, rest, -1, &statement, &rest) == SQLITE_OK &&
             (statement == NULL || print_result(statement, request->format, out));
        if (!ok && sqlite3_errcode(db) == SQLITE_AUTH)
            error_set(error, "a query may not open or write files; --save writes the facts to one");
        else if (!ok)
            error_set(error, "the query failed: %s", sqlite3_errmsg(db));
        sqlite3_finalize(statement);
    }
    return ok;
}

bool query_run(const struct query_request *request, FILE *out, size_t *flaw_count,
               struct error *error)
{
    struct lines_source source = {.paths = request->tapes.paths,
                                  .path_count = request->tapes.path_count};
    struct analysis analysis;

    if (request->save_path != NULL && tape_is_tape(request->save_path))
        return FAIL(error, "%s is a tape, and will not be overwritten", request->save_path);
    if (!open_what_is_needed(&analysis, request, error))
        return false;
    sqlite3 *const db = analysis.db;
    bool ok = (lines_add_table(db, &source) == SQLITE_OK && lines_add_functions(db) == SQLITE_OK) ||
              FAIL(error, "cannot read the lines: %s", sqlite3_errmsg(db));
    omissions_log_simulation(db);
    ok = ok && (request->sql == NULL || run_statements(db, request, out, error));
    ok = ok && (request->save_path == NULL ||
                save_facts(db, request->save_path, request->saves_lines, error));
    analysis_close(&analysis);
    *flaw_count = analysis.flaw_count + source.flaw_count;
    return ok;
}

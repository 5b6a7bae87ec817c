#include "analyze/sql/query.h"

#include "analyze/output/omissions.h"
#include "analyze/sql/lines.h"
#include "analyze/sql/save.h"
#include "lib/tape/read/tape.h"

/* A query that reads only `lines` needs no analysis of the tapes. */
static bool open_what_is_needed(struct analysis *analysis, struct analysis_request *tapes,
                                const struct query_request *request, struct error *error)
{
    struct needs *const needs = &tapes->needs;

    if (request->sql != NULL)
        needs_add_query(needs, request->sql);
    if (request->save_path != NULL) {
        needs->has_every_table = true;
        needs_add(needs, "positions ticks sightings commands");
    } else if (needs_has(needs, "lines") && !analysis_is_needed(needs)) {
        tapes->path_count = 0;
    }
    needs_add(needs, "simulation_note");
    return analysis_open(analysis, tapes, error);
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
    struct analysis_request tapes = request->tapes;
    struct analysis analysis;

    if (request->save_path != NULL && tape_is_tape(request->save_path))
        return FAIL(error, "%s is a tape, and will not be overwritten", request->save_path);
    if (!open_what_is_needed(&analysis, &tapes, request, error)) {
        needs_free(&tapes.needs);
        return false;
    }
    sqlite3 *const db = analysis.db;
    bool ok = (lines_add_table(db, &source) == SQLITE_OK && lines_add_functions(db) == SQLITE_OK) ||
              FAIL(error, "cannot read the lines: %s", sqlite3_errmsg(db));
    omissions_log_simulation(db);
    ok = ok && (request->sql == NULL || run_statements(db, request, out, error));
    ok = ok && (request->save_path == NULL ||
                save_facts(db, request->save_path, request->saves_lines, error));
    *flaw_count = analysis.flaw_count;
    analysis_close(&analysis);
    needs_free(&tapes.needs);
    *flaw_count += source.flaw_count;
    return ok;
}

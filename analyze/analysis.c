#include "analyze/analysis.h"

#include "analyze/match/connections.h"
#include "analyze/match/matches.h"
#include "analyze/read/tape_facts.h"
#include "analyze/tournament/ratings.h"
#include "analyze/tournament/roster.h"
#include "lib/util/clock.h"
#include "lib/util/embed.h"
#include "lib/util/log.h"

EMBED(facts_sql, "analyze/figures/facts.sql");
EMBED(batches_sql, "analyze/figures/batches.sql");
EMBED(roster_sql, "analyze/tournament/roster.sql");
EMBED(statistics_sql, "analyze/figures/statistics.sql");
EMBED(copies_sql, "analyze/tournament/copies.sql");
EMBED(results_sql, "analyze/tournament/results.sql");
EMBED(coaching_sql, "analyze/figures/coaching.sql");

static bool run(sqlite3 *db, const char *sql, struct error *error)
{
    return sql_run(db, sql) || SQL_FAIL(db, error, "cannot work out the statistics");
}

static enum detail detail_for(const struct analysis_request *request)
{
    if (request->wants_ticks)
        return DETAIL_COMMANDS;
    return request->wants_coaching ? DETAIL_STATES : DETAIL_USUAL;
}

/* Memory holds the matches that are under way, and not the whole tape. */
static bool store_matches(struct fact_tables *tables, struct tape *tape, struct tape_info origin,
                          enum detail detail, struct error *error)
{
    struct tape_facts *const connections = tape_facts_open(tape, detail);
    facts_list waiting = {0};
    int64_t complete_us = 0;
    bool ok = true;

    while (complete_us != NEVER &&
           (ok = tape_facts_read(connections, &waiting, &complete_us, error)))
        matches_store(tables, origin, &waiting, complete_us);
    for (size_t i = 0; i < waiting.count; i++)
        connection_facts_free(waiting.items[i]);
    free(waiting.items);
    tape_facts_close(connections);
    return ok;
}

static bool add_tape(struct analysis *analysis, struct fact_tables *tables,
                     const struct analysis_request *request, size_t index, struct error *error)
{
    const char *const path = request->paths[index];
    struct tape *const tape = tape_open(path, error);

    if (tape == NULL)
        return false;
    const struct tape_info origin = {path, (int64_t)index + 1, tape_origin_unix_us(tape),
                                     tape_state(tape) == TAPE_RECORDING};
    connections_store_runs(tables, origin, tape);
    const bool ok = store_matches(tables, tape, origin, detail_for(request), error);
    analysis->flaw_count += tape_flaw_count(tape);
    analysis->is_live |= origin.is_recording;
    tape_close(tape);
    return ok;
}

static bool fill(struct analysis *analysis, const struct analysis_request *request,
                 struct error *error)
{
    sqlite3 *const db = analysis->db;
    struct fact_tables tables = {
        .db = db,
        .wants_positions = request->wants_positions,
        .wants_occupancy = request->wants_occupancy,
        .wants_ticks = request->wants_ticks,
        .wants_floors = request->wants_floors,
        .meshes = request->meshes,
        .mesh_count = request->mesh_count,
    };
    bool ok = run(db, "PRAGMA journal_mode = OFF; PRAGMA cache_size = -6000; BEGIN", error) &&
              run(db, facts_sql, error) && run(db, batches_sql, error) &&
              (request->roster_path == NULL || roster_store(&tables, request->roster_path, error));

    for (size_t i = 0; ok && i < request->path_count; i++)
        ok = add_tape(analysis, &tables, request, i, error);
    log_clear_status();
    ok = ok && run(db, roster_sql, error) && run(db, statistics_sql, error) &&
         run(db, copies_sql, error) && run(db, results_sql, error) &&
         ratings_store(&tables, error) &&
         (!request->wants_coaching || run(db, coaching_sql, error));
    if (ok && request->roster_path != NULL && !analysis->is_live)
        roster_warn_of_unused_rows(db, request->roster_path);
    return tables_finish(&tables, error) && ok && run(db, "COMMIT", error);
}

bool analysis_open(struct analysis *analysis, const struct analysis_request *request,
                   struct error *error)
{
    const int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX;

    /* SQLite's memory statistics cost a lock per allocation. A second call fails harmlessly. */
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
    *analysis = (struct analysis){0};
    const bool ok = sqlite3_open_v2("", &analysis->db, flags, NULL) == SQLITE_OK
                        ? fill(analysis, request, error)
                        : FAIL(error, "cannot make a database: %s", sqlite3_errmsg(analysis->db));
    if (!ok)
        analysis_close(analysis);
    return ok;
}

void analysis_close(struct analysis *analysis)
{
    sqlite3_close(analysis->db);
    analysis->db = NULL;
}

#include "analyze/analysis.h"

#include <malloc.h>
#include <sys/stat.h>

#include "analyze/tournament/ratings.h"
#include "analyze/tournament/roster.h"
#include "lib/util/embed.h"
#include "lib/util/log.h"
#include "lib/util/sql.h"

EMBED(facts_sql, "analyze/figures/facts.sql");
EMBED(batches_sql, "analyze/figures/batches.sql");
EMBED(players_sql, "analyze/figures/players.sql");
EMBED(roster_sql, "analyze/tournament/roster.sql");
EMBED(statistics_sql, "analyze/figures/statistics.sql");
EMBED(copies_sql, "analyze/tournament/copies.sql");
EMBED(results_sql, "analyze/tournament/results.sql");
EMBED(coaching_sql, "analyze/figures/coaching.sql");

/* Tapes are read ahead while their files together are smaller than this. */
enum { BYTES_READ_AHEAD = 1 << 20, TAPES_AHEAD_FOR_A_THREAD = 4 };

static bool fail(const struct analysis *analysis, struct error *error)
{
    return SQL_FAIL(analysis->db, error, "cannot work out the statistics");
}

static bool run(const struct analysis *analysis, const char *script, struct error *error)
{
    return needs_run(&analysis->request->needs, analysis->db, script) || fail(analysis, error);
}

static void add_scripts(struct needs *needs)
{
    const char *const scripts[] = {facts_sql,  batches_sql, players_sql, statistics_sql,
                                   copies_sql, results_sql, coaching_sql};

    for (size_t i = 0; i < COUNT_OF(scripts); i++)
        needs_add_script(needs, scripts[i]);
}

bool analysis_is_needed(const struct needs *needs)
{
    struct needs all = {0};

    add_scripts(&all);
    const bool is_needed = needs->has_every_table || needs_name_any(needs, &all);

    needs_free(&all);
    return is_needed;
}

struct row_settings analysis_plan(struct analysis_request *request)
{
    struct needs *const needs = &request->needs;

    add_scripts(needs);
    if (request->roster_path != NULL) {
        needs_add_script(needs, roster_sql);
        needs_add(needs, "roster_picks");
    }
    needs_complete(needs);
    if (needs_has(needs, "ratings")) {
        needs_add(needs, "results");
        needs_complete(needs);
    }
    /* SQLite's memory statistics cost a lock per allocation. A second call fails harmlessly. */
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
    return (struct row_settings){needs, request->floors, request->holds_large_tables,
                                 .pool = task_pool_new(TASK_POOL_MOST_THREADS)};
}

bool analysis_begin(struct analysis *analysis, const struct analysis_request *request,
                    struct error *error)
{
    *analysis = (struct analysis){.request = request};
    if (sqlite3_open_v2("", &analysis->db, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL) !=
            SQLITE_OK ||
        !sql_run(analysis->db, "PRAGMA journal_mode = OFF; PRAGMA cache_size = -3000; BEGIN"))
        return FAIL(error, "cannot make a database: %s", sqlite3_errmsg(analysis->db));
    if (!run(analysis, facts_sql, error) || !run(analysis, batches_sql, error) ||
        (request->roster_path != NULL && !roster_store(analysis->db, request->roster_path, error)))
        return false;
    analysis->inserter = inserter_new(analysis->db);
    return true;
}

static void use_ids(struct analysis *analysis, const struct fact_tables *rows)
{
    for (size_t kind = 0; kind < ID_KINDS; kind++)
        analysis->ids.used[kind] += rows->ids.used[kind];
}

void analysis_add(struct analysis *analysis, const struct fact_tables *rows, size_t tape)
{
    const bool holds = analysis->request->holds_large_tables;

    analysis->ids.used[ID_TAPE] = (int64_t)tape;
    for (size_t i = 0; i < rows->tables.count; i++)
        if (!holds || !table_is_large(rows->tables.items[i].name))
            inserter_add_table(analysis->inserter, &rows->tables.items[i], analysis->ids,
                               (struct row_filter){0});
    if (holds)
        ARRAY_PUSH(&analysis->held, (struct held_rows){*rows, analysis->ids});
    use_ids(analysis, rows);
}

void analysis_skip(struct analysis *analysis, const struct fact_tables *rows)
{
    analysis->has_skipped |= rows->ids.used[ID_MATCH] > 0;
    use_ids(analysis, rows);
}

bool analysis_finish(struct analysis *analysis, struct error *error)
{
    const struct analysis_request *const request = analysis->request;
    const bool is_inserted = inserter_finish(analysis->inserter, error);

    analysis->inserter = NULL;
    log_clear_status();
    if (!is_inserted || !run(analysis, players_sql, error) || !run(analysis, roster_sql, error) ||
        !run(analysis, statistics_sql, error) ||
        (analysis->ids.used[ID_MATCH] > 1 && !run(analysis, copies_sql, error)) ||
        !run(analysis, results_sql, error) ||
        (needs_has(&request->needs, "ratings") && !ratings_store(analysis->db, error)) ||
        !run(analysis, coaching_sql, error))
        return false;
    if (request->roster_path != NULL && !analysis->is_live && !analysis->has_skipped)
        roster_warn_of_unused_rows(analysis->db, request->roster_path);
    return sql_run(analysis->db, "COMMIT") || fail(analysis, error);
}

/* Its first step has been started. The next is read while the rows of the last are inserted. */
static bool add_tape(struct analysis *analysis, struct tape_rows *reader, size_t index,
                     struct error *error)
{
    for (bool has_more = true; has_more;) {
        tape_rows_finish_step(reader);
        if (reader->has_failed)
            return FAIL(error, "%s", reader->error.text);
        struct fact_tables rows = reader->rows;

        reader->rows = (struct fact_tables){0};
        has_more = !reader->is_at_end;
        if (has_more)
            tape_rows_start_step(reader);
        analysis_add(analysis, &rows, index);
        if (analysis->request->holds_large_tables)
            tables_free_all_but_large(&ARRAY_LAST(&analysis->held).tables);
        else
            tables_free(&rows);
    }
    analysis->flaw_count += reader->flaw_count;
    analysis->is_live |= reader->is_live;
    return true;
}

/* The tapes that have been begun, and whose rows are yet to be inserted. */
struct tape_queue {
    const struct analysis_request *request;
    struct row_settings settings;
    size_t begun;
    ARRAY(struct tape_rows *) readers;
    ARRAY(int64_t) sizes;
};

static void read_ahead(struct tape_queue *queue)
{
    const size_t most = TAPES_AHEAD_FOR_A_THREAD * task_pool_threads(queue->settings.pool);
    int64_t bytes = 0;

    for (size_t i = 0; i < queue->sizes.count; i++)
        bytes += queue->sizes.items[i];
    while (queue->begun < queue->request->path_count && queue->readers.count < most &&
           bytes < BYTES_READ_AHEAD) {
        struct tape_rows *const reader = xmalloc(sizeof *reader);
        struct stat file;

        *reader =
            (struct tape_rows){&queue->settings, .path = queue->request->paths[queue->begun++]};
        ARRAY_PUSH(&queue->readers, reader);
        ARRAY_PUSH(&queue->sizes, stat(reader->path, &file) == 0 ? file.st_size : 0);
        bytes += ARRAY_LAST(&queue->sizes);
        tape_rows_start_step(reader);
    }
}

static void drop_first(struct tape_queue *queue)
{
    tape_rows_free(queue->readers.items[0]);
    free(queue->readers.items[0]);
    ARRAY_REMOVE(&queue->readers, 0, 1);
    ARRAY_REMOVE(&queue->sizes, 0, 1);
}

bool analysis_open(struct analysis *analysis, struct analysis_request *request, struct error *error)
{
    struct tape_queue queue = {request, .settings = analysis_plan(request)};

    read_ahead(&queue);
    bool ok = analysis_begin(analysis, request, error);

    analysis->owns_held = true;
    for (size_t i = 0; ok && queue.readers.count > 0; i++) {
        ok = add_tape(analysis, queue.readers.items[0], i, error);
        drop_first(&queue);
        if (ok)
            read_ahead(&queue);
    }
    while (queue.readers.count > 0)
        drop_first(&queue);
    free((void *)queue.readers.items);
    free(queue.sizes.items);
    task_pool_free(queue.settings.pool);
    /* What the other threads have freed is of no use to this one, which now sorts much. */
    if (ok && analysis->ids.used[ID_MATCH] > 1)
        malloc_trim(0);
    ok = ok && analysis_finish(analysis, error);
    if (!ok)
        analysis_close(analysis);
    return ok;
}

void analysis_close(struct analysis *analysis)
{
    struct error ignored;

    if (analysis->inserter != NULL)
        inserter_finish(analysis->inserter, &ignored);
    for (size_t i = 0; analysis->owns_held && i < analysis->held.count; i++)
        tables_free(&analysis->held.items[i].tables);
    free(analysis->held.items);
    sqlite3_close(analysis->db);
    *analysis = (struct analysis){0};
}

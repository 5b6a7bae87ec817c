#include "analyze/report/report.h"

#include <inttypes.h>

#include "analyze/follow.h"
#include "analyze/report/data.h"
#include "analyze/report/excerpts.h"
#include "analyze/report/page.h"
#include "analyze/report/tracks.h"
#include "lib/tape/read/run_output.h"
#include "lib/util/embed.h"
#include "lib/util/file.h"
#include "lib/util/log.h"
#include "lib/util/text.h"
#include "lib/world/map/navmesh.h"

EMBED(report_sql, "analyze/report/report.sql");

enum { SECONDS_TO_RELOAD = 3, LONGEST_PRINTED_LINE = 200 };

struct page_writer {
    const struct report_request *request;
    struct task_pool *pool;
    struct excerpts excerpts;
};

static void store_path(struct fact_tables *tables, const char *path, int64_t tape_id)
{
    struct buffer word = {0};

    /* It would be taken for an option. */
    if (path[0] == '-')
        buffer_append(&word, SPAN("./"));
    text_append_shell(&word, span_of(path));
    ADD_ROW(tables, "page_tapes", INTEGER(tape_id), TEXT(path), TEXT(buffer_text(&word)));
    buffer_free(&word);
}

static void store_printed(struct fact_tables *tables, struct tape *tape, int64_t tape_id,
                          int64_t run)
{
    struct output_reader reader = {.tape = tape};
    struct run_event line;

    output_reader_add_run(&reader, run);
    while (output_reader_next(&reader, NEVER, &run, &line)) {
        if (line.kind == RUN_LINES_LEFT_OUT)
            snprintf(line.text, sizeof line.text, "⋯ %" PRId64 " lines are not on the tape",
                     line.amount);
        line.text[text_whole_characters(span_of(line.text), LONGEST_PRINTED_LINE).size] = '\0';
        ADD_ROW(tables, "printed", INTEGER(tape_id), INTEGER(run), TAPE_TIME(line.time_us),
                TEXT(line.text));
    }
    output_reader_free(&reader);
}

/* The analysis has told of the tapes' flaws already. One that has gone since shows no lines. */
static bool store_runs(struct fact_tables *tables, const struct analysis *analysis,
                       struct error *error)
{
    sqlite3_stmt *const tapes = sql_prepare(analysis->db, "SELECT DISTINCT tape_number FROM runs");
    struct error ignored;

    while (sqlite3_step(tapes) == SQLITE_ROW) {
        const int64_t tape_id = sqlite3_column_int64(tapes, 0);
        struct tape *const tape =
            tape_open_quietly(analysis->request->paths[tape_id - 1], &ignored);

        for (int64_t run = 1; tape != NULL && run <= tape_run_count(tape); run++)
            store_printed(tables, tape, tape_id, run);
        tape_close(tape);
    }
    return sql_finish(tapes) || REPORT_FAIL(analysis->db, error);
}

static bool fill_tables(const struct analysis *analysis, struct error *error)
{
    const struct fact_tables *const floors = &analysis->request->floors->tables;
    struct inserter *const inserter = inserter_new(analysis->db);
    struct fact_tables tables = {0};

    for (size_t i = 0; i < floors->tables.count; i++)
        inserter_add_table(inserter, &floors->tables.items[i], (struct fact_ids){0},
                           (struct row_filter){0});
    const bool ok = inserter_finish(inserter, error) && store_runs(&tables, analysis, error);

    for (size_t i = 0; i < analysis->request->path_count; i++)
        store_path(&tables, analysis->request->paths[i], (int64_t)i + 1);
    if (analysis->is_live)
        ADD_ROW(&tables, "page_live", INTEGER(SECONDS_TO_RELOAD));
    return tables_move_to(&tables, analysis->db, error) && ok;
}

/* Other threads quote the lines and thin the tracks, while this one works on the database. */
static bool gather(struct page_writer *writer, const struct analysis *analysis, struct buffer *json,
                   struct error *error)
{
    struct tracks tracks = {.analysis = analysis};
    struct task thinning = {tracks_make, .context = &tracks};
    bool ok = (sql_run(analysis->db, report_sql) || REPORT_FAIL(analysis->db, error)) &&
              excerpts_start(&writer->excerpts, analysis, writer->pool, error) &&
              fill_tables(analysis, error) && eye_store(analysis, &tracks.fine, error) &&
              tracks_prepare(&tracks, error);

    if (ok)
        task_start(writer->pool, &thinning);
    buffer_push(json, '{');
    ok = ok && data_append_tables(json, analysis->db, error);
    task_finish(writer->pool, &thinning);
    buffer_append(json, SPAN("\"walks\":"));
    buffer_append(json, buffer_span(&tracks.json));
    buffer_append(json, SPAN(",\"lines\":"));
    excerpts_finish(&writer->excerpts, writer->pool, json);
    buffer_push(json, '}');
    tracks_free(&tracks);
    log_clear_status();
    return ok;
}

static bool save(const char *path, struct buffer *page, struct error *error)
{
    if (strcmp(path, "-") == 0) {
        buffer_flush(page, stdout);
        return true;
    }
    return file_replace(path, buffer_span(page), error);
}

static bool check_output(const struct report_request *request, struct error *error)
{
    const char *const output = request->output_path;
    bool is_tape = tape_is_tape(output);

    /* A damaged tape may not look like one. */
    for (size_t i = 0; i < request->tapes.path_count; i++)
        is_tape |= file_is_same(output, request->tapes.paths[i]);
    return !is_tape || FAIL(error, "%s is a tape, and will not be overwritten", output);
}

/* While it follows, the map of a mesh may be yet to come. */
static bool check_meshes(const struct report_request *request, sqlite3 *db, struct error *error)
{
    for (size_t i = 0; !request->follows && i < request->navmesh_count; i++) {
        sqlite3_stmt *const floors =
            sql_preparef(db, "SELECT * FROM floors WHERE mesh = %d", (int)i);
        const bool is_used = sqlite3_step(floors) == SQLITE_ROW;

        sqlite3_finalize(floors);
        if (!is_used)
            return FAIL(error,
                        "the navmesh %s fits no map on these tapes, or only one that an earlier "
                        "navmesh fits",
                        request->navmesh_paths[i]);
    }
    return true;
}

static bool write_page(void *context, const struct analysis *analysis, struct error *error)
{
    struct page_writer *const writer = context;
    const char *const path = writer->request->output_path;
    struct buffer json = {0};
    struct buffer page = {0};
    bool ok = gather(writer, analysis, &json, error) &&
              check_meshes(writer->request, analysis->db, error);

    if (ok)
        page_append(&page, buffer_span(&json), writer->pool);
    ok = ok && save(path, &page, error);
    if (ok && !analysis->is_live && strcmp(path, "-") != 0)
        log_note("wrote %s (%s)", path, text_size(page.size).text);
    buffer_free(&json);
    buffer_free(&page);
    return ok;
}

static bool write_once(struct page_writer *writer, struct analysis_request *tapes,
                       size_t *flaw_count, struct error *error)
{
    struct analysis analysis;

    if (!analysis_open(&analysis, tapes, error))
        return false;
    /* The page of a live tape will not be written again. */
    analysis.is_live = false;
    const bool ok = write_page(writer, &analysis, error);

    *flaw_count = analysis.flaw_count;
    analysis_close(&analysis);
    return ok;
}

bool report_write(const struct report_request *request, size_t *flaw_count, struct error *error)
{
    struct analysis_request tapes = request->tapes;
    struct navmesh *const meshes = xcalloc(request->navmesh_count, sizeof *meshes);
    struct floors floors = {PTHREAD_MUTEX_INITIALIZER, .meshes = meshes};
    struct page_writer writer = {request, .pool = task_pool_new(TASK_POOL_MOST_THREADS)};
    bool ok = check_output(request, error);

    tapes.floors = &floors;
    tapes.holds_large_tables = true;
    needs_add_code(&tapes.needs, report_sql);
    needs_add(&tapes.needs, "positions runs");
    eye_add_needs(&tapes.needs);
    for (; ok && floors.mesh_count < request->navmesh_count; floors.mesh_count++)
        ok = navmesh_load(request->navmesh_paths[floors.mesh_count], &meshes[floors.mesh_count],
                          error);
    if (request->follows)
        ok = ok &&
             follow_run(&tapes, (struct viewer){write_page, .context = &writer}, flaw_count, error);
    else
        ok = ok && write_once(&writer, &tapes, flaw_count, error);
    for (size_t i = 0; i < floors.mesh_count; i++)
        navmesh_free(&meshes[i]);
    free(meshes);
    floors_free(&floors);
    excerpts_free(&writer.excerpts);
    task_pool_free(writer.pool);
    needs_free(&tapes.needs);
    return ok;
}

#include "analyze/report/report.h"

#include <inttypes.h>

#include "analyze/output/follow.h"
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
EMBED(eye_sql, "analyze/report/eye.sql");

enum { SECONDS_TO_RELOAD = 3, LONGEST_PRINTED_LINE = 200 };

static void store_flaws(struct fact_tables *tables, const struct tape *tape, int64_t tape_id)
{
    size_t named = 0;

    if (tape_state(tape) == TAPE_UNCLOSED)
        ADD_ROW(tables, "page_flaws", INTEGER(tape_id),
                TEXT("it was never closed, so its last moments may be missing"));
    for (const char *flaw; (flaw = tape_flaw(tape, named)) != NULL; named++)
        ADD_ROW(tables, "page_flaws", INTEGER(tape_id), TEXT(flaw));
    if (named < tape_flaw_count(tape))
        ADD_ROW(tables, "page_flaws", INTEGER(tape_id), TEXT("it has more flaws than these"));
}

static int64_t store_path(struct fact_tables *tables, const char *path)
{
    struct buffer word = {0};

    /* It would be taken for an option. */
    if (path[0] == '-')
        buffer_append(&word, SPAN("./"));
    text_append_shell(&word, span_of(path));
    const int64_t tape_id =
        ADD_ROW(tables, "page_tapes", NEW_ROW_ID, TEXT(path), TEXT(buffer_text(&word)));
    buffer_free(&word);
    return tape_id;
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

/* The analysis has told the user of the tape's flaws already. */
static bool store_tape(struct fact_tables *tables, const char *path, struct error *error)
{
    struct tape *const tape = tape_open_quietly(path, error);

    if (tape == NULL)
        return false;
    const int64_t tape_id = store_path(tables, path);
    const bool ok = excerpts_store(tables, tape, tape_id, error);
    for (int64_t run = 1; run <= tape_run_count(tape); run++)
        store_printed(tables, tape, tape_id, run);
    store_flaws(tables, tape, tape_id);
    tape_close(tape);
    return ok;
}

static bool gather(const struct analysis *analysis, const struct analysis_request *request,
                   struct buffer *json, struct error *error)
{
    sqlite3 *const db = analysis->db;
    struct fact_tables tables = {.db = db};
    bool ok = sql_run(db, report_sql) || REPORT_FAIL(db, error);

    for (size_t i = 0; ok && i < request->path_count; i++)
        ok = store_tape(&tables, request->paths[i], error);
    ok = ok && (sql_run(db, eye_sql) || REPORT_FAIL(db, error)) && tracks_store(&tables, error);
    if (ok && analysis->is_live)
        ADD_ROW(&tables, "page_live", INTEGER(SECONDS_TO_RELOAD));
    log_clear_status();
    return tables_finish(&tables, error) && ok && data_append_json(json, db, error);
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

static bool write_page(void *context, const struct analysis *analysis,
                       const struct analysis_request *tapes, struct error *error)
{
    const struct report_request *const request = context;
    const char *const path = request->output_path;
    struct buffer json = {0};
    struct buffer page = {0};
    bool ok = check_meshes(request, analysis->db, error) && gather(analysis, tapes, &json, error);

    page_append(&page, buffer_span(&json));
    ok = ok && save(path, &page, error);

    if (ok && !analysis->is_live && strcmp(path, "-") != 0)
        log_note("wrote %s (%s)", path, text_size(page.size).text);
    buffer_free(&json);
    buffer_free(&page);
    return ok;
}

bool report_write(const struct report_request *request, size_t *flaw_count, struct error *error)
{
    struct analysis_request tapes = request->tapes;
    struct navmesh *const meshes = xcalloc(request->navmesh_count, sizeof *meshes);
    const struct viewer viewer = {
        .show = write_page, .context = (void *)request, .follows = request->follows};
    bool ok = check_output(request, error);

    tapes.wants_positions = tapes.wants_occupancy = tapes.wants_coaching = true;
    tapes.wants_ticks = tapes.wants_floors = true;
    tapes.meshes = meshes;
    for (; ok && tapes.mesh_count < request->navmesh_count; tapes.mesh_count++)
        ok = navmesh_load(request->navmesh_paths[tapes.mesh_count], &meshes[tapes.mesh_count],
                          error);
    ok = ok && follow_run(&tapes, viewer, flaw_count, error);
    for (size_t i = 0; i < tapes.mesh_count; i++)
        navmesh_free(&meshes[i]);
    free(meshes);
    return ok;
}

#include "analyze/report/report.h"

#include "analyze/output/follow.h"
#include "analyze/report/data.h"
#include "analyze/report/excerpts.h"
#include "analyze/report/page.h"
#include "analyze/report/tracks.h"
#include "lib/util/embed.h"
#include "lib/util/file.h"
#include "lib/util/log.h"
#include "lib/util/text.h"

EMBED(report_sql, "analyze/report/report.sql");

enum { SECONDS_TO_RELOAD = 3 };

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

/* The analysis has told the user of the tape's flaws already. */
static bool store_tape(struct fact_tables *tables, const char *path, struct error *error)
{
    struct tape *const tape = tape_open_quietly(path, error);

    if (tape == NULL)
        return false;
    const int64_t tape_id = store_path(tables, path);
    const bool ok = excerpts_store(tables, tape, tape_id, error);
    store_flaws(tables, tape, tape_id);
    tape_close(tape);
    return ok;
}

static bool gather(const struct analysis *analysis, const struct analysis_request *request,
                   struct buffer *json, struct error *error)
{
    sqlite3 *const db = analysis->db;
    struct fact_tables tables = {.db = db};
    bool ok = (sql_run(db, report_sql) || REPORT_FAIL(db, error)) && tracks_store(&tables, error);

    for (size_t i = 0; ok && i < request->path_count; i++)
        ok = store_tape(&tables, request->paths[i], error);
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

static bool write_page(void *context, const struct analysis *analysis,
                       const struct analysis_request *tapes, struct error *error)
{
    const char *const path = context;
    struct buffer json = {0};
    struct buffer page = {0};
    bool ok = gather(analysis, tapes, &json, error);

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

    tapes.wants_positions = tapes.wants_occupancy = tapes.wants_coaching = true;
    return check_output(request, error) &&
           follow_run(&tapes,
                      (struct viewer){.show = write_page,
                                      .context = (void *)request->output_path,
                                      .follows = request->follows},
                      flaw_count, error);
}

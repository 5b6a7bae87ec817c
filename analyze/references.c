#include "analyze/references.h"

#include <math.h>
#include <stdio.h>

#include "analyze/analysis.h"
#include "lib/tape/read/moment.h"
#include "lib/util/alloc.h"
#include "lib/util/clock.h"
#include "lib/util/parse.h"
#include "lib/util/sql.h"

#define PREFIX SPAN("match")

/* The facts have times to a hundredth of a second. */
static const int64_t ROUNDING_US = 5 * MILLISECOND;

/* A query over the analysis of one tape. */
struct tape_query {
    char *path;
    struct analysis_request request;
    struct analysis analysis;
    sqlite3_stmt *rows;
};

/* It must be closed even if this fails. */
static bool open_query(struct tape_query *query, const struct tape *tape, const char *sql,
                       struct error *error)
{
    *query =
        (struct tape_query){xstrdup(tape_path(tape)), .request = {&query->path, .path_count = 1}};
    needs_add(&query->request.needs, sql);
    if (!analysis_open(&query->analysis, &query->request, error))
        return false;
    query->rows = sql_prepare(query->analysis.db, sql);
    return query->rows != NULL ||
           SQL_FAIL(query->analysis.db, error, "cannot work out the statistics");
}

static void close_query(struct tape_query *query)
{
    sqlite3_finalize(query->rows);
    analysis_close(&query->analysis);
    needs_free(&query->request.needs);
    free(query->path);
}

static int64_t column_us(sqlite3_stmt *query, int column)
{
    return llround(sqlite3_column_double(query, column) * (double)SECOND);
}

static bool find_time(struct tape *tape, int64_t number, int64_t *time_us, struct error *error)
{
    enum { GAME_START, TAPE_START, TAPE_END };
    struct tape_query query;
    bool ok = open_query(&query, tape,
                         "SELECT game_start, tape_start, tape_end FROM matches"
                         " WHERE ?1 IN (0, match_id) ORDER BY is_warm_up, match_id",
                         error);

    sqlite3_stmt *const match = query.rows;

    sqlite3_bind_int64(match, 1, number);
    ok = ok && (sqlite3_step(match) == SQLITE_ROW || FAIL(error, "the tape has no such match"));
    if (ok) {
        const struct selection scope = {.from_us = column_us(match, TAPE_START)};
        const int64_t game_us = column_us(match, GAME_START) + *time_us - ROUNDING_US;

        *time_us =
            clock_earlier(moment_of_game_time(tape, &scope, game_us), column_us(match, TAPE_END));
    }
    close_query(&query);
    return ok;
}

bool references_resolve_moment(struct tape *tape, const char **text, struct moment_text *room,
                               struct error *error)
{
    if (*text == NULL || !span_equal_nocase(span_head(span_of(*text), PREFIX.size), PREFIX))
        return true;
    const size_t size = strcspn(*text, "+-");
    struct span time = span_skip((struct span){*text, size}, PREFIX.size);
    struct span digits;
    int64_t number = 0;
    int64_t time_us = 0;

    if (!span_cut(&time, ':', &digits) || !parse_duration(time, &time_us) ||
        (digits.size > 0 && (!parse_integer(digits, &number) || number < 1)))
        return FAIL(error, "'%s' is no time in a match; write match:1:59 or match2:0:04", *text);
    if (!find_time(tape, number, &time_us, error))
        return FAIL_WRAP(error, "cannot find '%s'", *text);
    snprintf(room->text, sizeof room->text, "%.6f%s", clock_seconds(time_us), *text + size);
    *text = room->text;
    return true;
}

bool references_find_player(const struct tape *tape, const char *label, struct lookup *connections,
                            struct error *error)
{
    struct tape_query query;

    for (size_t i = 0; i < tape_connection_count(tape); i++)
        if (span_equal_nocase(span_of(tape_connection_at(tape, i)->bot_name), span_of(label)))
            return true;
    const bool ok =
        open_query(&query, tape,
                   "SELECT c.connection FROM match_connections AS c JOIN players USING (player_id)"
                   " JOIN scoreboard USING (player_id) WHERE ?1 COLLATE NOCASE IN (label, id)",
                   error);
    sqlite3_stmt *const rows = query.rows;

    sqlite3_bind_text(rows, 1, label, -1, SQLITE_STATIC);
    while (sqlite3_step(rows) == SQLITE_ROW)
        lookup_add(connections, (uint64_t)sqlite3_column_int64(rows, 0), 0);
    close_query(&query);
    return ok;
}

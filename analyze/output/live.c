#include "analyze/output/live.h"

#include <unistd.h>

#include "analyze/output/rows.h"
#include "lib/util/text.h"

enum { KILLS_ON_A_SCREEN = 10 };

#define CLEAR_SCREEN "\033[H\033[2J"

static const char feed_sql[] =
    "SELECT kill_id, printf('%d:%02d  ', (game_time - game_start) / 60,"
    "                       (game_time - game_start) % 60)"
    "    || iif(kind = 'suicide', v.label || ' died', k.label || ' killed ' || v.label)"
    "    || coalesce(' (' || weapon || ')', '')"
    " FROM kills JOIN matches USING (match_id) JOIN scoreboard AS v ON v.player_id = victim_id"
    " LEFT JOIN scoreboard AS k ON k.player_id = killer_id"
    " WHERE kill_id > iif(?1 < 0, (SELECT max(kill_id) FROM kills) + ?1, ?1) ORDER BY kill_id";

static const char title_sql[] =
    "SELECT match_id, printf('Match %d: %s', match_id, coalesce(m.map, 'unknown map'))"
    "    || iif(m.is_simulated, ', simulated', '')"
    "    || coalesce((SELECT ', teams ' || group_concat(points, ':') FROM team_points AS t"
    "                 WHERE t.match_id = m.match_id), '')"
    "    || iif(ending IS NULL, '', ', ' || result)"
    " FROM matches AS m JOIN match_results USING (match_id) ORDER BY match_id DESC LIMIT 1";

static const char board_sql[] =
    "SELECT label AS player, iif(coalesce(team, 255) = 255, '', team) AS team, points AS score,"
    "       kills, s.deaths, iif(finished = 0, ending, '') AS how_it_left"
    " FROM scoreboard AS b JOIN player_stats AS s USING (player_id)"
    " WHERE b.match_id = (SELECT max(match_id) FROM matches) ORDER BY place";

/* Prints each row's second column, and leaves the last one's first in `*number`. */
static bool print_lines(sqlite3 *db, const char *sql, int64_t *number, FILE *out)
{
    struct buffer text = {0};
    sqlite3_stmt *const query = sql_prepare(db, sql);

    sqlite3_bind_int64(query, 1, *number);
    while (sqlite3_step(query) == SQLITE_ROW) {
        *number = sqlite3_column_int64(query, 0);
        text_append_printable(&text, column_text(query, 1));
        buffer_push(&text, '\n');
    }
    buffer_flush(&text, out);
    buffer_free(&text);
    return sql_finish(query);
}

static bool print_board(sqlite3 *db, FILE *out)
{
    struct rows rows = {.out = out, .format = FORMAT_TEXT, .is_section = true};
    int64_t match_id = 0;

    if (!print_lines(db, title_sql, &match_id, out))
        return false;
    if (match_id == 0)
        return fputs("Waiting for a match\n", out) >= 0;
    rows.query = sql_prepare(db, board_sql);
    rows_begin(&rows);
    while (sqlite3_step(rows.query) == SQLITE_ROW)
        rows_add(&rows);
    rows_finish(&rows);
    return sql_finish(rows.query);
}

bool live_view_update(struct live_view *view, sqlite3 *db, struct error *error)
{
    const bool is_terminal = isatty(fileno(view->out));
    struct buffer board = {0};
    FILE *const stream = or_die(open_memstream(&board.data, &board.size));
    bool ok = print_board(db, stream);
    fclose(stream);
    if (ok && !span_equal(buffer_span(&board), buffer_span(&view->board))) {
        if (is_terminal) {
            view->kills_shown = -KILLS_ON_A_SCREEN;
            fprintf(view->out, CLEAR_SCREEN "%s\n", board.data);
        }
        ok = print_lines(db, feed_sql, &view->kills_shown, view->out);
        if (!is_terminal)
            fprintf(view->out, "\n%s\n", board.data);
    }
    free(view->board.data);
    view->board = board;
    if (!ok)
        return FAIL(error, "cannot work out the scoreboard: %s", sqlite3_errmsg(db));
    return fflush(view->out) == 0 || FAIL_ERRNO(error, "cannot write the output");
}

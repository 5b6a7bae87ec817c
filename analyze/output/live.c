#include "analyze/output/live.h"

#include <unistd.h>

#include "analyze/follow.h"
#include "analyze/output/rows.h"
#include "lib/game/names.h"
#include "lib/util/sql.h"
#include "lib/util/text.h"

enum { KILLS_ON_A_SCREEN = 10 };

#define CLEAR_SCREEN "\033[H\033[2J"

#define LATEST_MATCH                                                                               \
    "(SELECT match_id FROM matches JOIN match_times USING (match_id)"                              \
    " ORDER BY is_running DESC, unix_us DESC, match_id DESC LIMIT 1)"

/* A match's number changes when tapes come and go, so it is known by its tape and its start. */
enum { MATCH_KEY, KILL_NUMBER, KILL_WORDS };

static const char feed_sql[] =
    "SELECT tape || ' ' || tape_start || coalesce(started_at, ''),"
    "       row_number() OVER (PARTITION BY k.match_id ORDER BY kill_id) + coalesce(earlier, 0),"
    "       printf('%d:%02d  ', (game_time - game_start) / 60, (game_time - game_start) % 60)"
    "    || iif(kind = 'suicide', v.label || ' died', a.label || ' killed ' || v.label)"
    "    || coalesce(' (' || weapon || ')', '')"
    " FROM kills AS k JOIN matches USING (match_id) JOIN match_times USING (match_id)"
    " LEFT JOIN (SELECT match_id, sum(times) AS earlier FROM earlier_kills GROUP BY 1) USING "
    "(match_id)"
    " JOIN scoreboard AS v ON v.player_id = victim_id"
    " LEFT JOIN scoreboard AS a ON a.player_id = killer_id ORDER BY is_running, unix_us, kill_id";

static const char title_sql[] =
    "SELECT printf('Match %d: %s', match_id, coalesce(m.map, 'unknown map'))"
    "    || iif(m.is_simulated, ', simulated', '')"
    "    || coalesce((SELECT ', teams ' || group_concat(points, ':') FROM team_points AS t"
    "                 WHERE t.match_id = m.match_id), '')"
    "    || iif(ending IS NULL, '', ', ' || result)"
    " FROM matches AS m JOIN match_results USING (match_id) WHERE match_id = " LATEST_MATCH;

static const char board_sql[] =
    "SELECT label AS player, iif(coalesce(team, 255) = 255, '', team) AS team, points AS score,"
    "       kills, s.deaths, iif(finished = 0, ending, '') AS how_it_left"
    " FROM scoreboard AS b JOIN player_stats AS s USING (player_id)"
    " WHERE b.match_id = " LATEST_MATCH " ORDER BY place";

struct live_view {
    FILE *out;
    struct buffer board; /* as it was last shown */
    struct buffer feed;  /* the lines that are yet to be shown, or that stay on the screen */
    struct lookup by_match;
    ARRAY(int64_t) kills_shown;
};

static bool add_new_kills(struct live_view *view, sqlite3 *db)
{
    sqlite3_stmt *const kills = sql_prepare(db, feed_sql);

    while (sqlite3_step(kills) == SQLITE_ROW) {
        int64_t *const shown = LOOKUP_ITEM(
            &view->by_match, names_hash(column_text(kills, MATCH_KEY)), &view->kills_shown, 0);

        if (sqlite3_column_int64(kills, KILL_NUMBER) <= *shown)
            continue;
        *shown = sqlite3_column_int64(kills, KILL_NUMBER);
        text_append_printable(&view->feed, column_text(kills, KILL_WORDS));
        buffer_push(&view->feed, '\n');
    }
    return sql_finish(kills);
}

static bool print_board(sqlite3 *db, FILE *out)
{
    sqlite3_stmt *const title = sql_prepare(db, title_sql);
    struct rows rows = {.out = out, .format = FORMAT_TEXT, .is_section = true};
    struct buffer text = {0};
    const bool has_match = sqlite3_step(title) == SQLITE_ROW;

    text_append_printable(&text, has_match ? column_text(title, 0) : SPAN("Waiting for a match"));
    buffer_push(&text, '\n');
    buffer_flush(&text, out);
    buffer_free(&text);
    if (!sql_finish(title))
        return false;
    if (!has_match)
        return true;
    rows.query = sql_prepare(db, board_sql);
    rows_begin(&rows);
    while (sqlite3_step(rows.query) == SQLITE_ROW)
        rows_add(&rows);
    rows_finish(&rows);
    return sql_finish(rows.query);
}

static void keep_last_lines(struct buffer *text, size_t count)
{
    size_t start = text->size;

    for (size_t line_ends = 0; start > 0; start--)
        if (text->data[start - 1] == '\n' && ++line_ends > count)
            break;
    buffer_drop_front(text, start);
}

static void print_screen(struct live_view *view)
{
    if (isatty(fileno(view->out))) {
        keep_last_lines(&view->feed, KILLS_ON_A_SCREEN);
        fprintf(view->out, CLEAR_SCREEN "%s\n%s", view->board.data, buffer_text(&view->feed));
    } else {
        buffer_flush(&view->feed, view->out);
        fprintf(view->out, "\n%s\n", view->board.data);
    }
}

static bool update(void *context, const struct analysis *analysis, struct error *error)
{
    struct live_view *const view = context;
    const size_t old_feed_size = view->feed.size;
    struct buffer board = {0};
    FILE *const stream = or_die(open_memstream(&board.data, &board.size));
    const bool ok = print_board(analysis->db, stream) && add_new_kills(view, analysis->db);

    fclose(stream);
    const bool is_new = view->feed.size > old_feed_size ||
                        !span_equal(buffer_span(&board), buffer_span(&view->board));

    free(view->board.data);
    view->board = board;
    if (!ok)
        return SQL_FAIL(analysis->db, error, "cannot work out the scoreboard");
    if (is_new)
        print_screen(view);
    return fflush(view->out) == 0 || FAIL_ERRNO(error, "cannot write the output");
}

bool live_show(struct analysis_request *request, FILE *out, size_t *flaw_count, struct error *error)
{
    struct live_view view = {.out = out};

    needs_add(&request->needs, feed_sql);
    needs_add(&request->needs, title_sql);
    needs_add(&request->needs, board_sql);
    const bool ok = follow_run(request, (struct viewer){update, &view, .wants_only_news = true},
                               flaw_count, error);

    buffer_free(&view.board);
    buffer_free(&view.feed);
    lookup_free(&view.by_match);
    free(view.kills_shown.items);
    return ok;
}

#include "analyze/output/requirements.h"

#include "analyze/output/omissions.h"
#include "analyze/output/rows.h"
#include "lib/util/junit.h"
#include "lib/util/text.h"

/* The columns of player_stats follow these. */
enum { VERDICT, TAPE, LABEL, PLAYER_ID, FIRST_FIGURE };

static const char players_sql[] =
    "SELECT (SELECT CASE WHEN (%s\n) THEN 1 WHEN NOT (%s\n) THEN 0 END"
    "        FROM player_stats WHERE player_id = s.player_id),"
    "       tape, printf('%%s in %%smatch %%d', label, iif(is_simulated, 'simulated ', ''),"
    "                    s.match_id), s.player_id, s.*"
    " FROM player_stats AS s JOIN player_labels USING (player_id)"
    " JOIN (SELECT match_id, tape, is_simulated FROM matches"
    "       WHERE match_id IN tested_matches) USING (match_id)"
    " WHERE iif(%Q IS NULL, source <> 'others', %Q COLLATE NOCASE IN (name, label, id))"
    " ORDER BY s.player_id";

/* The worst moment of player ?1 behind the figure ?2. */
static const char moment_sql[] =
    "SELECT printf(', see --connection %d --from %.3f', connection, floor(tape_time * 1e3) / 1e3)"
    " FROM (SELECT 'longest_stuck seconds_stuck times_stuck' AS figures, connection, tape_time,"
    "              seconds AS weight FROM stuck WHERE player_id = ?1"
    "       UNION ALL SELECT iif(kind = 'idle', 'seconds_idle', 'longest_silence'), connection,"
    "              tape_time, seconds FROM episodes"
    "              WHERE player_id = ?1 AND kind IN ('idle', 'silence')"
    "       UNION ALL SELECT 'finished ending reconnections', connection, tape_end, tape_end"
    "              FROM match_connections WHERE player_id = ?1 AND kind = 'bot' AND EXISTS ("
    "                  SELECT 1 FROM player_stats"
    "                  WHERE player_id = ?1 AND (NOT finished OR reconnections))"
    "       UNION ALL SELECT iif(kind = 'suicide', 'deaths suicides', 'deaths'), connection,"
    "              tape_time, -tape_time FROM kills WHERE victim_id = ?1"
    "       UNION ALL SELECT iif(kind = 'wall', 'wall_hits', 'falls'), connection, tape_time,"
    "              -tape_time FROM mishaps WHERE player_id = ?1)"
    " WHERE instr(' ' || figures || ' ', ' ' || ?2 || ' ') ORDER BY weight DESC LIMIT 1";

/* A bot that left or fell silent may pass a rule for that reason alone, so this is always said. */
static const char absence_sql[] =
    "SELECT iif(finished = 0, '  It left early: ' || ending || char(10), '')"
    "    || iif(longest_silence >= 10, printf('  It sent nothing for %.0f s', longest_silence)"
    "           || char(10), '')"
    "    || iif(longest_wait >= 10, printf('  It read nothing for %.0f s', longest_wait)"
    "           || char(10), '') FROM player_stats WHERE player_id = ?1 AND ?2 IS NOT NULL";

/* Those of player ?1, if it is not NULL. ?2 and ?3 leave crashes and freezes to the user's rules.
 */
static const char failures_sql[] =
    "SELECT tape, iif(f.kind = 'run', 'run ' || run, printf('%s in match %d', label, f.match_id)),"
    "       'It ' || failure"
    "           || iif(f.connection IS NULL, '', printf(', see --connection %d --from %.3f',"
    "                                                 f.connection, floor(tape_time * 1e3) / 1e3))"
    " FROM failures AS f LEFT JOIN match_status USING (match_id)"
    " LEFT JOIN players AS p USING (player_id) LEFT JOIN player_labels USING (player_id)"
    " WHERE coalesce(status NOT IN ('copy', 'void'), 1)"
    "   AND (?1 IS NULL OR player_id IS NULL OR ?1 COLLATE NOCASE IN (name, label, id))"
    "   AND NOT (f.kind = 'crash' AND ?2) AND NOT (f.kind = 'freeze' AND ?3)"
    " GROUP BY tape_number, 2, f.kind";

static const char indexes_sql[] =
    "CREATE INDEX kills_by_victim ON kills (victim_id);"
    "CREATE INDEX mishaps_by_player ON mishaps (player_id);"
    "CREATE INDEX IF NOT EXISTS episodes_by_player ON episodes (player_id, kind)";

struct tester {
    sqlite3 *db;
    sqlite3_stmt *moment;
    sqlite3_stmt *absence;
    FILE *out;
    struct junit junit;
    bool are_met;
};

static void append_answer(sqlite3_stmt *query, sqlite3_stmt *player, const char *figure,
                          struct buffer *out)
{

    sqlite3_bind_int64(query, 1, sqlite3_column_int64(player, PLAYER_ID));
    sqlite3_bind_text(query, 2, figure, -1, SQLITE_STATIC);
    if (sqlite3_step(query) == SQLITE_ROW)
        buffer_append(out, column_text(query, 0));
    sqlite3_reset(query);
}

static bool names_figure(const char *rule, const char *figure)
{
    static const char letters[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_";

    for (size_t size = 0; *rule != '\0'; rule += size > 0 ? size : 1) {
        size = strspn(rule, letters);
        if (span_equal_nocase((struct span){rule, size}, span_of(figure)))
            return true;
    }
    return false;
}

static void append_figures(const struct tester *tester, sqlite3_stmt *player, const char *rule,
                           struct buffer *out)
{
    for (int i = FIRST_FIGURE; i < sqlite3_column_count(player); i++) {
        const char *const figure = sqlite3_column_name(player, i);

        if (!names_figure(rule, figure))
            continue;
        buffer_printf(out, "  %s is ", figure);
        text_append_printable(out, sqlite3_column_type(player, i) == SQLITE_NULL
                                       ? SPAN("unknown")
                                       : column_text(player, i));
        append_answer(tester->moment, player, figure, out);
        buffer_push(out, '\n');
    }
}

static void report(struct tester *tester, struct junit_case test, const char *rule)
{
    struct buffer text = {0};

    buffer_printf(&text, "%s: ", test.result == JUNIT_PASSED ? "ok" : "FAIL");
    text_append_printable(&text, test.group);
    buffer_push(&text, ' ');
    const size_t name_start = text.size;
    text_append_printable(&text, test.name);
    buffer_printf(&text, ": ");
    text_append_printable(&text, span_of(rule));
    test.name = span_skip(buffer_span(&text), name_start);
    test.message = span_of(rule);
    junit_add(&tester->junit, test);
    tester->are_met &= test.result == JUNIT_PASSED;
    buffer_push(&text, '\n');
    buffer_append(&text, test.details);
    buffer_flush(&text, tester->out);
    buffer_free(&text);
}

static void report_player(struct tester *tester, sqlite3_stmt *player, const char *rule)
{
    const bool is_met = sqlite3_column_int(player, VERDICT) == 1;
    struct buffer details = {0};

    if (!is_met)
        append_figures(tester, player, rule, &details);
    append_answer(tester->absence, player, "", &details);
    report(tester,
           (struct junit_case){column_text(player, TAPE), column_text(player, LABEL),
                               is_met ? JUNIT_PASSED : JUNIT_FAILURE,
                               .details = buffer_span(&details)},
           rule);
    buffer_free(&details);
}

static bool test_rule(struct tester *tester, const char *rule, const char *player,
                      struct error *error)
{
    sqlite3_stmt *const players = sql_preparef(tester->db, players_sql, rule, rule, player, player);
    size_t count = 0;

    for (; sqlite3_step(players) == SQLITE_ROW; count++)
        report_player(tester, players, rule);
    if (players == NULL &&
        span_starts_with(span_of(sqlite3_errmsg(tester->db)), SPAN("no such column")))
        return FAIL(error,
                    "the rule '%s': %s; 'gbtape stats TAPE --section players' shows the figures",
                    rule, sqlite3_errmsg(tester->db));
    if (!sql_finish(players))
        return SQL_FAIL(tester->db, error, "the rule '%s'", rule);
    if (count == 0)
        report(tester,
               (struct junit_case){player ? span_of(player) : SPAN("the bot"),
                                   SPAN("is in no match"), JUNIT_FAILURE, .details = SPAN("")},
               rule);
    return true;
}

static bool is_named(const struct requirements *requirements, const char *figure)
{
    for (size_t i = 0; i < requirements->count; i++)
        if (names_figure(requirements->rules[i], figure))
            return true;
    return false;
}

/* A bot that has crashed or frozen is never stuck and never dies, so it would meet many a rule. */
static bool report_failures(struct tester *tester, const struct requirements *requirements,
                            struct error *error)
{
    enum { FAILED_TAPE, WHO, CAUSE };
    sqlite3_stmt *const failures = sql_prepare(tester->db, failures_sql);
    struct buffer details = {0};

    sqlite3_bind_text(failures, 1, requirements->player, -1, SQLITE_STATIC);
    sqlite3_bind_int(failures, 2, is_named(requirements, "ending"));
    sqlite3_bind_int(failures, 3, is_named(requirements, "longest_silence"));
    for (; sqlite3_step(failures) == SQLITE_ROW; details.size = 0) {
        buffer_append(&details, SPAN("  "));
        text_append_printable(&details, column_text(failures, CAUSE));
        buffer_push(&details, '\n');
        report(tester,
               (struct junit_case){column_text(failures, FAILED_TAPE), column_text(failures, WHO),
                                   JUNIT_FAILURE, .details = buffer_span(&details)},
               "does not crash or freeze");
    }
    buffer_free(&details);
    return sql_finish(failures) || SQL_FAIL(tester->db, error, "cannot list the failures");
}

void requirements_add_needs(const struct requirements *requirements, struct needs *needs)
{
    const char *const queries[] = {players_sql, moment_sql, failures_sql, "omissions"};

    for (size_t i = 0; i < COUNT_OF(queries); i++)
        needs_add(needs, queries[i]);
    for (size_t i = 0; i < requirements->count; i++)
        needs_add_query(needs, requirements->rules[i]);
}

bool requirements_test(sqlite3 *db, const struct requirements *requirements, FILE *out,
                       bool *are_met, struct error *error)
{
    struct tester tester = {.db = db, .out = out, .are_met = true};
    bool ok = sql_run(db, indexes_sql) || SQL_FAIL(db, error, "cannot test the rules");

    tester.moment = sql_prepare(db, moment_sql);
    tester.absence = sql_prepare(db, absence_sql);

    /* Otherwise a misspelled name in double quotes would be a string, and might pass. */
    sqlite3_db_config(db, SQLITE_DBCONFIG_DQS_DML, 0, NULL);
    for (size_t i = 0; ok && i < requirements->count; i++)
        ok = test_rule(&tester, requirements->rules[i], requirements->player, error);
    ok = ok && report_failures(&tester, requirements, error);
    sqlite3_finalize(tester.moment);
    sqlite3_finalize(tester.absence);
    omissions_log(db, FROM_RULES);
    *are_met = tester.are_met;
    if (ok && requirements->junit_path != NULL)
        return junit_save(&tester.junit, "gbtape stats", requirements->junit_path, error);
    buffer_free(&tester.junit.cases);
    return ok;
}

#include <sqlite3.h>

#include "lib/util/file.h"
#include "tests/analyze/script.h"

#define MATCH                                                                                      \
    "0 1 + A\n0 2 + B\n0 1 @ A 1,2,3\n1 1 S dam {Damage 7} {Name 007}\n2 2 S DAM {Damage 5}\n"     \
    "3 1 S DIE {Killer B}\n"

static void damage_blocks(void)
{
    expect_status(RUN("sqlite3", TAPE,
                      "UPDATE block SET data = zeroblob(length(data))"
                      " WHERE connection = 2"),
                  0);
}

TEST(lines_have_their_times_and_their_attributes_have_types)
{
    play(MATCH);
    assert_answer("SELECT tape_time, connection, side, game_time, attribute(text, 'damage') + 1"
                  " FROM lines WHERE type = 'DAM'",
                  "1.0,1,server,100.0,8; 2.0,2,server,,6");
    assert_answer("SELECT attribute(text, 'Name'), attribute(text, 'Absent') FROM lines"
                  " WHERE tape_time = 1",
                  "007,");
    assert_answer("SELECT vector_y(attribute(text, 'Location')) FROM lines WHERE type = 'SLF'",
                  "2.0");
}

TEST(lines_join_with_the_facts)
{
    play(MATCH);
    assert_answer("SELECT type FROM kills AS k JOIN lines AS l ON l.connection = k.connection"
                  " AND l.tape_time BETWEEN k.tape_time - 2 AND k.tape_time",
                  "DAM; DIE");
}

TEST(several_tapes_are_read_in_turn)
{
    play(MATCH);
    play_to("other.tape", MATCH);
    ck_assert_str_eq(GBTAPE_OK("sql", TAPE, "other.tape", "--format", "json",
                               "SELECT tape FROM lines WHERE type = 'DIE'"),
                     "[\n  {\"tape\": \"match.tape\"},\n  {\"tape\": \"other.tape\"}\n]\n");
}

static const char *const writes[] = {
    "ATTACH 'match.tape' AS t; DELETE FROM t.block",
    "VACUUM INTO 'copy.db'",
    "DELETE FROM lines",
    "SELECT load_extension('anything')",
};

TEST_EACH(a_query_cannot_write_to_a_tape_or_any_file, i, COUNT_OF(writes))
{
    play(MATCH);
    const struct span before = read_file(TAPE);

    expect_status(GBTAPE("sql", TAPE, writes[i]), 2);
    assert_same_bytes(read_file(TAPE), before);
    ck_assert(!file_exists("copy.db"));
}

TEST(a_mistake_in_a_query_is_named)
{
    play(MATCH);
    assert_contains(expect_status(GBTAPE("sql", TAPE, "SELECT * FROM hats"), 2).err, "hats");
    assert_contains(expect_status(GBTAPE("sql", "no.tape", "SELECT * FROM lines"), 2).err,
                    "no.tape");
    assert_contains(expect_status(GBTAPE("sql", TAPE), 2).err, "give a query");
}

TEST(saved_facts_are_plain_tables_and_never_replace_a_tape)
{
    play(MATCH "3 1 S FIN\n");
    GBTAPE_OK("sql", TAPE, "--save", "facts.db");
    ck_assert_str_eq(RUN("sqlite3", "facts.db",
                         "SELECT count(*) FROM sqlite_schema WHERE type = 'view';"
                         "SELECT count(*) FROM sqlite_schema AS s, pragma_table_info(s.name) AS c"
                         " WHERE c.type NOT IN ('INTEGER', 'REAL', 'TEXT');"
                         "SELECT name FROM standings; SELECT x FROM positions")
                         .out,
                     "0\n0\nB\nA\n1.0\n");
    assert_contains(expect_status(GBTAPE("sql", TAPE, "--save", TAPE), 2).err, "is a tape");
}

TEST(a_damaged_tape_gives_what_is_left_and_status_1)
{
    play(MATCH);
    damage_blocks();
    assert_contains(expect_status(GBTAPE("stats", TAPE), 1).out, "Scoreboard");
    assert_contains(expect_status(GBTAPE("sql", TAPE, "SELECT text FROM lines"), 1).out, "DIE");
}

TEST(a_view_in_a_strangers_database_cannot_make_the_extension_read_a_tape)
{
    sqlite3 *db = NULL;

    play(MATCH);
    ck_assert_int_eq(sqlite3_open("stranger.db", &db), SQLITE_OK);
    sqlite3_enable_load_extension(db, 1);
    ck_assert_int_eq(sqlite3_load_extension(db, build_path("gbtape.so"), NULL, NULL), SQLITE_OK);
    ck_assert_int_eq(sqlite3_exec(db,
                                  "SELECT * FROM lines('" TAPE "');"
                                  "CREATE VIEW v AS SELECT * FROM lines('" TAPE "')",
                                  NULL, NULL, NULL),
                     SQLITE_OK);
    ck_assert_int_eq(sqlite3_exec(db, "SELECT * FROM v", NULL, NULL, NULL), SQLITE_ERROR);
    assert_contains(sqlite3_errmsg(db), "unsafe use");
    sqlite3_close(db);
}

/* The shell is built without the sanitizers, and cannot load what is built with them. */
#ifndef __SANITIZE_ADDRESS__
static const char *shell(const char *database, const char *sql)
{
    const char *const load = format(".load %s", build_path("gbtape.so"));

    return expect_status(RUN("sqlite3", database, load, sql), 0).out;
}

TEST(the_extension_leaves_its_host_s_locks_alone)
{
    play(MATCH);
    write_file("second", SPAN("sqlite3 " TAPE " 'BEGIN IMMEDIATE'"));
    const struct outcome host =
        RUN("sqlite3", TAPE, format(".load %s", build_path("gbtape.so")), "BEGIN IMMEDIATE",
            "SELECT count(*) > 0 FROM lines", ".shell sh second");
    ck_assert_str_eq(host.out, "1\n");
    assert_contains(host.err, "database is locked");
}

TEST(the_extension_reads_a_tape_in_place_or_by_its_path)
{
    play(MATCH);
    ck_assert_str_eq(shell(TAPE, "SELECT sum(attribute(text, 'Damage')) FROM lines"), "12\n");
    ck_assert_str_eq(shell(":memory:", "SELECT text FROM lines('" TAPE "') WHERE type = 'DIE'"),
                     "DIE {Killer B}\n");
}
#endif

TEST(a_query_can_come_from_a_file_or_standard_input_and_begin_with_a_comment)
{
    play(MATCH);
    write_file("q.sql", SPAN("\xef\xbb\xbf-- deaths\r\nSELECT count(*) AS n FROM kills;\r\n"));
    ck_assert_str_eq(GBTAPE_OK("sql", TAPE, "q.sql", "--format", "csv"), "n\n1\n");
    ck_assert_str_eq(
        RUN("sh", "-c", "\"$0\" sql match.tape - --format csv <q.sql", build_path("gbtape")).out,
        "n\n1\n");
    assert_answer("-- deaths\nSELECT count(*) FROM kills", "1");
    write_file("q.sql", SPAN("-- deaths\rSELECT count(*) AS n\rFROM kills\r"));
    ck_assert_str_eq(GBTAPE_OK("sql", TAPE, "q.sql", "--format", "csv"), "n\n1\n");
}

TEST(a_query_that_is_no_text_is_refused)
{
    play(MATCH);
    write_file("q.sql", SPAN("\0S\0E\0L\0E\0C\0T\0 \0001"));
    assert_contains(expect_status(GBTAPE("sql", TAPE, "q.sql"), 2).err, "row 1 has a zero byte");
}

TEST(what_is_saved_has_the_tables_of_the_query_and_can_have_the_lines)
{
    play(MATCH);
    GBTAPE_OK("sql", TAPE, "CREATE TABLE mine AS SELECT 7 AS n", "--save", "f.db", "--with-lines");
    ck_assert_str_eq(
        RUN("sqlite3", "f.db", "SELECT n, count(*) FROM mine, lines WHERE type = 'DAM'").out,
        "7|2\n");
}

TEST(csv_leaves_a_vector_as_it_is_and_guards_a_formula)
{
    play(MATCH);
    assert_answer("SELECT '-384.00,12.00,3.00', '-1+A1', '-1,2,cmd|x'",
                  "\"-384.00,12.00,3.00\",'-1+A1,\"'-1,2,cmd|x\"");
}

TEST(a_tape_tells_plain_sqlite_how_to_read_its_lines)
{
    play(MATCH);
    assert_contains(RUN("sqlite3", TAPE, "SELECT * FROM readme").out, "gbtape cat TAPE");
}

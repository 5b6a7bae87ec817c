/* What the recorder leaves on disk, and how it shares a tape. */
#include <sqlite3.h>
#include <sys/stat.h>

#include "lib/util/file.h"
#include "tests/support/rig.h"

static void record_greeting(struct span greeting)
{
    struct rig rig = rig_start();
    const struct pair pair = rig_connect(&rig);

    pass_through(pair.server, pair.bot, greeting);
    rig_stop(&rig, 0);
}

/* Root can write anywhere, so it hands the folder's permissions to somebody else. */
static struct outcome cat_from_read_only_folder(const char *tape)
{
    expect_status(RUN("cp", build_path("gbtape"), "."), 0);
    ck_assert_int_eq(chmod(".", 0555), 0);
    const struct outcome cat =
        geteuid() == 0 ? RUN("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups",
                             "./gbtape", "cat", tape, "--raw", "server")
                       : RUN("./gbtape", "cat", tape, "--raw", "server");
    ck_assert_int_eq(chmod(".", 0755), 0);
    return expect_status(cat, 0);
}

TEST(a_clean_stop_leaves_one_file_that_opens_from_a_read_only_folder)
{
    ck_assert_int_eq(chmod("..", 0755), 0);
    record_greeting(SPAN("HELLO_BOT\r\n"));
    ck_assert_str_eq(RUN("ls", "-A").out, "t.db\n");
    ck_assert_str_eq(cat_from_read_only_folder("t.db").out, "HELLO_BOT\r\n");
    ck_assert_str_eq(RUN("sqlite3", "t.db", "PRAGMA application_id", "PRAGMA user_version",
                         "SELECT count(*) FROM block WHERE codec = 0")
                         .out,
                     "1195529296\n3\n0\n");
}

TEST(a_killed_recorder_s_tape_reads_with_a_warning_and_can_be_appended_to)
{
    struct rig rig = rig_start();
    const struct pair pair = rig_connect(&rig);

    pass_through(pair.server, pair.bot, SPAN("HELLO_BOT\r\n"));
    await_recorded("t.db", 1, 11);
    process_stop(&rig.capture, SIGKILL);
    ck_assert_int_eq(chmod("..", 0755), 0);
    ck_assert_int_eq(unlink("t.db-shm"), 0);
    ck_assert_int_eq(symlink("t.db", "link.db"), 0);
    ck_assert_str_eq(cat_from_read_only_folder("link.db").out, "HELLO_BOT\r\n");
    const struct outcome cat = cat_from_read_only_folder("t.db");
    ck_assert_str_eq(cat.out, "HELLO_BOT\r\n");
    assert_contains(cat.err, "was not closed");
    assert_contains(expect_status(GBTAPE("verify", "t.db"), 1).out, "not closed");

    record_greeting(SPAN("HELLO_OBSERVER\r\n"));
    GBTAPE_OK("verify", "t.db");
    const struct connection first = recorded_connection("t.db", 1);
    ck_assert_str_eq(first.ending, "interrupted");
    ck_assert_int_gt(recorded_connection("t.db", 2).start_us, first.end_us);
    ck_assert_str_eq(recorded_bytes("t.db", 1, "server").data, "HELLO_BOT\r\n");
}

TEST(the_log_of_a_deleted_tape_does_not_haunt_a_new_one)
{
    struct rig rig = rig_start();
    const struct pair pair = rig_connect(&rig);

    pass_through(pair.server, pair.bot, SPAN("old\r\n"));
    await_recorded("t.db", 1, 5);
    process_stop(&rig.capture, SIGKILL);
    ck_assert_int_eq(unlink("t.db"), 0);
    record_greeting(SPAN("new\r\n"));
    ck_assert_str_eq(GBTAPE_OK("cat", "t.db", "--raw", "server"), "new\r\n");
}

TEST(a_second_recorder_is_refused)
{
    struct rig rig = rig_start();

    assert_contains(expect_status(GBTAPE("capture", "t.db", "--route", "0=1"), 2).err,
                    "another gbtape is recording");
    const struct pair pair = rig_connect(&rig);
    pass_through(pair.server, pair.bot, SPAN("HELLO_BOT\r\n"));
    rig_stop(&rig, 0);
    assert_contains(GBTAPE_OK("verify", "t.db"), "1 connection");
}

TEST_EACH(a_file_that_is_no_tape_is_refused_untouched, is_database, 2)
{
    if (is_database)
        expect_status(RUN("sqlite3", "t.db", "CREATE TABLE notes (text)"), 0);
    else
        write_file("t.db", SPAN("my thesis\n"));
    const struct span before = read_file("t.db");
    assert_contains(expect_status(GBTAPE("capture", "t.db", "--route", "0=1"), 2).err,
                    "not a tape");
    const struct span after = read_file("t.db");
    assert_same_bytes(after, before);
}

TEST(cat_follows_a_live_tape_until_it_is_closed)
{
    struct rig rig = rig_start();
    struct process cat = START_GBTAPE("cat", "t.db", "--follow");
    const struct pair first = rig_connect(&rig);

    pass_through(first.server, first.bot, SPAN("ONE\r\nTW"));
    process_await_out(&cat, "\t1\tS\tONE");
    const struct pair second = rig_connect(&rig);
    pass_through(second.bot, second.server, SPAN("OTHER\r\n"));
    process_await_out(&cat, "\t2\tC\tOTHER");
    pass_through(first.server, first.bot, SPAN("O\r\nopen"));
    process_await_out(&cat, "\t1\tS\tTWO");
    rig_stop(&rig, 0);
    const char *const followed = expect_status(process_wait(&cat), 0).out;
    ck_assert_uint_eq(count_occurrences(followed, "\n"), 4);
    assert_contains(followed, "\t1\tS\topen\n");
    ck_assert(!file_exists("t.db-wal"));
}

TEST(a_reader_that_sits_on_the_tape_stalls_nothing_and_loses_nothing)
{
    struct rig rig = rig_start();
    const struct pair pair = rig_connect(&rig);
    const struct span bytes = random_bytes(4, 20000000);
    sqlite3 *reader = NULL;

    ck_assert_int_eq(sqlite3_open_v2("t.db", &reader, SQLITE_OPEN_READONLY, NULL), SQLITE_OK);
    ck_assert_int_eq(sqlite3_exec(reader, "BEGIN; SELECT * FROM tape", NULL, NULL, NULL),
                     SQLITE_OK);
    pass_through(pair.server, pair.bot, bytes);
    assert_contains(rig_stop(&rig, 0).err, "another program is reading it");
    sqlite3_close(reader);
    GBTAPE_OK("verify", "t.db");
    const struct span recorded = recorded_bytes("t.db", 1, "server");
    assert_same_bytes(recorded, bytes);
}

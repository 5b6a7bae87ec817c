/* An output is whole or absent, however its command ends. */
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/tape/write/writer.h"
#include "tests/support/process.h"

#define LISTING RUN("env", "LC_ALL=C", "ls", "-A").out

static void import_greeting(void)
{
    import_text("t.db", "0\t1\tS\tHELLO_BOT\n");
}

static const int signals[] = {SIGHUP, SIGINT, SIGTERM, SIGQUIT, SIGKILL};

TEST_EACH(a_command_that_is_ended_leaves_no_tape_and_can_be_tried_again, i, COUNT_OF(signals))
{
    import_greeting();
    ck_assert_int_eq(mkfifo("started", 0600), 0);
    struct process shrink =
        START("sh", "-c", "ulimit -c 0; exec \"$@\"", "sh", build_path("gbtape"), "shrink", "t.db",
              "out.db", "--", "sh", "-c", "echo >started; exec sleep 100");
    read_file("started");
    ck_assert_int_ne(process_stop(&shrink, signals[i]).status, 0);
    ck_assert_int_ne(access("out.db", F_OK), 0);
    if (signals[i] != SIGKILL)
        assert_lacks(LISTING, "out.db");
    GBTAPE_OK("cut", "t.db", "out.db");
    ck_assert_str_eq(LISTING, "imported.tsv\nout.db\nstarted\nt.db\n");
}

TEST_EACH(a_reader_waits_for_an_import_into_a_new_tape_or_an_old_one, is_old, 2)
{
    struct error error;

    if (is_old) {
        import_greeting();
        struct process holder = START("sqlite3", "t.db", "BEGIN EXCLUSIVE", ".shell echo held",
                                      ".shell exec sleep 100 >&- 2>&-");
        process_await_out(&holder, "held");
        struct process verify = START_GBTAPE("verify", "t.db");
        process_await_err(&verify, "waiting for another program");
        process_stop(&holder, SIGKILL);
        expect_status(process_wait(&verify), 0);
        return;
    }
    struct writer *const writer = writer_open("t.db", (struct writer_options){0}, &error);
    assert_ok(writer, error);
    struct process verify = START_GBTAPE("verify", "t.db");
    process_await_err(&verify, "waiting for another program");
    assert_ok(writer_close(writer, &error), error);
    expect_status(process_wait(&verify), 0);
}

TEST(a_file_behind_a_link_is_replaced_whole_or_not_at_all)
{
    import_greeting();
    write_file("old.html", SPAN("old"));
    ck_assert_int_eq(symlink("old.html", "link.html"), 0);
    assert_contains(expect_status(RUN("prlimit", "--fsize=5000", build_path("gbtape"), "report",
                                      "t.db", "-o", "link.html"),
                                  2)
                        .err,
                    "cannot write link.html: File too large");
    ck_assert_str_eq(read_file("old.html").data, "old");
    GBTAPE_OK("report", "t.db", "-o", "link.html");
    assert_contains(read_file("old.html").data, "<!DOCTYPE html>");
    ck_assert_str_eq(LISTING, "imported.tsv\nlink.html\nold.html\nt.db\n");
}

/* The sanitizer needs all the address space. */
#ifndef __SANITIZE_ADDRESS__
TEST(a_lack_of_memory_is_called_that_and_leaves_nothing)
{
    size_t shortages = 0;

    expect_status(RUN(build_path("arena"), "--transcript", "a.tsv", "--seconds", "60"), 0);
    GBTAPE_OK("import", "t.db", "a.tsv");
    for (int kilobytes = 500;; kilobytes += 100) {
        const struct outcome recovery =
            RUN("prlimit", format("--data=%d000", kilobytes), "--core=0", build_path("gbtape"),
                "verify", "t.db", "--recover", "out.db");

        ck_assert_msg(recovery.status != 1, "%s", recovery.out);
        if (recovery.status == 0)
            break;
        shortages += strcmp(recovery.err, "gbtape: out of memory\n") == 0;
        ck_assert_str_eq(LISTING, "a.tsv\nt.db\n");
    }
    ck_assert_uint_gt(shortages, 10);
}
#endif

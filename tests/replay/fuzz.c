/* What fuzz saves and reports, and how it ends. */
#include <signal.h>
#include <unistd.h>

#include "lib/util/file.h"
#include "tests/replay/fuzzing.h"
#include "tests/support/arena.h"
#include "tests/support/peer.h"
#include "tests/support/story.h"
#include "tests/world/game.h"

TEST(a_saved_tape_has_what_a_client_needs_in_the_order_of_the_game)
{
    import_with_map();
    expect_status(FUZZ("12", "--", FRAGILE_BOT, "instigator"), 1);
    const char *rest = GBTAPE_OK("cat", only_file("found/*.db"));

    for (const char *const *type =
             WORDS("HELLO_BOT", "NFO", "EHS", "CONFCH", "INITED", "SPW", "DAM");
         *type != NULL; type++) {
        assert_contains(rest, format("\tS\t%s", *type));
        rest = strstr(rest, format("\tS\t%s", *type));
    }
}

/* Neither shows on a tape that simply ends where the bot failed. */
TEST_EACH(a_bot_that_leaves_or_never_joins_does_so_again_on_the_tape, index, 2)
{
    const char *const bug = index == 0 ? "quitter" : "forgetful";
    const char *const symptom = index == 0 ? "left early" : "hangs (no ";

    import_with_map();
    const char *const report =
        expect_status(FUZZ(index == 0 ? "40" : "3", "--timeout", "0.5", "--", FRAGILE_BOT, bug), 1)
            .out;
    assert_contains(report, symptom);
    assert_contains(expect_status(see_again(report), 1).err, symptom);
    GBTAPE_OK("check", only_file("found/*.db"), "--", FRAGILE_BOT);
}

TEST(the_command_to_see_a_failure_again_has_the_pattern)
{
    import_with_map();
    const char *const report =
        expect_status(FUZZ("1", "--pattern", "^SPTH", "--", PYTHON_BOT, "ask_path", "{Target A}"),
                      1)
            .out;
    assert_contains(expect_status(see_again(report), 1).err, "matches the pattern");
}

TEST(a_pattern_does_not_keep_a_crash_from_being_shrunk)
{
    import_with_map();
    expect_status(FUZZ("1", "--pattern", "never printed", "--", TRICKY_BOT, "crash=3"), 1);
    ck_assert_uint_eq(count_occurrences(GBTAPE_OK("cat", only_file("found/*.db")), "\tSLF"), 1);
}

TEST_EACH(only_the_files_of_the_reported_run_are_kept, has_map, 2)
{
    const char *const list = format("%s.folders", working_folder());
    const char *const script =
        format("dirname $TMPDIR >>%s; echo mine >log.txt; exec $0 burst", list);
    size_t kept_count = 0;

    import_quiet_match("t.db", has_map ? storeys_handshake(DEATHMATCH) : NO_GRAPH);
    const char *const report =
        expect_status(FUZZ("6", "--", "sh", "-c", script, FRAGILE_BOT), 1).out;

    for (struct span rest = read_file(list), line; span_cut(&rest, '\n', &line);) {
        const char *const folder = format("%.*s", SPAN_ARGS(line));

        if (!file_exists(folder))
            continue;
        kept_count++;
        assert_contains(report, format("is kept in %s:", folder));
        ck_assert_str_eq(read_file(format("%s/files%s/log.txt", folder, working_folder())).data,
                         "mine\n");
        RUN("rm", "-rf", folder);
    }
    ck_assert_uint_eq(kept_count, 1);
    ck_assert(!file_exists("log.txt"));
}

TEST(no_password_reaches_a_saved_tape)
{
    import_quiet_match("t.db", "HELLO_BOT\nPASSWORD\nSHS\nEHS\n");
    expect_status(FUZZ("1", "--", TRICKY_BOT, "crash=2"), 1);
    for (const char *const *pattern = WORDS("found/*.db", "found/whole/*.db"); *pattern;
         pattern++) {
        assert_contains(GBTAPE_OK("cat", only_file(*pattern)), "PASSWORD {Password ******}");
        assert_lacks(GBTAPE_OK("cat", only_file(*pattern)), "sesame");
    }
}

TEST(a_stop_before_any_run_is_no_pass)
{
    uint16_t port = 0;
    const int elsewhere = peer_listen(&port);

    import_with_map();
    struct process fuzz = START_GBTAPE("fuzz", "t.db", "--out", "found", "--junit", "r.xml", "--",
                                       TRICKY_BOT, format("port=%u", port));
    peer_accept(elsewhere);
    assert_contains(expect_status(process_stop(&fuzz, SIGINT), 2).err, "nothing was tested");
    ck_assert(!file_exists("r.xml"));
    assert_contains(expect_status(FUZZ("5", "--time", "0", "--", FRAGILE_BOT), 2).err,
                    "--time ran out before any run");
}

TEST(a_failing_disk_is_named_as_the_cause)
{
    import_with_map();
    const struct outcome fuzz = expect_status(
        RUN("env", format("LD_PRELOAD=%s", build_path("tests/preload/bad_disk.so")),
            "BAD_DISK_CALL=1", "ASAN_OPTIONS=verify_asan_link_order=0", build_path("gbtape"),
            "fuzz", "t.db", "--out", "found", "--", FRAGILE_BOT, "split"),
        2);
    assert_contains(fuzz.err, "found/whole/failure-");
    assert_contains(fuzz.err, "I/O error");
    assert_contains(fuzz.out, "FAIL: fails when reads are split");
    assert_lacks(fuzz.out, "not when that was repeated");
}

TEST(failures_are_told_apart_and_a_seed_repeats_on_any_number_of_cores)
{
    import_with_map();
    const char *const report =
        FUZZ("40", "-j1", "--shrink-time=0", "--", FRAGILE_BOT, "killer", "burst", "seed").out;
    assert_contains(report, "3 distinct failures");
    ck_assert_str_eq(FUZZ("40", "-j5", "--shrink-time=0", "--junit", "r.xml", "--", FRAGILE_BOT,
                          "killer", "burst", "seed")
                         .out,
                     report);
    assert_contains(read_file("r.xml").data, "tests=\"3\" failures=\"3\"");
}

TEST(ctrl_c_keeps_what_was_found)
{
    import_with_map();
    struct process fuzz =
        START_GBTAPE("fuzz", "t.db", "--out", "found", "--time", "1h", "--", FRAGILE_BOT, "burst");
    process_await_err(&fuzz, "found found/");
    assert_contains(expect_status(process_stop(&fuzz, SIGINT), 1).out, "stopped early");
    expect_status(GBTAPE("replay", only_file("found/*.db"), "--", FRAGILE_BOT, "burst"), 1);
}

TEST(a_bot_that_cannot_play_the_tape_is_no_finding)
{
    import_with_map();
    assert_contains(expect_status(FUZZ("5", "--", "true"), 2).err, "the bot never connected");
}

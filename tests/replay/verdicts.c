/* Broken bots that could be taken for sound ones, and sound ones that could be taken for broken. */
#include "tests/support/arena.h"
#include "tests/support/story.h"

#define BUG "AttributeError: 'NoneType' object has no attribute 'location'"

TEST_EACH(a_bot_that_throws_and_closes_fails_however_it_ends, index, 3)
{
    const char *const manner = WORDS("linger", "exit", "main")[index];
    const struct outcome live =
        RECORD("--timeout", "0.5", "--connect-timeout", "1m", "--", PYTHON_BOT, "throw", manner);

    assert_contains(expect_status(live, 1).err, "\n  " BUG "\n      File ");
    assert_contains(GBTAPE_OK("info", "t.db"), "failed with " BUG);
    const char *const report =
        CHECK(1, "t.db", "--junit", "r.xml", "--", PYTHON_BOT, "throw", manner);
    assert_contains(report, "(Py): the bot failed with " BUG);
    assert_contains(report, "in aim\n");
    assert_contains(report, "(batch 3)");
    assert_contains(read_file("r.xml").data, "message=\"the bot failed with AttributeError");
    const char *const command = strstr(report, "gbtape replay ");
    expect_status(
        RUN("sh", "-c", format("%s/%.*s", build_path("."), (int)strcspn(command, "\n"), command)),
        1);
}

TEST(an_exception_in_a_java_thread_or_in_node_leads_the_report)
{
    import_story("t.db", 5, NO_EVENTS);
    assert_contains(CHECK(1, "t.db", "--", JAVA_BOT, "throw"),
                    "\n      at Habits.aim(Habits.java:");
    assert_contains(CHECK(1, "t.db", "--", NODE_BOT, "throw"), "the bot failed with TypeError: ");
}

TEST(an_exception_that_is_caught_and_logged_is_a_note_unless_a_pattern_names_it)
{
    assert_contains(expect_status(RECORD("--", PYTHON_BOT, "throw", "caught"), 0).err,
                    "Note: it caught and logged 1 exception, the first being " BUG);
    assert_contains(CHECK(0, "t.db", "--", PYTHON_BOT, "throw", "caught"), "Note: it caught");
    assert_contains(CHECK(1, "t.db", "--pattern", "^Attr", "--", PYTHON_BOT, "throw", "caught"),
                    "matches the pattern: " BUG);
    expect_status(
        GBTAPE("replay", "t.db", "--pattern", "^Attr", "--", PYTHON_BOT, "throw", "caught"), 1);
    expect_status(RECORD("--pattern", "^Attr", "--", PYTHON_BOT, "throw", "caught"), 1);
}

TEST(shrink_keeps_to_the_same_exception)
{
    import_story("t.db", 4, EVENTS({1, "IPK"}, {3, "WAL"}));
    GBTAPE_OK("shrink", "t.db", "small.db", "--", PYTHON_BOT, "two_bugs");
    assert_contains(CHECK(1, "small.db", "--", PYTHON_BOT, "two_bugs"), BUG);
}

TEST_EACH(a_bot_whose_worker_stops_has_fallen_silent, index, 2)
{
    const char *const fate = WORDS("deadlocks", "ends")[index];

    assert_contains(expect_status(RECORD("--", PYTHON_BOT, "worker", fate), 1).err, "fell silent");
    const char *const report = CHECK(1, "t.db", "--", PYTHON_BOT, "worker", fate);
    assert_contains(report, "fell silent");
    assert_contains(report, "(batch 5)");
    assert_contains(report, index == 0 ? " in think\n" : "Where its threads stand");
    expect_status(GBTAPE("replay", "t.db", "--", PYTHON_BOT, "worker", fate), 1);
}

TEST(a_silence_shrinks_and_a_jvm_shows_its_threads)
{
    import_story("t.db", 22, NO_EVENTS);
    assert_contains(CHECK(1, "t.db", "--", JAVA_BOT, "deadlock"), "at Habits.waitForEver(");
    import_story("long.db", 40, NO_EVENTS);
    GBTAPE_OK("shrink", "long.db", "small.db", "--", TRICKY_BOT, "worker=4");
    ck_assert_uint_eq(count_occurrences(GBTAPE_OK("cat", "small.db"), "\tEND"), 3 + 12);
}

TEST(a_bot_that_chooses_to_rest_gets_a_note)
{
    import_story("t.db", 30, NO_EVENTS);
    assert_contains(CHECK(0, "t.db", "--update", "--", PYTHON_BOT, "worker", "rests"),
                    "Note: it sent nothing in the last 25 batches");
    assert_lacks(CHECK(0, "t.db", "--update", "--", PYTHON_BOT, "say"), "Note");
}

TEST_EACH(a_bot_that_is_dead_or_paused_is_not_silent, index, 3)
{
    import_story("t.db", 30, EVENTS({5, WORDS("DIE", "PAUSED", "NFO {BotsPaused True}")[index]}));
    assert_lacks(CHECK(0, "t.db", "--update", "--", PYTHON_BOT, "worker", "ends"), "Note");
}

TEST_EACH(a_command_that_the_server_would_ignore_fails, index, 4)
{
    const char *const wrong = WORDS("SHOOT{Target Bot2}", " SHOOT {Target Bot2}",
                                    "SHOOT {Target bot2}", "SHOOT {Target Bot2}")[index];
    const char *const conf = index == 3 ? "CONF {autotrace True}" : "CONF {AutoTrace True}";

    import_story("t.db", 2, NO_EVENTS);
    CHECK(0, "t.db", "--update", "--", PYTHON_BOT, "say", "SHOOT {Target Bot2}",
          "CONF {AutoTrace True}");
    const char *const report = CHECK(1, "t.db", "--", PYTHON_BOT, "say", wrong, conf);
    ck_assert_uint_eq(count_occurrences(report, "The game ignores this"), index < 2);
    CHECK(0, "t.db", "--update", "--", PYTHON_BOT, "say", wrong, conf);
    CHECK(0, "t.db", "--", PYTHON_BOT, "say", wrong, conf);
}

TEST(a_baseline_of_a_bot_that_does_almost_nothing_is_saved_only_when_asked_for)
{
    expect_status(RECORD("--", PYTHON_BOT, "say", "JUMP"), 0);
    CHECK(0, "t.db", "--update", "--", PYTHON_BOT, "say", "JUMP");
    const struct span before = read_file("t.db.1.baseline");

    assert_contains(
        expect_status(GBTAPE("check", "t.db", "--update", "--", PYTHON_BOT, "say"), 2).err,
        "no baseline was saved, since the bot does almost nothing");
    assert_same_bytes(read_file("t.db.1.baseline"), before);
    CHECK(0, "t.db", "--update", "--allow-idle", "--", PYTHON_BOT, "say");
    CHECK(0, "t.db", "--", PYTHON_BOT, "say");
}

TEST(a_bot_that_sends_without_end_is_flooding)
{
    assert_contains(expect_status(RECORD("--timeout", "1h", "--", PYTHON_BOT, "flood"), 1).err,
                    "is flooding");
    assert_contains(CHECK(1, "t.db", "--timeout", "1h", "--", PYTHON_BOT, "flood"), "is flooding");
}

TEST(a_sound_bot_answers_the_last_batch_of_a_shrunk_tape_every_time)
{
    import_story("t.db", 9, NO_EVENTS);
    GBTAPE_OK("shrink", "t.db", "small.db", "--", TRICKY_BOT, "crash=4");
    CHECK(0, "small.db", "--update", "--repeat", "20", "--", TRICKY_BOT, "slow", "threads", "poll");
    assert_contains(read_file("small.db.1.baseline").data, "\n4\t");
}

TEST(differences_come_in_episodes_and_by_type)
{
    import_story("t.db", 30, EVENTS({19, "DAM {Damage 9}"}));
    CHECK(0, "t.db", "--update", "--", TRICKY_BOT);
    const char *const report = CHECK(1, "t.db", "--", TRICKY_BOT, "change=20", "extra=3");

    assert_contains(report, "make 2 episodes");
    assert_contains(
        report,
        "    1 at game time 120.00 (batch 20); it agreed again at game time 121.00 (batch 21)\n"
        "      told:    DAM {Damage 9}\n");
    assert_contains(report, "  By command:\n    JUMP: 1 added\n    MOVE: 1 changed\n");
}

static const char *const paths[][2] = {
    {"{Target C}", "IPTH {RouteId B} {Location 500.00,500.00,0.00}\nIPTH {RouteId C} {Location "
                   "1000.00,0.00,0.00}\n"},
    {"{Location 510,490,0}", "IPTH {RouteId B} {Location 500.00,500.00,0.00}\n"},
    {"{Target Island}", ""},
};

TEST_EACH(a_path_that_the_tape_lacks_can_be_computed, index, COUNT_OF(paths))
{
    import_text(
        "t.db",
        "0\t1\tS\tHELLO_BOT\n0\t1\tS\tNAV {Id A} {Location 0,0,0}\n0\t1\tS\tINGP {Id B}\n"
        "0\t1\tS\tNAV {Id B} {Location 500,500,0}\n0\t1\tS\tINGP {Id C}\n"
        "0\t1\tS\tNAV {Id C} {Location 1000,0,0}\n0\t1\tS\tNAV {Id Island} {Location 0,900,0}\n"
        "1\t1\tS\tBEG {Time 1}\n1\t1\tS\tSLF {Location 0,0,0}\n1\t1\tS\tEND {Time "
        "1}\n2\t1\tS\tUPD\n");
    ck_assert_str_eq(GBTAPE_OK("replay", "t.db", "--", PYTHON_BOT, "ask_path", paths[index][0]),
                     "");
    ck_assert_str_eq(GBTAPE_OK("replay", "t.db", "--compute-paths", "--", PYTHON_BOT, "ask_path",
                               paths[index][0]),
                     format("SPTH {MessageId mine}\n%sEPTH\n", paths[index][1]));
    assert_contains(CHECK(0, "t.db", "--update", "--compute-paths", "--", PYTHON_BOT, "ask_path",
                          paths[index][0]),
                    "1 path was computed");
}

static const char *const endless_loops[] = {"while True: time.sleep(1e-6)",
                                            "while True: socket.create_connection(game).close()"};

TEST_EACH(the_timeout_ends_a_bot_that_takes_tiny_steps_for_ever, index, COUNT_OF(endless_loops))
{
    import_story("t.db", 3, NO_EVENTS);
    CHECK(1, "t.db", "--timeout", "1s", "--", PYTHON, "-c",
          format("import socket, time\ngame = ('{host}', {port})\n%s", endless_loops[index]));
}

TEST(a_renamed_tape_is_not_checked_without_its_baseline)
{
    import_story("t.db", 3, NO_EVENTS);
    CHECK(0, "t.db", "--update", "--", PYTHON_BOT, "say", "JUMP");
    ck_assert_int_eq(rename("t.db", "new.db"), 0);
    assert_contains(expect_status(GBTAPE("check", "new.db", "--", PYTHON_BOT, "say"), 2).err,
                    "t.db.1.baseline");
}

TEST(a_replay_that_does_not_fail_says_what_the_recorded_failure_was)
{
    expect_status(RECORD("--", PYTHON_BOT, "throw", "thread", "3"), 1);
    const char *const report =
        expect_status(GBTAPE("replay", "t.db", "--", PYTHON_BOT, "throw", "thread", "99"), 0).err;

    assert_contains(report, "AttributeError");
    assert_contains(report, "it sent the same commands all the way there");
    assert_contains(expect_status(GBTAPE("replay", "t.db", "--", PYTHON_BOT, "say", "JUMP"), 0).err,
                    "at game time 0.05");
}

TEST(options_are_stored_with_the_run_and_the_baseline)
{
    expect_status(RECORD("--no-random", "--pattern", "^boom", "--", PYTHON_BOT, "say", "JUMP"), 0);
    CHECK(0, "t.db", "--", PYTHON_BOT, "say", "JUMP");
    assert_contains(CHECK(1, "t.db", "--", "sh", "-c", "echo boom; exec \"$@\"", "sh", PYTHON_BOT,
                          "say", "JUMP"),
                    "matches the pattern");

    import_story("story.db", 3, NO_EVENTS);
    CHECK(0, "story.db", "--update", "--no-stable-hashes", "--", PYTHON_BOT, "say", "JUMP");
    CHECK(0, "story.db", "--", "sh", "-c", "[ -z \"$PYTHONHASHSEED\" ] && exec \"$@\"", "sh",
          PYTHON_BOT, "say", "JUMP");
}

TEST(a_new_baseline_keeps_the_options_and_the_seed_of_the_one_that_it_replaces)
{
    import_story("t.db", 3, NO_EVENTS);
    CHECK(0, "t.db", "--update", "--pattern", "^boom", "--seed", "5", "--", PYTHON_BOT, "say",
          "JUMP");
    CHECK(0, "t.db", "--update", "--", PYTHON_BOT, "say", "STOP");
    const char *const baseline = read_file("t.db.1.baseline").data;

    assert_contains(baseline, "\nseed 5\n");
    assert_contains(baseline, "\npattern ^boom\n");
    assert_contains(baseline, "\tSTOP\n");
}

TEST(the_printed_command_repeats_the_failure_whatever_the_tape_s_name)
{
    const char *const name = "it's\x1b[2J\n.db";

    import_story(name, 3, EVENTS({2, "WAL"}));
    const char *const report = CHECK(1, name, "--pattern", "^both", "--", TRICKY_BOT, "survive",
                                     "first=SPW", "second=WAL");
    const char *const command = strstr(report, "    gbtape replay") + strlen("    gbtape");

    assert_lacks(report, "\x1b");
    assert_lacks(GBTAPE_OK("verify", name), "\x1b");
    assert_contains(
        expect_status(RUN("sh", "-c", format("$0 %.*s", (int)strcspn(command, "\n"), command),
                          build_path("gbtape")),
                      1)
            .err,
        "matches the pattern");
}

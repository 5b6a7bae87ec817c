#include "lib/util/file.h"
#include "tests/support/rig.h"
#include "tests/support/story.h"

#define HANDSHAKE "HELLO_BOT\r\nSHS\r\nNFO {Level DM-Story}\r\n"
#define JOINING                                                                                    \
    "EHS\r\nCONFCH {Name Tricky}\r\nINITED {BotId Me}\r\nSPW\r\n"                                  \
    "BEG {Time 101.00}\r\nSLF {Id SELF_Me} {Location 1.00,0.00,0.00}\r\nEND {Time 101.00}\r\n"

TEST(two_far_apart_events_are_all_that_is_left_of_17000_lines)
{
    import_story("t.db", 3400,
                 EVENTS({150, "IPK {Id Cursed}"}, {900, "DAM"}, {3200, "WAL {Id Wall}"}));
    assert_contains(
        GBTAPE_OK("shrink", "t.db", "small.db", "--", TRICKY_BOT, "first=Cursed", "second=Wall"),
        "small.db: 14 of 17021 lines");
    ck_assert_str_eq(recorded_bytes("small.db", 1, "server").data,
                     HANDSHAKE JOINING "IPK {Id Cursed}\r\nWAL {Id Wall}\r\n");
    assert_contains(GBTAPE_OK("cat", "small.db"), "3200.500000\t1\tS\tWAL");
    ck_assert_str_eq(recorded_connection("small.db", 1).identity,
                     recorded_connection("t.db", 1).identity);
    assert_contains(
        expect_status(GBTAPE("replay", "small.db", "--", TRICKY_BOT, "first=Cursed", "second=Wall"),
                      1)
            .err,
        "exit status 7");
}

TEST(a_death_that_stays_keeps_its_spawn_and_a_mended_bot_passes)
{
    import_story("t.db", 9, EVENTS({2, "DIE {Killer Foe}"}, {3, "SPW"}, {5, "DAM {Damage 5}"}));
    GBTAPE_OK("shrink", "t.db", "small.db", "--", TRICKY_BOT, "first=Killer", "second=Damage");
    ck_assert_str_eq(recorded_bytes("small.db", 1, "server").data,
                     HANDSHAKE JOINING "DIE {Killer Foe}\r\nSPW\r\nDAM {Damage 5}\r\n");
    assert_contains(CHECK(0, "small.db", "--", TRICKY_BOT), "the bot does not fail");
}

TEST(frames_stay_whole_around_the_lines_that_matter)
{
    import_story("t.db", 30, NO_EVENTS);
    GBTAPE_OK("shrink", "t.db", "small.db", "--pattern", "^both tr.*s$", "--", TRICKY_BOT,
              "survive", "first=INGP {Id Lift}", "second=0.00,17.00");
    ck_assert_str_eq(recorded_bytes("small.db", 1, "server").data, HANDSHAKE
                     "SNAV\r\nNAV {Id Door}\r\nSNGP\r\nINGP {Id Lift}\r\nENGP\r\nENAV\r\n" JOINING
                     "BEG {Time 117.00}\r\nPLR {Id Foe} {Location 0.00,17.00,0.00}\r\n"
                     "END {Time 117.00}\r\n");
}

TEST(a_spawn_stays_for_as_long_as_the_death_before_it)
{
    import_story("t.db", 9,
                 EVENTS({1, "DIE"}, {2, "SPW"}, {4, "DIE {Killer Foe}"}, {5, "SPW"}, {7, "DAM"}));
    GBTAPE_OK("shrink", "t.db", "small.db", "--", TRICKY_BOT, "first=Killer", "second=DAM");
    ck_assert_str_eq(recorded_bytes("small.db", 1, "server").data,
                     HANDSHAKE JOINING "DIE {Killer Foe}\r\nSPW\r\nDAM\r\n");
}

TEST(an_interrupt_keeps_the_best_so_far)
{
    import_story("t.db", 100, EVENTS({10, "WAL {Id Wall}"}));
    /* The third run interrupts its worker, the reaper's parent; the second has cut the tail off. */
    const char *const script = "echo >>runs; [ $(wc -l <runs) -lt 3 ] && exec $0 second=Wall; "
                               "kill -INT $(cut -d' ' -f4 /proc/$PPID/stat); sleep 1000";

    assert_contains(GBTAPE_OK("shrink", "t.db", "small.db", "-j", "1", "--real-files", "--", "sh",
                              "-c", script, TRICKY_BOT),
                    "69 of 519 lines, after 3 runs; stopped early");
    expect_status(GBTAPE("replay", "small.db", "--", TRICKY_BOT, "second=Wall"), 1);
}

TEST(a_bot_that_cannot_run_beside_itself_is_shrunk_as_far_as_any)
{
    import_story("t.db", 60, EVENTS({15, "IPK {Id Cursed}"}, {50, "WAL {Id Wall}"}));
    GBTAPE_OK("shrink", "t.db", "small.db", "--real-files", "--", "flock", "--nonblock", "lock",
              TRICKY_BOT, "first=Cursed", "second=Wall");
    ck_assert_str_eq(recorded_bytes("small.db", 1, "server").data,
                     HANDSHAKE JOINING "IPK {Id Cursed}\r\nWAL {Id Wall}\r\n");
}

TEST(without_a_failure_there_is_nothing_to_shrink)
{
    import_story("t.db", 3, NO_EVENTS);
    assert_contains(expect_status(GBTAPE("shrink", "t.db", "small.db", "--", TRICKY_BOT), 2).err,
                    "does not fail");
    assert_contains(
        expect_status(GBTAPE("shrink", "t.db", "small.db", "--pattern", "(", "--", TRICKY_BOT), 2)
            .err,
        "the pattern '('");
    assert_contains(
        expect_status(GBTAPE("shrink", "t.db", "small.db", "--", "sh", "-c", "echo no such module"),
                      2)
            .err,
        "no such module");
    ck_assert(!file_exists("small.db"));
}

TEST(a_handshake_line_that_the_bot_waits_for_stays)
{
    const char *const script =
        "exec 3<>/dev/tcp/{host}/{port}; printf 'READY\\r\\n' >&3; while read -r line <&3; do "
        "case $line in ENAV*) printf 'INIT\\r\\n' >&3;; WAL*) exit 3;; esac; done";

    import_story("t.db", 3, EVENTS({2, "WAL"}));
    GBTAPE_OK("shrink", "t.db", "small.db", "--connect-timeout", "1h", "--", "bash", "-c", script);
    ck_assert_str_eq(recorded_bytes("small.db", 1, "server").data,
                     HANDSHAKE "SNAV\r\nENAV\r\n" JOINING "WAL\r\n");
}

/* --from, --to and cut. */
#include "tests/support/rig.h"
#include "tests/support/story.h"

static void import_lives(void)
{
    import_story("t.db", 40,
                 EVENTS({2, "AIN {Id Old}"}, {5, "DIE"}, {6, "SPW"}, {6, "AIN {Id Rifle}"},
                        {8, "KIL {Id Foe} {Killer Other}"}, {9, "IPK {Id Health}"},
                        {10, "KIL {Id Foe} {Killer Me}"}, {11, "CWP {Id Rifle}"}, {20, "DIE"},
                        {21, "SPW"}, {30, "DIE"}));
}

static const char *const moments[][2] = {
    {"12", "12.000000"},          {"0:12.1", "12.250000"},   {"game:112", "12.000000"},
    {"game:111.5", "12.000000"},  {"death", "5.500000"},     {"death:2", "20.500000"},
    {"death:3-10s", "20.500000"}, {"death:last+1m-1", NULL}, {"death:last", "30.500000"},
    {"kill", "10.500000"},        {"spawn:2", "6.500000"},   {"batch:7+250ms", "7.250000"},
    {"cwp", "11.500000"},         {"end-1", "39.250000"},    {"death:4", NULL},
    {"game:999", NULL},           {"death:0", NULL},         {"12x", NULL},
};

TEST(a_moment_is_a_tape_time_a_game_time_or_an_event)
{
    import_lives();
    for (size_t i = 0; i < COUNT_OF(moments); i++) {
        const struct outcome cat = GBTAPE("cat", "t.db", "--from", moments[i][0]);

        if (moments[i][1] == NULL)
            assert_contains(expect_status(cat, 2).err, moments[i][0]);
        else
            ck_assert_msg(span_starts_with(outcome_bytes(cat), span_of(moments[i][1])), "%s: %.40s",
                          moments[i][0], cat.out);
    }
}

TEST(a_cut_has_the_handshake_and_this_life_s_inventory_at_their_own_times)
{
    import_lives();
    GBTAPE_OK("cut", "t.db", "cut.db", "--from", "death:2-5s", "--to", "16");
    const char *const cut = GBTAPE_OK("cat", "cut.db");

    assert_contains(cut, "0.100000\t1\tC\tREADY\n");
    ck_assert_str_eq(strstr(cut, "INITED"),
                     "INITED {BotId Me}\n"
                     "6.500000\t1\tS\tSPW\n"
                     "6.500000\t1\tS\tAIN {Id Rifle}\n"
                     "9.500000\t1\tS\tIPK {Id Health}\n"
                     "11.500000\t1\tS\tCWP {Id Rifle}\n"
                     "16.000000\t1\tS\tBEG {Time 116.00}\n"
                     "16.000000\t1\tS\tSLF {Id SELF_Me} {Location 16.00,0.00,0.00}\n"
                     "16.000000\t1\tS\tPLR {Id Foe} {Location 0.00,16.00,0.00}\n"
                     "16.000000\t1\tS\tEND {Time 116.00}\n");
    const struct connection original = recorded_connection("t.db", 1);
    const struct connection copy = recorded_connection("cut.db", 1);
    ck_assert_str_eq(copy.identity, original.identity);
    ck_assert_int_eq(copy.clock_origin_us, original.clock_origin_us);
    ck_assert_int_eq(copy.paced_from_us, 16000000);
    GBTAPE_OK("import", "merged.db", "t.db", "cut.db");
    const struct connection merged = recorded_connection("merged.db", 2);
    ck_assert_int_eq(merged.paced_from_us - merged.start_us, 16000000);
}

TEST(no_batch_or_path_is_cut_in_two)
{
    import_text("t.db",
                "0\t1\tS\tINITED\n1\t1\tS\tBEG\n2\t1\tS\tSLF\n3\t1\tS\tEND\n3\t1\tS\tUPD {N 1}\n"
                "4\t1\tS\tSPTH\n5\t1\tC\tMOVE\n6\t1\tS\tEPTH\n6\t1\tS\tUPD {N 2}\n7\t1\tS\tFIN\n");
    GBTAPE_OK("cut", "t.db", "cut.db", "--from", "2", "--to", "4");
    ck_assert_str_eq(recorded_bytes("cut.db", 1, "server").data,
                     "INITED\r\nUPD {N 1}\r\nSPTH\r\nEPTH\r\n");
}

TEST(seeking_over_blocks_gives_what_reading_through_them_does)
{
    import_story("t.db", 40000,
                 EVENTS({100, "DIE"}, {20000, "DIE"}, {20001, "SPW"}, {20002, "AIN {Id Far}"},
                        {39995, "DIE"}));
    ck_assert_int_gt(strtol(RUN("sqlite3", "t.db", "SELECT count(*) FROM block").out, NULL, 10), 2);
    const char *const all = GBTAPE_OK("cat", "t.db");

    ck_assert_str_eq(GBTAPE_OK("cat", "t.db", "--from", "game:40090"), strstr(all, "39990.000000"));
    ck_assert_str_eq(GBTAPE_OK("cat", "t.db", "--from", "death:3"), strstr(all, "39995.500000"));
    GBTAPE_OK("cut", "t.db", "cut.db", "--from", "39990", "--to", "39990");
    assert_contains(recorded_bytes("cut.db", 1, "server").data,
                    "INITED {BotId Me}\r\nSPW\r\nAIN {Id Far}\r\nBEG {Time 40090.00}\r\n");
}

TEST(a_replay_from_mid_match_does_not_wait_out_what_it_skips)
{
    import_story("t.db", 5000, NO_EVENTS);
    const char *const traffic = GBTAPE_OK("replay", "t.db", "--from", "5000", "--speed", "1",
                                          "--traffic", "--", TRICKY_BOT);

    ck_assert_uint_eq(count_occurrences(traffic, "BEG"), 1);
    assert_contains(traffic, "MOVE");
}

TEST(cut_overwrites_nothing_and_leaves_nothing_behind_a_mistake)
{
    import_lives();
    assert_contains(expect_status(GBTAPE("cut", "t.db", "t.db"), 2).err, "exists already");
    assert_contains(expect_status(GBTAPE("cut", "t.db", "cut.db", "--from", "1h"), 2).err,
                    "outside");
    assert_contains(
        expect_status(GBTAPE("cut", "t.db", "cut.db", "--from", "9", "--to", "8"), 2).err,
        "comes after");
    ck_assert_int_ne(access("cut.db", F_OK), 0);
    GBTAPE_OK("verify", "t.db");
}

TEST(a_cut_keeps_the_order_of_reads_of_one_microsecond)
{
    import_text("t.db", "1\t2\tS\tFIRST\n1\t1\tS\tSECOND\n");
    GBTAPE_OK("cut", "t.db", "cut.db");
    ck_assert_str_eq(GBTAPE_OK("cat", "cut.db"), "1.000000\t2\tS\tFIRST\n1.000000\t1\tS\tSECOND\n");
}

TEST(a_cut_says_that_the_recorder_was_killed_only_if_it_was)
{
    struct rig rig = rig_start();
    const struct pair pair = rig_connect(&rig);

    pass_through(pair.server, pair.bot, SPAN("HELLO_BOT\r\n"));
    await_recorded("t.db", 1, 11);
    GBTAPE_OK("cut", "t.db", "live.db");
    process_stop(&rig.capture, SIGKILL);
    GBTAPE_OK("cut", "t.db", "killed.db");
    const struct connection live = recorded_connection("live.db", 1);
    const struct connection killed = recorded_connection("killed.db", 1);
    ck_assert_str_eq(live.ending, "unknown");
    ck_assert_str_eq(killed.ending, "interrupted");
}

TEST(a_cut_keeps_all_that_changes_what_the_bot_believes)
{
    import_story("t.db", 9,
                 EVENTS({1, "ITC {InventoryType Redeemer}"}, {1, "JOIN {Id Late}"},
                        {2, "CONFCH {Name Old}"}, {2, "WUP {Id Lost}"}, {3, "DIE"}, {4, "SPW"},
                        {4, "WUP {Id Flak}"}, {5, "THROWN {Id Bio}"}, {5, "CONFCH {Name New}"}));
    GBTAPE_OK("cut", "t.db", "cut.db", "--from", "8");
    ck_assert_str_eq(
        GBTAPE_OK("cat", "cut.db", "--from", "1", "--to", "7"),
        "1.500000\t1\tS\tITC {InventoryType Redeemer}\n1.500000\t1\tS\tJOIN {Id Late}\n"
        "4.500000\t1\tS\tSPW\n4.500000\t1\tS\tWUP {Id Flak}\n"
        "5.500000\t1\tS\tTHROWN {Id Bio}\n5.500000\t1\tS\tCONFCH {Name New}\n");
}

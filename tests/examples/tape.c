/* The arena and the sample bot on the map of a tape. */
#include "tests/support/process.h"
#include "tests/world/game.h"

#define PLAY(...) RUN(build_path("arena"), "--tape=map.db", "--transcript=-", __VA_ARGS__)

static void import_server_lines(const char *lines)
{
    struct buffer transcript = {0};

    for (struct span rest = span_of(lines), line; span_cut(&rest, '\n', &line);)
        buffer_printf(&transcript, "0\t1\tS\t%.*s\n", SPAN_ARGS(line));
    import_text("map.db", keep(&transcript).data);
}

TEST(the_sample_bot_collects_from_ledges_and_upper_storeys)
{
    import_server_lines(storeys_handshake(DEATHMATCH));
    const char *const transcript = expect_status(PLAY("--bots=1", "--seconds=300"), 0).out;

    assert_contains(transcript, "IPK {Id Storeys.LedgeItem}");
    assert_contains(transcript, "IPK {Id Storeys.BridgeItem}");
    assert_contains(transcript, "IPK {Id Storeys.CornerItem}");
}

TEST(the_tape_gives_the_rules_and_options_override_them)
{
    import_server_lines(
        storeys_handshake("{Gametype BotCTFGame} {GoalTeamScore 1} {TimeLimit 120}" BASES));
    const char *const by_tape = expect_status(PLAY("--bots=1", "--natives=1"), 0).out;
    const char *const by_options =
        expect_status(PLAY("--bots=1", "--natives=1", "--frag-limit=7", "--seconds=60"), 0).out;

    assert_contains(by_tape, "\tFLG {");
    ck_assert_str_eq(attribute(strstr(by_tape, "NFO"), "GoalTeamScore"), "1");
    ck_assert_str_eq(attribute(strstr(by_tape, "NFO"), "TimeLimit"), "120");
    ck_assert_str_eq(attribute(strstr(by_options, "NFO"), "GoalTeamScore"), "7");
    ck_assert_str_eq(attribute(strstr(by_options, "NFO"), "TimeLimit"), "60");
}

TEST(a_tape_without_a_graph_is_refused)
{
    import_server_lines("HELLO_BOT\nSHS\nNFO {Level Empty} " DEATHMATCH "\nEHS\n");
    assert_contains(expect_status(PLAY("--seconds=1"), 2).err, "navigation");
}

TEST(a_navmesh_that_cannot_be_used_is_refused_by_name)
{
    import_server_lines(storeys_handshake(DEATHMATCH));
    write_file("far.navmesh", SPAN("v 9000 0 0\nv 9100 0 0\nv 9000 100 0\np 0 1 2\n"));

    assert_contains(expect_status(PLAY("--navmesh=far.navmesh"), 2).err, "another map's");
    assert_contains(expect_status(PLAY("--navmesh=lost.navmesh"), 2).err, "lost.navmesh");
}

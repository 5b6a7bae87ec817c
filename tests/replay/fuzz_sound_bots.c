/* Fuzz finds nothing where there is nothing. */
#include "tests/replay/fuzzing.h"
#include "tests/support/arena.h"
#include "tests/support/story.h"
#include "tests/world/game.h"

TEST_EACH(every_variation_is_one_that_the_server_could_send, has_map, 2)
{
    import_quiet_match("t.db", has_map ? storeys_handshake(DEATHMATCH) : NO_GRAPH);
    assert_contains(expect_status(FUZZ("120", "--", FRAGILE_BOT, "strict"), 0).out, "120 runs");
}

TEST(the_sample_bot_survives_many_runs)
{
    expect_status(RECORD("--", build_path("sample-bot")), 0);
    assert_contains(expect_status(FUZZ("150", "--", build_path("sample-bot")), 0).out, "150 runs");
}

/* cat and info. */
#include "tests/support/process.h"

#define HELLO "0.000000\t1\tS\tHELLO_BOT\n"
#define JOIN_ANN "1.000000\t1\tC\tINIT {Name Ann}\n"
#define JOIN_BOB "1.000000\t2\tC\tINIT {Name Bob}\n"
#define DEATH "2.000000\t2\tS\tdie {Killer Ann}\n"
#define CHAT "2.000000\t1\tS\tVMS {Text \"\\x09\xe9\\x5c} {Text }\n"

static const char match[] = HELLO JOIN_ANN JOIN_BOB DEATH CHAT;

static const char *const filters[][3] = {
    {"--connection", "2", JOIN_BOB DEATH},
    {"--bot", "ann", HELLO JOIN_ANN CHAT},
    {"--direction", "client", JOIN_ANN JOIN_BOB},
    {"--type", "DIE,hello_bot", HELLO DEATH},
    {"--grep", "ANN", JOIN_ANN DEATH},
    {"--from", "1.5", DEATH CHAT},
    {"--to", "1", HELLO JOIN_ANN JOIN_BOB},
    {"--format", "text", match},
};

TEST(each_filter_narrows_the_transcript)
{
    import_text("t.db", match);
    for (size_t i = 0; i < COUNT_OF(filters); i++)
        ck_assert_str_eq(GBTAPE_OK("cat", "t.db", filters[i][0], filters[i][1]), filters[i][2]);
}

TEST(json_lines_are_utf8_whatever_was_on_the_wire)
{
    import_text("t.db", match);
    ck_assert_str_eq(
        GBTAPE_OK("cat", "t.db", "--type", "VMS", "--format", "json"),
        "{\"time\":2.000000,\"connection\":1,\"direction\":\"server\",\"type\":\"VMS\","
        "\"attributes\":[[\"Text\",\"\\\"\\u0009é\\\\\"],[\"Text\",\"\"]],"
        "\"line\":\"VMS {Text \\\"\\u0009é\\\\} {Text }\"}\n");
}

TEST(a_filter_that_cannot_be_met_is_an_error)
{
    import_text("t.db", match);
    assert_contains(expect_status(GBTAPE("cat", "t.db", "--connection", "3"), 2).err,
                    "no connection 3");
    assert_contains(expect_status(GBTAPE("cat", "t.db", "--bot", "Eve"), 2).err, "'Eve'");
    assert_contains(expect_status(GBTAPE("cat", "t.db", "--raw", "server"), 2).err, "--connection");
    assert_contains(expect_status(GBTAPE("cat", "absent.db"), 2).err, "No such file");
}

TEST(info_lists_the_connections_as_text_and_as_json)
{
    import_text("t.db",
                "0\t1\tS\tHELLO_BOT\n0\t1\tS\tNFO {Level DM-X}\n90\t1\tC\tINIT {Name \\x1bA}\n");
    assert_contains(GBTAPE_OK("info", "t.db"),
                    "\n1  bot   \\x1bA  DM-X  0:00.0  1:30.0      3  unknown\n");
    write_file("info.json", span_of(GBTAPE_OK("info", "t.db", "--format", "json")));
    ck_assert_str_eq(RUN("sqlite3", ":memory:",
                         "SELECT json_extract(value, '$.bot_name'), json_extract(value, '$.end'), "
                         "json_type(value, '$.ended_by') FROM "
                         "json_each(CAST(readfile('info.json') AS TEXT), '$.connections')")
                         .out,
                     "\033A|90.0|null\n");
}

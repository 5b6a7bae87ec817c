#include "lib/util/parse.h"
#include "tests/support/process.h"

TEST(every_command_has_help_with_an_example_that_fits_a_terminal)
{
    const char *const overview = GBTAPE_OK("--help");

    /* What the README tells a new user to type must be there, so the loop below is not empty. */
    for (const char *at = read_file(source_path("README.md")).data;
         (at = strstr(at + 1, "\ngbtape ")) != NULL;) {
        const char *const name = at + strlen("\ngbtape ");

        if (strncmp(name, "is ", strlen("is ")) != 0)
            assert_contains(overview, format("\n  %.*s ", (int)strcspn(name, " "), name));
    }
    for (struct span rest = span_of(overview), line; span_cut(&rest, '\n', &line);) {
        struct span name;

        if (!span_starts_with(line, SPAN("  ")))
            continue;
        line = span_trim(line);
        span_cut(&line, ' ', &name);
        const char *const help = GBTAPE_OK(format("%.*s", SPAN_ARGS(name)), "--help");
        assert_contains(strstr(help, "Examples:"), format("gbtape %.*s", SPAN_ARGS(name)));
        for (struct span text = span_of(help); span_cut(&text, '\n', &line);)
            ck_assert_msg(line.size <= 80, "too wide: %.*s", SPAN_ARGS(line));
    }
    ck_assert_str_eq(GBTAPE_OK("--version"), "gbtape " GBTAPE_VERSION "\n");
}

static const char *const mistakes[][5] = {
    {"unknown command 'record'", "record"},
    {"too few arguments", "cat"},
    {"unexpected argument 'b'", "cat", "a", "b"},
    {"unknown option --bogus", "cat", "a", "--bogus"},
    {"unknown option -x", "cat", "a", "-x"},
    {"--update takes no value", "check", "a", "--update=1"},
    {"--follow takes no value", "cat", "a", "--follow=1"},
    {"--no is ambiguous: it could be --no-lockstep, --no-clock, ", "check", "a", "--no"},
    {"--connection needs a value", "cat", "a", "--connection"},
    {"--connection takes a whole number from 1 up, not '0'", "cat", "a", "--connection=0"},
    {"--raw takes server|client, not 'both'", "cat", "a", "--raw=both"},
    {"--speed takes a number above 0", "replay", "a", "--speed=0"},
    {"give the command that starts the bot", "check", "a"},
    {"--shard takes K/N", "check", "a", "--shard=3/2", "--"},
    {"has no '='", "capture", "a", "--route=4000"},
    {"port from 0 to 65535", "capture", "a", "--route=70000=1"},
    {"write an IPv6 address as", "replay", "a", "--listen=::1:80"},
};

TEST_EACH(a_mistake_is_named_and_gives_status_2, index, COUNT_OF(mistakes))
{
    const char *const *const words = mistakes[index];
    const struct outcome outcome = GBTAPE(words[1], words[2], words[3], words[4], "bot");

    assert_contains(expect_status(outcome, 2).err, words[0]);
    ck_assert_str_eq(outcome.out, "");
}

TEST(output_that_cannot_be_written_is_an_error)
{
    import_text("t.db", "0\t1\tS\tONE\n");
    assert_contains(
        expect_status(RUN("sh", "-c", "$0 cat t.db >/dev/full", build_path("gbtape")), 2).err,
        "cannot write the output");
}

TEST(durations_and_sizes_read_as_people_write_them)
{
    int64_t value = 0;

    ck_assert(parse_duration(SPAN("1:02:03.5"), &value) && value == 3723500000);
    ck_assert(parse_duration(SPAN("20ms"), &value) && value == 20000);
    ck_assert(parse_duration(SPAN("1.5m"), &value) && value == 90000000);
    ck_assert(parse_size(SPAN("1.5GB"), &value) && value == 1500000000);
    ck_assert(!parse_duration(SPAN("-1"), &value));
    ck_assert(!parse_duration(SPAN("1e300"), &value));
    ck_assert(!parse_size(SPAN("M"), &value));
}

#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/util/file.h"
#include "tests/import/inspect.h"

/* Long enough that the chunks it is read in end in the middle of a character. */
static struct span write_transcript(void)
{
    struct buffer text = {0};

    for (int i = 0; i < 4000; i++)
        buffer_printf(&text, "%d.000000\t1\tC\tMESSAGE {Text %s}\n", i,
                      "\xf0\x9f\x92\xa5\xc3\xa9\xf0\x9f\x92\xa5\xf0\x9f\x92\xa5\xf0\x9f\x92\xa5");
    const struct span transcript = keep(&text);
    write_file("a.tsv", transcript);
    ck_assert_int_eq(mkdir("tmp", 0700), 0);
    setenv("TMPDIR", "tmp", 1);
    return transcript;
}

static void assert_no_temporary_file(void)
{
    ck_assert_int_eq(rmdir("tmp"), 0);
}

static const char *const DELIVERIES[] = {
    "\"$0\" import t.db - <a.tsv",
    "cat a.tsv | \"$0\" import t.db /dev/stdin",
    "mkfifo pipe; cat a.tsv >pipe & \"$0\" import t.db pipe",
    "gzip a.tsv && \"$0\" import t.db a.tsv.gz",
    "iconv -f UTF-8 -t UTF-16 a.tsv | gzip | \"$0\" import t.db -",
    "tr '\\n' '\\r' <a.tsv | \"$0\" import t.db -",
    "(printf '\\376\\377'; iconv -f UTF-8 -t UTF-16BE a.tsv) | \"$0\" import t.db -",
    "\"$0\" import a.db a.tsv && gzip <a.db | \"$0\" import t.db -",
};

TEST_EACH(pipes_gzip_and_utf16_give_the_same_tape, i, COUNT_OF(DELIVERIES))
{
    const struct span transcript = write_transcript();

    expect_status(SHELL(DELIVERIES[i]), 0);
    assert_same_bytes(span_of(GBTAPE_OK("cat", "t.db")), transcript);
    assert_no_temporary_file();
}

static const struct {
    const char *script;
    const char *message;
} REFUSALS[] = {
    {"\"$0\" import t.db a.tsv missing", "missing: cannot open: No such file"},
    {"\"$0\" import t.db tmp", "tmp: it is a folder"},
    {": | \"$0\" import t.db -", "standard input: it is empty"},
    {"echo | \"$0\" import t.db -", "holds no traffic"},
    {"gzip <a.tsv | head -c 999 | \"$0\" import t.db -", "gzip data is cut off"},
    {"printf '\\037\\213garbage, garbage' | \"$0\" import t.db -", "gzip data is damaged"},
    {"printf '\\377\\3761\\0001' | \"$0\" import t.db -", "UTF-16 text is cut off at byte 4"},
    {"iconv -f UTF-8 -t UTF-16LE a.tsv | \"$0\" import t.db -", "UTF-16 with a byte order mark"},
    {"iconv -f UTF-8 -t UTF-16BE a.tsv | \"$0\" import t.db -", "UTF-16 with a byte order mark"},
    {"printf '\\3757zXZ' | \"$0\" import t.db -", "xz -dc"},
    {"TMPDIR=nowhere \"$0\" import t.db - <a.tsv", "temporary file in nowhere"},
    {"\"$0\" import t.db a.tsv --format pcap", "cannot be read as pcap"},
    {"\"$0\" import t.db a.tsv --port 65536", "--port takes a number"},
};

TEST_EACH(an_input_that_cannot_be_read_is_refused_with_the_cause, i, COUNT_OF(REFUSALS))
{
    write_transcript();
    const struct outcome outcome = expect_status(SHELL(REFUSALS[i].script), 2);
    assert_contains(outcome.err, REFUSALS[i].message);
    ck_assert(!file_exists("t.db"));
    assert_no_temporary_file();
}

TEST(ctrl_c_ends_the_wait_for_a_pipe)
{
    write_transcript();
    ck_assert_int_eq(mkfifo("pipe", 0600), 0);
    struct process import = START_GBTAPE("import", "t.db", "a.tsv", "pipe");
    const int fd = open("pipe", O_WRONLY);

    const struct outcome outcome = expect_status(process_stop(&import, SIGINT), 2);
    assert_contains(outcome.err, "interrupted");
    ck_assert(!file_exists("t.db"));
    assert_no_temporary_file();
    close(fd);
}

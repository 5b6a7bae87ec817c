#include "lib/util/text_file.h"

#include "lib/util/rng.h"
#include "tests/support/process.h"
#include "tests/support/test.h"

enum { LINES = 60000 };

/* Short lines, so that chunks end inside characters, and between a CR and its LF. */
static struct span random_line(struct rng *rng, bool is_utf8)
{
    static const char *const texts[] = {"a", "\xc3\xa9", "\xf0\x9f\x92\xa5", "b c", "\xff\x80"};

    return span_of(texts[rng_below(rng, COUNT_OF(texts) - is_utf8)]);
}

static struct span random_end(struct rng *rng)
{
    static const char *const ends[] = {"\n", "\r\n", "\r"};

    return span_of(ends[rng_below(rng, COUNT_OF(ends))]);
}

TEST_EACH(any_mix_of_line_ends_gives_the_same_lines_in_each_encoding, seed, 16)
{
    const bool is_utf16 = seed % 2 == 1;
    struct rng rng = {(uint64_t)seed};
    struct buffer bytes = {0};
    struct text_file file = {.path = is_utf16 ? "utf16" : "plain"};
    struct text_line line;
    struct error error;
    int64_t same = 0;
    int64_t count = 0;

    buffer_append(&bytes, seed % 4 == 2 ? SPAN("\xef\xbb\xbf") : SPAN(""));
    for (int i = 0; i < LINES; i++) {
        buffer_append(&bytes, random_line(&rng, is_utf16));
        buffer_append(&bytes, random_end(&rng));
    }
    write_file("plain", keep(&bytes));
    if (is_utf16)
        expect_status(RUN("iconv", "-f", "UTF-8", "-t", "UTF-16", "-o", "utf16", "plain"), 0);
    rng.state = (uint64_t)seed;
    for (; text_file_next(&file, &line); count++)
        same += span_equal(line.text, random_line(&rng, is_utf16)) &&
                span_equal(line.end, random_end(&rng)) && line.number == count + 1;
    assert_ok(text_file_close(&file, &error), error);
    ck_assert_int_eq(same, LINES);
    ck_assert_int_eq(count, LINES);
}

/* Each input beyond its limit in docs/limits.md is refused with the cause, in little memory. */
#include "lib/util/file.h"
#include "tests/support/process.h"

/* The sanitizer needs all the address space. */
#ifdef __SANITIZE_ADDRESS__
#define LIMIT_MEMORY ""
#else
#define LIMIT_MEMORY "ulimit -v 400000;"
#endif

/* `map POINTS LINKS ITEMS STEP` makes map.db, with that many links from each point. */
static const char preamble[] = LIMIT_MEMORY
    "PATH=$0:$PATH; map() {"
    " awk -v points=$1 -v links=$2 -v items=$3 -v step=$4 'BEGIN {"
    "  print \"HELLO_BOT\\nSHS\\nNFO {Gametype BotDeathMatch} {Level M}\";"
    "  for (i = 0; i < points; i++) {"
    "   printf \"NAV {Id P%d} {Location %d,0,0}\\n\", i, i * step;"
    "   for (k = 1; k <= links; k++) print \"INGP {Id P\" (i + k) % points \"}\" }"
    "  for (i = 0; i < items; i++) print \"INV {Id I\" i \"} {Type T} {Location 0,0,0}\";"
    "  print \"EHS\\nBEG {Time 1}\\nSLF {BotId A} {Location 0,0,0}\\nEND\" }' | gbtape import "
    "map.db -; };";

#define REMATCH "gbtape rematch map.db out.db -- sample-bot"

static const struct {
    const char *script;
    const char *message;
} refusals[] = {
    {"gbtape import out.db /dev/zero", "/dev/zero: its first 64 KiB are all zero bytes"},
    {"gbtape import out.db - --format raw </dev/zero", "all zero bytes"},
    {"yes | gbtape import out.db -", "row 1: expected four fields"},
    {"truncate -s 5G z; gbtape import out.db z --format raw", "row 1 is longer than 80 MiB"},
    {"ulimit -f 2000; yes HELLO_BOT | gbtape import out.db -", "TMPDIR chooses the folder"},
    {"gbtape stats /dev/zero", "it is not a regular file"},
    {"truncate -s 10000001 q.sql; gbtape sql t.db q.sql",
     "the query q.sql: it is larger than the limit of 10.0 MB"},
    {"yes SELECT | gbtape sql t.db -", "it is larger than the limit of 10.0 MB"},
    {"gbtape stats t.db --roster /dev/zero",
     "the roster /dev/zero: it is larger than the limit of 10.0 MB"},
    {"(echo name,entrant; yes a,b) | head -c 9000000 >r.csv; gbtape stats t.db --roster r.csv",
     "row 100001: a roster can have 100000 rows"},
    {"head -c 9000000 /dev/zero | tr '\\0' , >r.csv; gbtape stats t.db --roster r.csv",
     "row 1: a roster can have 16384 columns"},
    {"truncate -s 1000000001 t.db.1.baseline; gbtape check t.db -- sample-bot 1>&2",
     "t.db.1.baseline: it is larger than the limit of 1.0 GB"},
    {"ln -s /dev/zero t.db.1.baseline; gbtape check t.db -- sample-bot 1>&2",
     "t.db.1.baseline: row 1 is longer than 80 MiB"},
    {"gbtape report t.db --navmesh /dev/zero -o out.db", "larger than the limit of 16.0 MB"},
    {"gbtape rematch t.db out.db --navmesh /dev/zero -- sample-bot",
     "larger than the limit of 16.0 MB"},
    {"(echo v 0 0 0; yes p 0 0 0) | head -n 500002 >m; gbtape report t.db --navmesh m -o out.db",
     "more than 500000 triangles"},
    {"map 300000 1 0 0;" REMATCH, "the map has more than 10000 points"},
    {"map 1000 101 0 1;" REMATCH, "the map has more than 100000 links"},
    {"map 2 1 2001 1;" REMATCH, "the map has more than 2000 items"},
    {"map 2 1 0 70000;" REMATCH, "the limit is 65536 by 65536 by 16384"},
};

static struct outcome run_script(const char *script)
{
    return RUN("sh", "-c", format("%s%s", preamble, script), build_path("."));
}

TEST_EACH(an_input_beyond_its_limit_is_refused, i, COUNT_OF(refusals))
{
    expect_status(run_script("arena --transcript - --bots 1 --seconds 1 | gbtape import t.db -"),
                  0);
    assert_contains(expect_status(run_script(refusals[i].script), 2).err, refusals[i].message);
    ck_assert(!file_exists("out.db"));
}

TEST(statistics_leave_out_the_points_beyond_their_limit_and_say_so)
{
    ck_assert_str_eq(
        expect_status(run_script("map 300000 1 0 1; gbtape sql map.db --format csv 'SELECT"
                                 " count(*), (SELECT lines FROM skipped_lines) AS skipped"
                                 " FROM nav_points'"),
                      0)
            .out,
        "count(*),skipped\n50000,250000\n");
}

TEST(only_the_first_unused_rows_of_a_roster_are_named)
{
    const char *const warnings =
        expect_status(run_script("arena --transcript - --seconds 1 | gbtape import t.db -;"
                                 "(echo name,entrant; yes a,b) | head -n 100000 >r.csv;"
                                 "gbtape stats t.db --roster r.csv"),
                      0)
            .err;

    ck_assert_uint_eq(count_occurrences(warnings, "fits no player"), 20);
    assert_contains(warnings, "99979 more rows of r.csv");
}

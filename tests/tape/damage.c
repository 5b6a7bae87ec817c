/* Damaged tapes, and tapes from strangers. */
#include <fcntl.h>
#include <inttypes.h>

#include "lib/tape/read/internal.h"
#include "lib/tape/read/lines.h"
#include "lib/tape/write/writer.h"
#include "lib/util/rng.h"
#include "tests/support/rig.h"
#include "tests/support/story.h"

static void run_sql(const char *sql)
{
    expect_status(RUN("sqlite3", "t.db", sql), 0);
}

static void append_connection(struct buffer *all, const struct connection *c)
{
    buffer_printf(all, "%s|%s|%s|%s|%s|%s|%s|%s|%s|", c->identity, c->kind, c->bot_name, c->map,
                  c->client_address, c->listen_address, c->server_address, c->ended_by, c->ending);
    const int64_t numbers[] = {
        c->id,       c->start_us,        c->start_unix_us, c->end_us, c->paced_from_us, c->seed,
        c->controls, c->clock_origin_us, c->lines,         c->bytes,  c->gaps};
    buffer_append(all, (struct span){(const char *)numbers, sizeof numbers});
}

/* Everything that the tape holds. False if it does not pass for whole. */
static bool read_everything(const char *path, struct buffer *all)
{
    struct error error;
    struct tape *const tape = tape_open_quietly(path, &error);

    all->size = 0;
    if (tape == NULL)
        return false;
    buffer_printf(all, "%" PRId64 " %d", tape_origin_unix_us(tape), tape_state(tape));
    for (size_t i = 0; i < tape_connection_count(tape); i++)
        append_connection(all, tape_connection_at(tape, i));
    struct merge *const merge = merge_open(tape, &(struct selection){0});
    for (struct merge_item item; merge_next(merge, &item);) {
        buffer_printf(all, "%" PRId64 " %" PRId64 " %d %d %zu:", item.connection,
                      item.record.time_us, item.record.side, item.record.kind,
                      item.record.bytes.size);
        buffer_append(all, item.record.bytes);
    }
    merge_close(merge);
    const bool is_whole = tape_flaw_count(tape) == 0;
    tape_close(tape);
    return is_whole;
}

/* Returns whether the damage was noticed. If it was not, it must have changed nothing. */
static bool is_noticed(struct span damaged, const struct buffer *original, size_t place)
{
    struct buffer all = {0};

    write_file("damaged.db", damaged);
    const bool is_whole = read_everything("damaged.db", &all);
    ck_assert_msg(!is_whole || span_equal(buffer_span(&all), buffer_span(original)),
                  "damage at %zu passes for whole", place);
    buffer_free(&all);
    return !is_whole;
}

/* GBTAPE_EVERY_BIT=1 tries them all, which takes minutes. */
TEST(no_flipped_bit_or_cut_passes_for_whole)
{
    const bool is_exhaustive = getenv("GBTAPE_EVERY_BIT") != NULL;
    struct buffer original = {0};
    struct buffer file = {0};
    struct rng rng = {1};
    size_t noticed = 0;

    import_story("t.db", 40, NO_EVENTS);
    import_text("t.db", "0\t1\tS\tHELLO_OBSERVER\n0\t2\tS\tHELLO_BOT\n1\t2\tC\tREADY\n");
    ck_assert(read_everything("t.db", &original));
    buffer_append(&file, read_file("t.db"));
    for (size_t bit = 0; bit < file.size * 8; bit += is_exhaustive ? 1 : 1 + rng_below(&rng, 80)) {
        file.data[bit / 8] = (char)(file.data[bit / 8] ^ (1 << bit % 8));
        noticed += is_noticed(buffer_span(&file), &original, bit);
        file.data[bit / 8] = (char)(file.data[bit / 8] ^ (1 << bit % 8));
    }
    ck_assert_uint_gt(noticed, 300);
    for (size_t size = 0; size < file.size; size += is_exhaustive ? 1 : 97)
        is_noticed(span_head(buffer_span(&file), size), &original, size);
    buffer_free(&file);
    buffer_free(&original);
}

static const char *const edits[][2] = {
    {"DELETE FROM block WHERE connection = 2",
     "connection 2: records 0 to 0 are damaged or missing"},
    {"DELETE FROM block WHERE connection = 2; DELETE FROM connection WHERE id = 2",
     "connection 2: its description"},
    {"DELETE FROM connection", "connections 1 to 2: their descriptions"},
    {"DELETE FROM tape", "its header is damaged"},
    {"UPDATE connection SET bot_name = 'Winner' WHERE id = 2", "connection 2: its description"},
    {"UPDATE block SET first_us = first_us + 1 WHERE connection = 2", "connection 2: records"},
    {"UPDATE block SET bytes = 1 << 40, records = 1 << 40 WHERE connection = 2",
     "connection 2: records"},
    {"UPDATE block SET data = zeroblob(40000000) WHERE connection = 2", "connection 2: records"},
};

TEST_EACH(every_command_names_the_damage_and_gives_the_rest, index, COUNT_OF(edits))
{
    import_text("t.db", "0\t1\tS\tONE\n1\t2\tS\tTWO\n");
    run_sql(edits[index][0]);
    assert_contains(expect_status(GBTAPE("verify", "t.db", "--recover", "saved.db"), 1).out,
                    edits[index][1]);
    assert_contains(GBTAPE("cat", "saved.db").out, "\tONE\n");

    const char *const commands[][3] = {
        {"cat"}, {"info"}, {"stats"}, {"cut", "cut.db"}, {"sql", "SELECT count(*) FROM lines"}};
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        assert_contains(expect_status(GBTAPE(commands[i][0], "t.db", commands[i][1]), 1).err,
                        edits[index][1]);
}

TEST(a_damaged_block_costs_that_block_alone)
{
    import_story("t.db", 40000, NO_EVENTS);
    run_sql("UPDATE block SET data = substr(data, 2) WHERE rowid = 2");
    const struct outcome cat = expect_status(GBTAPE("cat", "t.db", "--type", "END"), 1);

    assert_contains(cat.out, "{Time 101.00}");
    assert_lacks(cat.out, "{Time 20000.00}");
    assert_contains(cat.out, "{Time 40100.00}");
    expect_status(GBTAPE("verify", "t.db", "--recover", "saved.db"), 1);
    const struct outcome saved = expect_status(GBTAPE("cat", "saved.db", "--type", "END"), 1);
    assert_same_bytes(outcome_bytes(saved), outcome_bytes(cat));
    assert_contains(saved.err, "a gap at");
}

TEST(most_of_a_file_that_was_cut_short_is_recovered)
{
    for (uint64_t i = 0; i < 30; i++) {
        struct buffer row = {0};

        buffer_printf(&row, "0\t1\tS\tLINE ");
        for (struct rng rng = {i}; row.size < 9000;)
            buffer_printf(&row, "%" PRIx64, rng_next(&rng));
        import_text("t.db", keep(&row).data);
    }
    const struct span whole = read_file("t.db");
    write_file("t.db", span_head(whole, whole.size * 3 / 4));
    expect_status(GBTAPE("verify", "t.db", "--recover", "saved.db"), 1);
    ck_assert_uint_ge(count_occurrences(GBTAPE("cat", "saved.db").out, "\tLINE "), 15);
    assert_contains(expect_status(GBTAPE("import", "t.db", "imported.tsv"), 2).err, "t.db");
}

static const char *const traps[] = {
    "CREATE TRIGGER trap AFTER INSERT ON block BEGIN DELETE FROM connection; END",
    "CREATE INDEX trap ON block (hex(zeroblob(bytes)))",
    "ALTER TABLE block ADD COLUMN trap AS (hex(zeroblob(bytes)))",
    ("DROP TABLE tape; CREATE VIEW tape AS WITH RECURSIVE n(id) AS (SELECT 1 UNION ALL "
     "SELECT id + 1 FROM n) SELECT * FROM n"),
};

TEST_EACH(sql_in_a_tape_is_refused_and_never_runs, index, COUNT_OF(traps))
{
    import_text("t.db", "0\t1\tS\tONE\n");
    run_sql(traps[index]);
    const struct span before = read_file("t.db");
    assert_contains(expect_status(GBTAPE("cat", "t.db"), 2).err, "have been altered");
    expect_status(GBTAPE("import", "t.db", "imported.tsv"), 2);
    const struct span after = read_file("t.db");
    assert_same_bytes(after, before);
}

TEST(a_user_s_own_tables_and_views_are_left_alone)
{
    import_text("t.db", "0\t1\tS\tONE\n");
    run_sql("CREATE TABLE notes (text); CREATE VIEW bots AS SELECT bot_name FROM connection");
    GBTAPE_OK("import", "t.db", "imported.tsv");
    assert_contains(GBTAPE_OK("verify", "t.db"), "2 connections");
}

TEST(a_tape_from_a_newer_version_says_so)
{
    import_text("t.db", "0\t1\tS\tONE\n");
    run_sql("PRAGMA user_version = 4");
    assert_contains(expect_status(GBTAPE("info", "t.db"), 2).err, "a newer gbtape wrote it");
    assert_contains(expect_status(GBTAPE("import", "t.db", "imported.tsv"), 2).err,
                    "format version 4");
}

TEST(any_file_name_is_a_file_name)
{
    static const char *const names[] = {":memory:", "file:a?mode=memory", "50%25 #1.db"};

    for (size_t i = 0; i < COUNT_OF(names); i++) {
        import_text(names[i], "0\t1\tS\tONE\n");
        ck_assert_str_eq(GBTAPE_OK("cat", names[i]), "0.000000\t1\tS\tONE\n");
    }
}

/* Each connection is one line, a MiB a read. Returns how many pieces they are read in. */
static size_t read_bomb(size_t connections, size_t reads)
{
    struct error error;
    struct writer *const writer = writer_open("t.db", (struct writer_options){0}, &error);
    struct track *tracks[32];
    struct buffer filler = {0};
    size_t pieces = 0;
    size_t total = 0;

    assert_ok(writer, error);
    memset(buffer_reserve(&filler, 1 << 20), 'x', 1 << 20);
    filler.size = 1 << 20;
    for (size_t i = 0; i < connections * reads; i++) {
        if (i < connections)
            tracks[i] = writer_begin(writer, &(struct connection){0});
        writer_append(writer, tracks[i % connections],
                      &(struct record){.time_us = (int64_t)i, .bytes = buffer_span(&filler)});
    }
    assert_ok(writer_close(writer, &error), error);

    struct tape *const tape = tape_open("t.db", &error);
    struct line_reader *const reader = line_reader_open(tape, &(struct selection){0});
    for (struct line line; line_reader_next(reader, &line); total += line.text.size)
        pieces++;
    ck_assert_uint_eq(total, connections * reads * filler.size);
    line_reader_close(reader);
    tape_close(tape);
    buffer_free(&filler);
    return pieces;
}

TEST(an_endless_line_comes_in_pieces)
{
    ck_assert_uint_eq(read_bomb(1, 20), 2);
}

TEST(many_long_open_lines_come_in_smaller_pieces)
{
    ck_assert_uint_gt(read_bomb(32, 6), 32);
}

TEST(a_connection_that_is_wholly_lost_is_recovered_as_a_gap_under_its_number)
{
    import_text("t.db", "0\t1\tS\tONE\n1\t2\tS\tTWO\n");
    run_sql("DELETE FROM block WHERE connection = 1; DELETE FROM connection WHERE id = 1");
    expect_status(GBTAPE("verify", "t.db", "--recover", "saved.db"), 1);
    assert_contains(expect_status(GBTAPE("verify", "saved.db"), 1).out, "connection 1: a gap");
    assert_contains(GBTAPE_OK("cat", "saved.db", "--connection", "2"), "TWO");
}

TEST(a_tape_that_is_locked_half_way_through_is_waited_for)
{
    sqlite3 *locker = NULL;

    import_story("t.db", 40000, NO_EVENTS);
    struct process cat = START_GBTAPE("cat", "t.db");
    process_await_out(&cat, "HELLO_BOT");
    ck_assert_int_eq(sqlite3_open("t.db", &locker), SQLITE_OK);
    ck_assert_int_eq(sqlite3_exec(locker, "BEGIN EXCLUSIVE", NULL, NULL, NULL), SQLITE_OK);
    process_await_err(&cat, "waiting for another program");
    sqlite3_close(locker);
    ck_assert_uint_eq(count_occurrences(expect_status(process_wait(&cat), 0).out, "END"), 40000);
}

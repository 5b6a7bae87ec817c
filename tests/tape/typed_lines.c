/* Typed lines are a faster way to the same lines, values and lint findings that text gives. */
#include "lib/tape/read/typed_lines.h"

#include "lib/lint/linter.h"
#include "lib/protocol/message.h"
#include "lib/tape/read/lines.h"
#include "lib/tape/write/writer.h"
#include "lib/util/clock.h"
#include "lib/util/rng.h"
#include "tests/support/test.h"

/* Each @ becomes a tuple. The first few are the most likely, so that the codec of lines is chosen.
 */
static const char *const patterns[SIDE_COUNT][12] = {
    [SIDE_SERVER] =
        {"SLF {Id Ada} {Location @} {Health @} {Weapon DM-X.Minigun} {PrimaryAmmo @}\r\n",
         "BEG {Time @}\r\n", "PLR {Id @} {Name Bot @} {Team @} {team @}\r\n",
         "PLR {Id Bo} {Location @ @ @} {Spectator True} {Health 1e2}\r\n",
         "UPD {Loc @} @ {Rot @} {Time  @ }\r\n", "ATR @ {Time @}\r\n", "END {Time @}\n", "\r\n",
         "DAM {Damage @\r\n", "NEW {@ @} {Id }\r\r\n", "HELLO_BOT\r\n", "KIL {Id @"},
    [SIDE_CLIENT] = {"MOVE {FirstLocation @}\r\n", "SHOOT {Target @}\r\n", "SHOOT {Target Bo}\r\n",
                     "TURNTO {Location @ @ @}\r\n", "ROTATE {Amount @}\r\n",
                     "JUMP\rSTOP {Time @}\r\n", "STOP\n", "JUMP\r", "\r\n",
                     "CHANGEWEAPON {Id DM-X.Minigun}\r\n", "\n", "MOVE {Speed @"},
};

static void append_number(struct buffer *out, struct rng *rng)
{
    static const char *const odd[] = {"-0.00",
                                      "0.001",
                                      "100000000",
                                      "100000001",
                                      "9007199254740993",
                                      "0.12345678901234567",
                                      "999999999999999999",
                                      "-10",
                                      "1.5"};

    if (rng_below(rng, 8) == 0)
        buffer_append(out, span_of(odd[rng_below(rng, COUNT_OF(odd))]));
    else
        buffer_printf(out, "%d", (int)rng_below(rng, 12));
}

static void append_line(struct buffer *out, enum side side, struct rng *rng)
{
    for (const char *at =
             patterns[side][rng_below(rng, rng_below(rng, 8) == 0 ? COUNT_OF(patterns[side]) : 3)];
         *at != '\0'; at++) {
        if (*at != '@') {
            buffer_push(out, *at);
            continue;
        }
        for (uint64_t parts = rng_below(rng, 2) == 0 ? 1 : 1 + rng_below(rng, 4); parts > 0;
             parts--) {
            append_number(out, rng);
            buffer_append(out, parts > 1 ? SPAN(",") : SPAN(""));
        }
    }
}

/* Reads end anywhere, and some are gaps. */
static void write_tape(struct rng *rng, int reads)
{
    struct error error;
    struct writer *const writer = writer_open("t.db", (struct writer_options){0}, &error);
    struct track *const track = writer_begin(writer, &(struct connection){0});
    struct buffer unsent[SIDE_COUNT] = {{0}};

    for (int i = 0; i < reads; i++) {
        const enum side side = rng_below(rng, 4) == 0 ? SIDE_CLIENT : SIDE_SERVER;
        struct record record = {.time_us = i * MILLISECOND, .side = side};

        for (uint64_t lines = 1 + rng_below(rng, 6); lines > 0; lines--)
            append_line(&unsent[side], side, rng);
        record.bytes =
            span_head(buffer_span(&unsent[side]),
                      rng_below(rng, 8) == 0 ? unsent[side].size - rng_below(rng, 9) : SIZE_MAX);
        record.kind = i > reads * 3 / 4 && rng_below(rng, 100) == 0 ? RECORD_GAP : RECORD_DATA;
        writer_append(writer, track, &record);
        buffer_drop_front(&unsent[side], record.bytes.size);
    }
    buffer_free(&unsent[SIDE_SERVER]);
    buffer_free(&unsent[SIDE_CLIENT]);
    assert_ok(writer_close(writer, &error), error);
}

static bool has_same_value(struct typed_line *typed, struct span text, enum attribute_name name)
{
    const struct span value = message_value(text, attribute_name_text(name));
    const double numbers[] = {typed_number(typed, name), value_number(value)};
    struct vector a;
    struct vector b;
    const bool is_vector = value_vector(value, &b);

    return (isnan(numbers[0])
                ? isnan(numbers[1])
                : numbers[0] == numbers[1] && signbit(numbers[0]) == signbit(numbers[1])) &&
           typed_vector(typed, name, &a) == is_vector &&
           (!is_vector || (a.x == b.x && a.y == b.y && a.z == b.z)) &&
           typed_is_true(typed, name) == value_is_true(value) &&
           span_equal(typed_text(typed, name), value);
}

static bool is_same_line(struct typed_line *typed, const struct line *line)
{
    static const enum attribute_name names[] = {ATTR_Location,  ATTR_Time,  ATTR_Health,
                                                ATTR_Team,      ATTR_Id,    ATTR_Name,
                                                ATTR_Spectator, ATTR_Damage};

    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (!has_same_value(typed, line->text, names[i]))
            return false;
    return span_equal(typed_line_spell(typed), line->text) &&
           typed->shape->type == message_type(line->text) && typed->line.time_us == line->time_us &&
           typed->line.side == line->side && typed->line.is_cut_off == line->is_cut_off &&
           typed->line.follows_gap == line->follows_gap &&
           typed->line.has_bare_lf == line->has_bare_lf;
}

static const char *findings_of(struct linter *linter)
{
    struct buffer text = {0};

    for (size_t i = 0; i < linter->findings.count; i++)
        buffer_printf(&text, "%lld %s\n", (long long)linter->findings.items[i].count,
                      linter->findings.items[i].message);
    linter_free(linter);
    return keep(&text).data;
}

/* The first tape is long enough for blocks to be decoded ahead. */
TEST_EACH(typed_lines_are_the_lines_of_the_text, seed, 8)
{
    struct error error;

    write_tape(&(struct rng){(uint64_t)seed}, seed == 0 ? 40000 : 3000);
    struct tape *const tape = tape_open_quietly("t.db", &error);
    struct task_pool *const pool = task_pool_new(2);
    struct line_reader *const lines = line_reader_open(tape, &(struct selection){0});
    struct typed_reader *const reader = typed_reader_open(tape, 1, pool);
    struct linter linters[2] = {0};
    struct typed_line as_text = {0};
    size_t unspelled = 0;

    typed_reader_look_ahead(reader, 2);
    while (line_reader_next(lines, &as_text.line)) {
        struct typed_line *const typed = typed_reader_next(reader);

        unspelled += typed != NULL && typed->line.text.data == NULL;
        if (typed == NULL || !is_same_line(typed, &as_text.line))
            ck_abort_msg("they differ at %.*s", SPAN_ARGS(as_text.line.text));
        typed_line_read_text(&as_text, typed->shape->type);
        linter_note(&linters[0], typed);
        linter_note(&linters[1], &as_text);
    }
    ck_assert_ptr_null(typed_reader_next(reader));
    ck_assert_uint_gt(unspelled, 5000);
    const char *const expected = findings_of(&linters[1]);

    assert_contains(expected, "must be x,y,z");
    assert_same_bytes(span_of(findings_of(&linters[0])), span_of(expected));
    typed_line_free(&as_text);
    typed_reader_close(reader);
    line_reader_close(lines);
    task_pool_free(pool);
    tape_close(tape);
}

#include "tests/tape/codec_samples.h"

void add_read(struct block *block, enum side side, uint64_t delay_us, struct buffer *text)
{
    const int64_t last_us = block->entries.count > 0 ? ARRAY_LAST(&block->entries).time_us : 0;

    if (text->size > 0)
        block_append(block, &(struct record){.time_us = last_us + (int64_t)delay_us,
                                             .side = side,
                                             .bytes = buffer_span(text)});
    buffer_free(text);
}

void add_text(struct block *block, struct span bytes)
{
    struct buffer text = {0};

    buffer_append(&text, bytes);
    add_read(block, SIDE_SERVER, 1, &text);
}

struct runner {
    double place[3];
    double velocity[3];
};

static void run(struct runner *runner, struct rng *rng)
{
    for (size_t i = 0; i < 3; i++) {
        runner->velocity[i] += (rng_fraction(rng) - 0.5) * 8;
        runner->place[i] += runner->velocity[i] * 0.05;
    }
}

static void print_vector(struct buffer *text, const char *name, const double *vector, double drop)
{
    buffer_printf(text, " {%s %.2f,%.2f,%.2f}", name, vector[0], vector[1], vector[2] - drop);
}

static void print_batch(struct buffer *text, const struct runner *runners, int tick,
                        struct rng *rng)
{
    buffer_printf(text, "BEG {Time %.2f}\r\nSLF {Id SELF_Map.Bot0}", tick * 0.05);
    print_vector(text, "Location", runners[0].place, 0);
    print_vector(text, "Velocity", runners[0].velocity, 0);
    buffer_printf(text, " {Health %d}", 100 - tick / 50 % 100);
    print_vector(text, "FloorLocation", runners[0].place, 46);
    for (int i = 1; i < 4; i++) {
        if (rng_below(rng, 4) == 0)
            continue;
        buffer_printf(text, "\r\nPLR {Id Map.Bot%d}", i);
        print_vector(text, "Location", runners[i].place, 0);
        print_vector(text, "Velocity", runners[i].velocity, 0);
    }
    buffer_printf(text, "\r\nNAV {Id Map.Spot%d} {Visible True}\r\n", tick / 20 % 30);
    buffer_printf(text, "END {Time %.2f}\r\n", tick * 0.05);
}

void add_match(struct block *block, uint64_t seed, int ticks)
{
    struct rng rng = {seed};
    struct runner runners[4] = {0};
    struct buffer text = {0};

    for (int tick = 0; tick < ticks; tick++) {
        for (size_t i = 0; i < COUNT_OF(runners); i++)
            run(&runners[i], &rng);
        if (tick % 5 == 0)
            print_batch(&text, runners, tick, &rng);
        buffer_append(&text, SPAN("UPD"));
        print_vector(&text, "Loc", runners[0].place, 0);
        print_vector(&text, "Vel", runners[0].velocity, 0);
        buffer_append(&text, SPAN("\r\n"));
        add_read(block, SIDE_SERVER, 45000 + rng_below(&rng, 500), &text);
        if (tick % 5 == 0)
            buffer_printf(&text, "MOVE {FirstLocation %d.0,64.5,-8.25}\r\n", tick / 20 % 7 * 911);
        add_read(block, SIDE_CLIENT, rng_below(&rng, 900), &text);
    }
}

const char *const odd_values[] = {
    "0",
    "-0",
    "-0.00",
    "0.00",
    "007",
    "00",
    "-",
    "--1",
    "+1",
    "1.",
    ".5",
    "1..2",
    "1.2.3",
    "1.0E-4",
    "NaN",
    "1,",
    ",1",
    "1,,2",
    "1,2",
    "1,2,3",
    "1,2,3,4",
    "1,2,007",
    "1 2 3",
    "1.5,-0.25,3",
    "",
    "99999999",
    "100000000",
    "0.0000001",
    "0.00000001",
    "9999999.9",
    "0.00000000000000001",
    "0.000000000000000001",
    "-1234.5678901234567",
    "999999999999999999",
    "-999999999999999999",
    "1000000000000000000",
    "18446744073709551616",
    "-9223372036854775808",
    "5}",
    "{5",
    "5\r",
    "5\n",
    "999999999999999999,-999999999999999999,999999999999999999",
    "-999999999999999999,999999999999999999,-999999999999999999",
    "\xff\xfe",
};

const size_t odd_value_count = COUNT_OF(odd_values);

/* Of up to `most_bits` bits, and as likely to be short as long. */
static uint64_t any_size(struct rng *rng, unsigned most_bits)
{
    const uint64_t bits = 1 + rng_below(rng, most_bits);

    return rng_next(rng) >> (64 - bits);
}

static void print_odd_value(struct buffer *text, struct rng *rng)
{
    const double number = (double)any_size(rng, 63) / 1e6 - 100;

    if (rng_below(rng, 3) > 0)
        buffer_printf(text, "%s", odd_values[rng_below(rng, COUNT_OF(odd_values))]);
    else if (rng_below(rng, 50) > 0)
        buffer_printf(text, "%.*f", (int)rng_below(rng, 19), number);
    else
        buffer_push(text, '\0');
}

static void print_odd_line(struct buffer *text, struct rng *rng)
{
    static const char *const starts[] = {"SLF", "UPD", "PLR {Id A}", "BEG", "END", "MOVE", "7", ""};
    static const char *const names[] = {"Location", "Loc", "Velocity", "FloorLocation", "Time"};
    static const char *const ends[] = {"\r\n", "\r\n", "\r\n", "\n", "\r", " 1\n", ""};

    buffer_printf(text, "%s", starts[rng_below(rng, COUNT_OF(starts))]);
    for (uint64_t i = rng_below(rng, 5); i > 0; i--) {
        buffer_printf(text, " {%s ", names[rng_below(rng, COUNT_OF(names))]);
        print_odd_value(text, rng);
        buffer_push(text, '}');
    }
    buffer_printf(text, "%s", ends[rng_below(rng, COUNT_OF(ends))]);
}

void add_oddities(struct block *block, struct rng *rng, uint64_t records)
{
    struct buffer unread[SIDE_COUNT] = {0};
    int64_t time_us = block->entries.count > 0 ? ARRAY_LAST(&block->entries).time_us : 0;

    for (; records > 0; records--) {
        struct record record = {.side = (enum side)rng_below(rng, SIDE_COUNT)};
        struct buffer *const text = &unread[record.side];

        time_us += (int64_t)any_size(rng, 40);
        record.time_us = time_us;
        record.tie = rng_below(rng, 8) == 0 ? (uint32_t)any_size(rng, 32) : 0;
        record.kind = rng_below(rng, 8) == 0 ? (enum record_kind)rng_below(rng, 4) : RECORD_DATA;
        record.lost = any_size(rng, 64);
        while (text->size == 0 || rng_below(rng, 2) == 0)
            print_odd_line(text, rng);
        record.bytes = span_head(buffer_span(text), 1 + rng_below(rng, 2 * text->size));
        block_append(block, &record);
        if (record.kind == RECORD_DATA)
            buffer_drop_front(text, record.bytes.size);
    }
    buffer_free(&unread[SIDE_SERVER]);
    buffer_free(&unread[SIDE_CLIENT]);
}

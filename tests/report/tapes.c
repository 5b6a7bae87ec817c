#include "tests/report/tapes.h"

#include "lib/tape/write/writer.h"
#include "lib/util/clock.h"
#include "tests/support/process.h"

void simulate_match(const char *tape, const char *bots, const char *seconds)
{
    expect_status(RUN(build_path("arena"), "--transcript", "arena.tsv", "--bots", bots, "--seconds",
                      seconds, "--explosive-ammo"),
                  0);
    GBTAPE_OK("import", tape, "arena.tsv");
}

void write_tape_with_gap(const char *tape)
{
    const struct record records[] = {
        {.time_us = SECOND,
         .bytes = SPAN("HELLO_BOT\r\nNFO {Level DM-Gap}\r\nINITED {BotId A}\r\nSPW\r\n"
                       "BEG {Time 1}\r\nSLF {BotId A} {Location 0,0,0}\r\nEND\r\n")},
        {.time_us = 2 * SECOND, .kind = RECORD_GAP, .lost = 77},
        {.time_us = 3 * SECOND,
         .bytes = SPAN("\r\nBEG {Time 3}\r\nSLF {BotId A} {Location 0,0,0}\r\nEND\r\n")},
    };
    struct error error;
    struct writer *const writer = writer_open(tape, (struct writer_options){0}, &error);

    assert_ok(writer, error);
    struct track *const track = writer_begin(writer, &(struct connection){0});
    for (size_t i = 0; i < COUNT_OF(records); i++)
        writer_append(writer, track, &records[i]);
    assert_ok(writer_close(writer, &error), error);
}

/* The command beside an event, run as a user would run it. */
#include "tests/analyze/script.h"
#include "tests/report/browser.h"
#include "tests/support/arena.h"

/* The bot turns by a random amount in each batch, and kills itself in its 44th. */
#define BOT PYTHON, "bot.py"

static const char last_turn_sql[] =
    "SELECT 'turn ' || attribute(text, 'Amount') AS '' FROM lines WHERE type = 'ROTATE'"
    " AND tape_time < (SELECT max(tape_time) FROM kills) ORDER BY tape_time DESC LIMIT 1";

static void write_bot(void)
{
    write_file("bot.py", span_of(format("import random, sys\nsys.dont_write_bytecode = True\n"
                                        "sys.path.append('%s')\nfrom habits import Player\n"
                                        "player = Player()\nfor number in player.batches():\n"
                                        "    amount = random.randrange(60000)\n"
                                        "    print('turn', amount, flush=True)\n"
                                        "    player.send(b'ROTATE {Amount %%d}\\r\\n' %% amount)\n"
                                        "    if number == 44: player.send(b'RESPAWN\\r\\n')\n",
                                        source_path("tests/bots"))));
}

static const char *command_of_last_event(struct browser *browser, const char *tape)
{
    GBTAPE_OK("report", tape, "-o", format("%s.html", tape));
    browser_open(browser, format("%s.html", tape));
    browser_click(browser, ".event:last-child");
    return browser_ask(browser, "texts('#command')");
}

static void it_covers_ten_seconds_of_a_fast_game(struct browser *browser)
{
    struct buffer script = {0};

    buffer_printf(&script, "0 1 + A\n0.305 1 S DIE\n");
    for (int second = 0; second <= 60; second++)
        buffer_printf(&script, "%.2f 1 S BEG {Time %d}\n", second / 100.0, second);
    play(keep(&script).data);
    ck_assert_str_eq(command_of_last_event(browser, TAPE),
                     "gbtape replay match.tape --connection 1 --from 0.2 --to 0.325");
}

static void the_bot_does_again_what_it_did(struct browser *browser)
{
    write_bot();
    expect_status(RECORD("--", BOT), 0);

    const char *const command = command_of_last_event(browser, "t.db");
    const char *const turns = GBTAPE_OK("sql", "t.db", "--format=csv", last_turn_sql);

    assert_contains(command, " -- BOT");

    const struct outcome replayed =
        expect_status(RUN("sh", "-c",
                          format("%s%.*s %s %s 2>&1", build_path(""),
                                 (int)(strlen(command) - strlen("BOT")), command, BOT)),
                      0);

    assert_contains(turns, "turn ");
    assert_contains(replayed.out, strstr(turns, "turn "));
}

TEST(the_replay_command_goes_to_its_event)
{
    struct browser *const browser = browser_start();

    it_covers_ten_seconds_of_a_fast_game(browser);
    the_bot_does_again_what_it_did(browser);
    browser_stop(browser);
}

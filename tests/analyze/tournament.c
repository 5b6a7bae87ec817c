/* A cup on the arena. Its bots score only by suicide, so every result is known beforehand. */
#include <signal.h>
#include <unistd.h>

#include "tests/analyze/script.h"
#include "tests/support/peer.h"

#define CUP "1.db", "2.db", "3.db", "4.db", "5.db", "copy.db"
#define STANDINGS "SELECT name, wins, draws, losses, crashes, note FROM standings ORDER BY name"

struct game {
    struct process arena;
    struct process recorder;
    int bots[2];
};

static void await_line(int bot, const char *start)
{
    struct buffer line = {0};

    for (char byte = 0; byte != '\n' || !span_starts_with(buffer_span(&line), span_of(start));) {
        line.size = byte == '\n' ? 0 : line.size;
        ck_assert_int_eq(read(bot, &byte, 1), 1);
        buffer_push(&line, byte);
    }
    buffer_free(&line);
}

static struct game begin(const char *tape, const char *first, const char *second)
{
    struct game game = {.arena = START(build_path("arena"), "--listen", "0", "--speed", "10")};

    game.recorder =
        START_GBTAPE("capture", tape, format("--route=0=%u", process_await_port(&game.arena)));
    const uint16_t port = process_await_port(&game.recorder);
    for (int i = 0; i < 2; i++) {
        game.bots[i] = peer_connect(port);
        peer_send(game.bots[i], span_of(format("READY\r\nINIT {Name %s}\r\n", i ? second : first)));
        await_line(game.bots[i], "END");
    }
    return game;
}

static void lose_point(int bot)
{
    peer_send(bot, SPAN("RESPAWN\r\n"));
    await_line(bot, "DIE");
    await_line(bot, "END");
}

static void let_batches_pass(int bot, int count)
{
    peer_send(bot, SPAN("PING\r\n"));
    await_line(bot, "PONG");
    while (count-- > 0)
        await_line(bot, "END");
}

static void end(struct game *game, int signal_number)
{
    kill(game->arena.pid, signal_number);
    for (int i = 0; i < 2; i++) {
        char bytes[4096];

        while (game->bots[i] >= 0 && read(game->bots[i], bytes, sizeof bytes) > 0)
            continue;
        close(game->bots[i]);
    }
    process_wait(&game->arena);
    expect_status(process_stop(&game->recorder, SIGINT), 0);
}

static void play_cup(void)
{
    struct game game = begin("1.db", "Ada", "Crash");
    lose_point(game.bots[0]);
    close(game.bots[1]);
    game.bots[1] = -1;
    await_line(game.bots[0], "LEFT");
    let_batches_pass(game.bots[0], 10);
    end(&game, SIGINT);

    game = begin("2.db", "Ada", "Cheat");
    peer_send(game.bots[1], SPAN("CONF {Invulnerable True}\r\n"));
    lose_point(game.bots[0]);
    end(&game, SIGINT);

    game = begin("3.db", "Twin", "Twin");
    lose_point(game.bots[0]);
    end(&game, SIGINT);

    game = begin("4.db", "Slow", "Ada");
    lose_point(game.bots[1]);
    let_batches_pass(game.bots[0], 8);
    lose_point(game.bots[0]);
    end(&game, SIGINT);

    game = begin("5.db", "Ada", "Slow");
    lose_point(game.bots[0]);
    end(&game, SIGKILL);
    expect_status(RUN("cp", "1.db", "copy.db"), 0);
}

TEST(a_cup_with_a_crasher_a_cheat_a_slow_bot_and_namesakes)
{
    play_cup();
    ck_assert_str_eq(
        GBTAPE_OK("sql", CUP, "SELECT result, scores FROM match_results", "--format=csv"),
        "result,scores\nAda won,\"Ada -1, Crash 0 (crashed)\"\n"
        "Cheat won,\"Cheat 0, Ada -1\"\nTwin #2 won,\"Twin #2 0, Twin #1 -1\"\n"
        "draw of Slow and Ada,\"Slow -1, Ada -1\"\n"
        "broken off,\"Slow 0 (dropped), Ada -1 (dropped)\"\ncopy of match 1,\n");
    ck_assert_str_eq(GBTAPE_OK("sql", CUP, STANDINGS, "--format=csv"),
                     "name,wins,draws,losses,crashes,note\nAda,1,1,1,0,\n"
                     "Cheat,1,0,0,0,sent a cheat\nCrash,0,0,1,1,\nSlow,0,1,0,0,\n"
                     "Twin #1,0,0,1,0,two entrants have this name: see --roster\n"
                     "Twin #2,1,0,0,0,two entrants have this name: see --roster\n");
    write_file("roster.csv", SPAN("Name,Tape,Connection,Entrant,Action,Why\n"
                                  "Cheat,,,,disqualify,\"cheated, twice\"\n,3.db,1,Castor,,\n"
                                  "Twin #2,,,Pollux,,\n,4.db,,,void,\n,5.db,,,count,\n"));
    ck_assert_str_eq(GBTAPE_OK("sql", CUP, STANDINGS, "--format=csv", "--roster=roster.csv"),
                     "name,wins,draws,losses,crashes,note\nAda,2,0,1,0,\nCastor,0,0,1,0,\n"
                     "Cheat,0,0,1,0,\"disqualified; sent a cheat\"\nCrash,0,0,1,1,\n"
                     "Pollux,1,0,0,0,\nSlow,1,0,0,0,\n");
    const char *const text = GBTAPE_OK("stats", CUP);
    ck_assert(span_starts_with(span_of(text), SPAN("Standings\n")));
    assert_contains(text, "1-0-0");
}

#define DUEL                                                                                       \
    "0 1 + Jörg\n0 2 + B\n0 1 @ Jörg 0,0,0\n0 2 @ B 0,0,0\n1 2 S DIE\n2 1 S FIN\n2 2 S FIN\n"

TEST(a_roster_is_read_as_any_spreadsheet_saves_it)
{
    const struct span files[] = {
        SPAN("name,entrant\nJörg,\"Team, One\"\n"),
        SPAN("\xef\xbb\xbfName;Entrant;;\r\n;;;\r\n jörg ;Team, One;;\r\n"),
        SPAN("sep=;\r\nentrant;name\rTeam, One;J\xf6rg"),
        SPAN("\xff\xfen\0a\0m\0e\0\t\0e\0n\0t\0r\0a\0n\0t\0\n\0J\0\xf6\0r\0g\0\t\0"
             "T\0e\0a\0m\0,\0 \0O\0n\0e\0"),
    };

    play(DUEL);
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        write_file("r.csv", files[i]);
        assert_contains(GBTAPE_OK("stats", TAPE, "--roster", "r.csv"), "Result: Team, One won");
    }
}

TEST(a_roster_that_makes_no_sense_says_where)
{
    static const char *const files[][2] = {
        {"name,action\n\nB,ban\n", "row 3: the action is disqualify, void or count, not 'ban'"},
        {"bot,team\nB,C\n", "row 1: the headings need"},
        {"match,action\nlast,void\n", "row 2: the match is a number"},
        {"name,action\n,void\n", "row 2: it needs a name"},
        {"name,entrant\n\"B,C\n", "row 2 has a quotation mark"},
    };

    play(DUEL);
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        write_file("r.csv", span_of(files[i][0]));
        assert_contains(expect_status(GBTAPE("stats", TAPE, "--roster", "r.csv"), 2).err,
                        files[i][1]);
    }
    write_file("r.csv", SPAN("name,entrant\nNobody,C\n"));
    assert_contains(GBTAPE("stats", TAPE, "--roster", "r.csv").err,
                    "row 2 of r.csv fits no player");
}

TEST(stats_and_the_report_follow_a_live_match)
{
    struct game game = begin("live.db", "Ada", "Bo");
    struct process stats = START_GBTAPE("stats", "live.db", "--follow");
    struct process report = START_GBTAPE("report", "live.db", "--follow", "-o", "live.html");

    process_await_out(&stats, "Match 1: DM-Arena");
    lose_point(game.bots[0]);
    process_await_out(&stats, "  Ada died");
    end(&game, SIGINT);
    const char *const text = expect_status(process_wait(&stats), 0).out;
    ck_assert_uint_eq(count_occurrences(text, "Ada died"), 1);
    assert_contains(text, "Match 1: DM-Arena, Bo won");
    assert_contains(expect_status(process_wait(&report), 0).err, "wrote live.html");
}

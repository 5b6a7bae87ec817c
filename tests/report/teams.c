/* Flags and domination points, in the list, on the timeline, on the map and in the chart. */
#include "tests/analyze/script.h"
#include "tests/report/browser.h"
#include "tests/support/process.h"

#define STORY "all('.event').map(row => row.children[0].textContent + ' ' + row.title).join('|')"

static void open_game(struct browser *browser, const char *tape, const char *script)
{
    play_to(tape, format("0 1 + Ada\n0 2 + Bob\n%s%s%s30 1 S FIN\n30 2 S FIN\n", script,
                         stand(0, 30, 1, "Ada", "0,0,0 {Team 0}"),
                         stand(0, 30, 2, "Bob", "2000,500,0 {Team 1}")));
    GBTAPE_OK("report", tape, "-o", "game.html");
    browser_open_at(browser, "game.html", "#1");
}

#define BLUE_FLAG(time, state) time " 1 S FLG {Id F} {Team 1} {State " state "\n"

/* The capture that ends the game is never told. */
static void a_flag_game_has_its_events_and_ends_on_its_final_score(struct browser *browser)
{
    open_game(browser, "flags.db",
              "0 1 S NFO {Level DM-Test} {Gametype BotCTFGame} {GoalTeamScore 2}"
              " {RedBaseLocation 0,900,0} {BlueBaseLocation 2000,0,0}\n"
              "1 1 S TES {Team 0} {Score 0}\n1 1 S TES {Team 1} {Score 0}\n"
              "16 1 S TES {Team 0} {Score 1}\n" BLUE_FLAG("1", "Home}")
                  BLUE_FLAG("2", "Held} {Holder Ada}")
                      BLUE_FLAG("5", "Dropped} {Location 1950,500,0}") BLUE_FLAG("8", "Home}")
                          BLUE_FLAG("10", "Held} {Holder Ada}") BLUE_FLAG("15", "Home}")
                              BLUE_FLAG("25", "Held} {Holder Ada}"));
    assert_page(browser, STORY,
                "0:02 Ada took the blue flag|0:05 Ada dropped the blue flag|"
                "0:08 Bob returned the blue flag|0:10 Ada took the blue flag|"
                "0:15 Ada captured the blue flag|0:25 Ada took the blue flag|"
                "0:30 Ada captured the blue flag (inferred)");
    assert_count(browser, ".slider .stroke", "7");
    assert_count(browser, ".slider .stroke.goal", "2");
    assert_count(browser, ".mark.objective", "5");
    assert_texts(browser, ".mark.goal.inferred title",
                 "0:30 Ada captured the blue flag (inferred)");
    assert_texts(browser, "#team-scores .series text", "2 Red|0 Blue");
    assert_texts(browser, ".tile:nth-child(4) dd", "0");

    browser_click(browser, ".event:nth-child(4)");
    assert_contains(browser_ask(browser, "texts('#excerpt .note')"), "at 2000, 0, 0");
    assert_count(browser, ".pennant", "1");
    browser_press(browser, "n");
    assert_contains(browser_ask(browser, "texts('#excerpt .note')"), "at 0, 900, 0");
    assert_count(browser, ".pennant", "0");
}

#define POINT(time, letter, team) time " 1 S DOM {Id M.xDomPoint" letter "0} {Controller " team "}"
#define POINT_A(time, team) POINT(time, "A", team) " {Location 0,50,0}\n"
#define POINT_B(time, team) POINT(time, "B", team) " {Location 1000,900,0}\n"

static void domination_names_its_points_and_has_a_chart(struct browser *browser)
{
    open_game(browser, "points.db",
              POINT_A("1", "255") POINT_B("1", "255") POINT_A("2", "0") POINT_B("4", "0")
                  POINT_A("14", "255") POINT_B("14", "255"));
    assert_page(browser, STORY,
                "0:02 Ada took point A|0:04 Red took point B|"
                "0:14 Red scored by holding both points (inferred)|0:14 point A went neutral|"
                "0:14 point B went neutral");
    assert_texts(browser, ".labels .control", "point A|point B");
    assert_texts(browser, "#team-scores .series text", "1 Red|0 Blue");
}

TEST(team_games_show_their_objectives)
{
    struct browser *const browser = browser_start();

    a_flag_game_has_its_events_and_ends_on_its_final_score(browser);
    domination_names_its_points_and_has_a_chart(browser);
    browser_stop(browser);
}

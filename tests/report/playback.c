/* Starting a browser is slow, so this is one visit, in steps that have names. */
#include "tests/analyze/script.h"
#include "tests/report/browser.h"
#include "tests/report/tapes.h"

#define PICTURE "one('#stage canvas').toDataURL().length"
#define ACTORS_X "all('.actors rect').map(each => each.x.baseVal.value)"

/*
 * Ada walks east for 20 s along the map's one link, and dies there. Bob stands at the far end,
 * stuck for his first 8 s.
 */
static void write_duel(const char *tape)
{
    struct buffer script = {0};

    buffer_printf(&script,
                  "0 1 + Ada\n0 2 + Bob\n0 1 S NAV {Id M.West} {Location 0,0,0}\n"
                  "0 1 S INGP {Id M.East}\n0 1 S NAV {Id M.East} {Location 4000,0,0}\n"
                  "0 2 C MOVE {FirstLocation 0,0,0}\n8 2 C STOP\n%s"
                  "15.1 1 S DAM {Damage 30} {Instigator Bob}\n15.1 2 S HIT {Id Ada} {Damage 30}\n"
                  "20.1 1 S DIE {Killer Bob} {DamageType XWeapons.DamTypeRocket}\n"
                  "20.1 2 S KIL {Id Ada} {Killer Bob}\n20.2 1 S NAV {Id M.West}\n"
                  "20.2 1 S NAV {Id M.East}\n20.3 1 C RESPAWN\n",
                  stand(0, 40, 2, "Bob", "4000,0,0"));
    for (int batch = 0; batch <= 80; batch++)
        buffer_printf(&script, "%.2f 1 @ Ada %d,0,0\n", batch / 4.0, batch * 25);
    play_to(tape, keep(&script).data);
}

static void a_click_on_a_death_shows_its_lines_and_its_command(struct browser *browser)
{
    browser_click(browser, ".mark.death");
    assert_texts(browser, "#excerpt h3", "0:20 Bob killed Ada (Rocket Launcher)");
    assert_texts(browser, "#command",
                 "gbtape replay 'Ada'\\''s duel.tape' --connection 1 --from 10.1 --to 22.1");
    assert_texts(browser, ".line.moment .text",
                 "DIE {Killer Bob} {DamageType XWeapons.DamTypeRocket}");
    assert_texts(browser, ".line.notable .offset", "−5.000|0.000");
    assert_texts(browser, ".line.sent .text", "RESPAWN");
    /* 60 lines lie between the DAM and the DIE, and the last 31 are shown. So is one NAV of two. */
    assert_texts(browser, ".skip", "⋯ 29 lines|⋯ 1 line");
    assert_texts(browser, "#clock", "0:20 / 0:40");
    assert_texts(browser, ".labels .name", "Bob|Ada");
}

static void the_replay_of_a_stuck_spot_covers_all_of_it(struct browser *browser)
{
    browser_click(browser, ".mark.stuck");
    assert_texts(browser, "#excerpt h3", "0:00 Bob was stuck for 8.0 s");
    assert_page(browser, "texts('#command').split('tape\\' ')[1]",
                "--connection 2 --from 0 --to 10");
    assert_page(browser, "texts('#excerpt .note').includes('from West to East')", "true");
    browser_click(browser, "#close");
    assert_count(browser, "#command", "0");
}

static void the_timeline_puts_the_players_where_they_were(struct browser *browser)
{
    const char *const west = browser_ask(browser, "one('.mark.death').getCTM().e * 2 -"
                                                  " one('.mark.stuck').getCTM().e");

    assert_count(browser, ".actors .actor", "0");
    browser_click_at(browser, ".slider input", 0.26);
    assert_texts(browser, "#clock", "0:10 / 0:40");
    assert_texts(browser, ".labels .name", "Bob|Ada");
    /* She has come 1040 of the 4000 units. */
    assert_page(browser,
                format("(([bob, ada]) => ((ada + 9 - %s) / (bob + 9 - %s)).toFixed(2))(" ACTORS_X
                       ")",
                       west, west),
                "0.26");
    assert_count(browser, ".mark.death:not(.off)", "0");
    assert_texts(browser, "#pick b", "0|0");

    browser_click_at(browser, ".slider input", 0.56);
    assert_texts(browser, ".labels .name", "Bob");
    assert_count(browser, ".mark.death:not(.off)", "1");
    assert_texts(browser, "#pick b", "1|0");
}

static void it_plays_to_the_end_and_stops(struct browser *browser)
{
    browser_click_at(browser, ".slider input", 0.98);
    assert_texts(browser, "#clock", "0:39 / 0:40");
    browser_click(browser, "#play");
    browser_await(browser, "texts('#clock') === '0:40 / 0:40'");
    assert_texts(browser, "#play", "Play");
    browser_click(browser, "#whole");
    assert_count(browser, ".actors .actor", "0");
}

static void the_keyboard_does_as_much(struct browser *browser)
{
    browser_press(browser, "n");
    browser_press(browser, "n");
    assert_texts(browser, ".event[aria-current] time", "0:20");
    browser_press(browser, "p");
    assert_texts(browser, ".event[aria-current] i", "stuck");
    browser_click(browser, "#close");
    browser_press(browser, "ArrowRight");
    assert_texts(browser, "#clock", "0:01 / 0:40");
    browser_press(browser, " ");
    assert_texts(browser, "#play", "Pause");
    browser_press(browser, "+");
    assert_count(browser, "#stage.zoomed", "1");
    browser_press(browser, "Escape");
    assert_texts(browser, "#play, #whole[aria-pressed=true]", "Play|Whole match");
}

static void the_menus_change_the_charts(struct browser *browser)
{
    assert_texts(browser, ".matrix tbody td", "·|1|·|·");
    browser_ask(browser, "one('#matrix select').focus()");
    browser_press(browser, "d");
    assert_texts(browser, ".matrix tbody td", "·|≥30|·|·");
    assert_texts(browser, "#weapons tbody tr:first-child td", "1|≥0|1|0");
    browser_ask(browser, "one('#weapons select').focus()");
    browser_press(browser, "a");
    assert_texts(browser, "#weapons tbody tr:first-child td:nth-child(2)", "0");
}

static void the_figures_are_those_of_the_statistics(struct browser *browser)
{
    assert_page(browser,
                "all('#scoreboard tbody tr').map(row => [1, 2, 3, 6].map(i =>"
                " row.cells[i].textContent.replace(',', '').replace('−', '-'))).join('; ')",
                ask("SELECT score, kills, deaths, iif(unreported_blows > 0, '≥', '') || "
                    "damage_dealt FROM player_stats"
                    " ORDER BY score DESC, deaths, player_id"));
    assert_page(browser,
                "all('.matrix tbody td').reduce((sum, td) => sum + (+td.innerText || 0), 0)",
                ask("SELECT count(*) FROM kills"));
    assert_count(browser, ".mark.death", ask("SELECT count(x) FROM kills"));
    assert_count(browser, "#scores .series", "4");
    assert_texts(
        browser, "#weapons tbody tr:first-child td:nth-child(2)",
        ask("SELECT sum(kills) FROM weapon_stats GROUP BY weapon ORDER BY 1 DESC LIMIT 1"));
    assert_count(browser, "#explosions tbody tr", ask("SELECT count(*) FROM inferred_explosions"));
    assert_texts(browser, "#explosions h2", "Ammo explosions (inferred)");
}

static void a_heading_sorts_its_table(struct browser *browser)
{
    browser_click(browser, "#scoreboard th:first-child button");
    assert_texts(browser, "#scoreboard bdi", "Sample1|Sample2|Sample3|Sample4");
    browser_click(browser, "#scoreboard th:first-child button");
    assert_texts(browser, "#scoreboard bdi", "Sample4|Sample3|Sample2|Sample1");
}

static void assert_click_redraws(struct browser *browser, const char *selector)
{
    const char *const before = browser_ask(browser, PICTURE);

    browser_click(browser, selector);
    ck_assert_msg(strcmp(browser_ask(browser, PICTURE), before) != 0, "%s did nothing", selector);
}

static void players_and_layers_can_be_picked(struct browser *browser)
{
    assert_click_redraws(browser, "#pick button:nth-child(2)");
    assert_count(browser, ".mark.death:not(.off)",
                 ask("SELECT deaths FROM player_stats ORDER BY score DESC, deaths LIMIT 1"));
    assert_click_redraws(browser, "[name=heat]");
    assert_click_redraws(browser, "[name=graph]");
    assert_click_redraws(browser, "[name=trails]");
    browser_click(browser, "[name=deaths]");
    assert_count(browser, ".mark.death:not(.off)", "0");
}

static void the_theme_follows_the_system_and_the_button(struct browser *browser)
{
    const char *const background = "getComputedStyle(document.body).backgroundColor";
    const char *const light = browser_ask(browser, background);

    browser_prefer(browser, "dark");
    browser_await(browser, format("%s !== '%s'", background, light));
    assert_click_redraws(browser, "#theme");
    assert_page(browser, background, light);
}

TEST(the_report_answers_to_the_mouse_and_the_keyboard)
{
    struct browser *const browser = browser_start();

    write_duel("Ada's duel.tape");
    GBTAPE_OK("report", "Ada's duel.tape", "-o", "duel.html");
    browser_open(browser, "duel.html");
    a_click_on_a_death_shows_its_lines_and_its_command(browser);
    the_replay_of_a_stuck_spot_covers_all_of_it(browser);
    the_timeline_puts_the_players_where_they_were(browser);
    it_plays_to_the_end_and_stops(browser);
    the_keyboard_does_as_much(browser);
    the_menus_change_the_charts(browser);

    simulate_match(TAPE, "4", "120");
    GBTAPE_OK("report", TAPE, "-o", "arena.html");
    browser_open(browser, "arena.html");
    the_figures_are_those_of_the_statistics(browser);
    a_heading_sorts_its_table(browser);
    players_and_layers_can_be_picked(browser);
    the_theme_follows_the_system_and_the_button(browser);
    browser_stop(browser);
}

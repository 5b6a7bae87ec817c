/* One visit to the browser, with tapes that are hostile, partial, flawed, empty or huge. */
#include "tests/analyze/script.h"
#include "tests/analyze/tape_maker.h"
#include "tests/report/browser.h"
#include "tests/report/tapes.h"

#define MARKUP "</script><img src=x onerror=alert(1)>@modules@&amp;\"'"
#define LATIN_1_AND_CONTROLS "Ren\\xe9\\x1b[2J\xe2\x80\xae"
#define FITS_THE_WINDOW "document.documentElement.scrollWidth <= innerWidth"

static void open_report(struct browser *browser, const char *tape, const char *script)
{
    const char *const path = format("%s.html", tape);

    play_to(tape, script);
    GBTAPE_OK("report", tape, "-o", path);
    browser_open(browser, path);
}

static void names_and_chat_stay_text(struct browser *browser)
{
    open_report(browser, "<b>.tape",
                "0 1 S HELLO_BOT\n0 1 S NFO {Level " MARKUP "}\n0 1 C INIT {Name " MARKUP "}\n"
                "0 1 S INITED {BotId A}\n0 1 S SPW\n0 1 @ A 0,0,0\n1 1 @ A 90,0,0\n"
                "0 1 S PLR {Id B} {Name " LATIN_1_AND_CONTROLS "} {Location 500,500,0}\n"
                "1 1 S VMS {Text " MARKUP "\\x00\\xff}\n1 1 S <i>\n"
                "1.1 1 S DIE {Killer B} {DamageType Mod.<u>}\n");
    browser_click(browser, ".mark.death");
    assert_texts(browser, "#scoreboard tbody bdi", "René\\x1b[2J\\xe2\\x80\\xae|" MARKUP);
    assert_texts(browser, "h1", MARKUP);
    assert_page(browser,
                "all('.line .text').find(each => each.innerText.startsWith('VMS')).innerText",
                "VMS {Text " MARKUP "\\x00\\xff}");
    assert_count(browser, "img, u, main script", "0");
    assert_lacks(read_file("<b>.tape.html").data, "onerror");

    browser_resize(browser, 360, 700);
    assert_page(browser, FITS_THE_WINDOW, "true");
    browser_resize(browser, 1280, 900);
}

static void what_the_tape_cannot_tell_is_a_question_mark(struct browser *browser)
{
    open_report(browser, "native.tape",
                "0 1 + A\n0 1 @ A 0,0,0\n1 1 @ A 90,0,0\n1 1 S NOVEL\n"
                "1.1 1 S KIL {Id M} {Killer N}\n1.2 1 S KIL {Id M} {Killer N}\n");
    assert_texts(browser, "#scoreboard tbody tr:first-child td", "1N|2|2|0|0|100|?|?|?|?|?");
    assert_texts(browser, "#scoreboard tbody tr:nth-child(2) td", "2A|0|0|0|0|?|0|0|0|90|0");
    assert_texts(browser, "#remarks", "Lines not understood: 1 unknown NOVEL.");
    assert_count(browser, ".mark.death", "0");
    browser_click(browser, ".event");
    assert_page(browser, "texts('#excerpt .note').includes('place unknown')", "true");
}

static void a_simulated_match_is_marked(struct browser *browser)
{
    const char *const script = format("0 1 + A\n%s", stand(0, 2, 1, "A", "0,0,0"));

    play_to("real.tape", script);
    make_tape("world.tape", transcript_of(script),
              (struct tape_recipe){
                  .run = &(struct run){.ending = ENDING_EXIT},
                  .events = &(struct run_event){.kind = RUN_SETTING, .text = "simulated 1"},
                  .event_count = 1});
    GBTAPE_OK("report", "real.tape", "world.tape", "-o", "mixed.html");
    browser_open_at(browser, "mixed.html", "#2");
    assert_contains(browser_ask(browser, "texts('#simulated')"),
                    "One of these matches is simulated");
    assert_contains(browser_ask(browser, "texts('#summary .note')"), "simulated");
    assert_page(browser, "all('#matches option').map(o => o.text.includes('simulated')).join()",
                "false,false,true");
}

static void each_match_of_each_tape_can_be_chosen_and_flaws_are_named(struct browser *browser)
{
    write_tape_with_gap("gap.tape");
    expect_status(GBTAPE("report", "-o", "both.html", "gap.tape", "native.tape"), 1);
    browser_open(browser, "both.html");
    assert_texts(browser, "#flaws li",
                 "gap.tape: connection 1: a gap at 0:02.0: 77 bytes from the server are missing");
    assert_texts(browser, "#standings bdi", "A|M|N");
    browser_click(browser, "#results a");
    browser_await(browser, "texts('h1') === 'DM-Gap'");
    browser_ask(browser, "one('#matches').focus()");
    browser_press(browser, "m");
    browser_await(browser, "texts('h1') === 'DM-Test'");
    browser_click(browser, ".event");
    assert_texts(browser, "#command", "gbtape replay native.tape --connection 1 --from 0 --to 3.1");
    assert_texts(browser, ".line.moment .text", "KIL {Id M} {Killer N}");
}

#define WON_BY(winner, loser)                                                                      \
    "0 1 + " winner "\n0 2 + " loser "\n0 1 @ " winner " 0,0,0\n0 2 @ " loser " 9,0,0\n"           \
    "1 2 S DIE\n1 1 S KIL {Id M.GBxBot1} {Killer " winner "}\n2 1 S FIN\n2 2 S FIN\n"

static void
a_tournament_leads_with_its_standings_and_a_cell_leads_to_its_match(struct browser *browser)
{
    play_to("1.tape", WON_BY("Ada", "Bo"));
    play_to("2.tape", WON_BY("Ada", "Cy"));
    GBTAPE_OK("report", "1.tape", "2.tape", "-o", "cup.html");
    browser_open(browser, "cup.html");
    assert_page(browser, "all('main > section').map(each => each.id)", "standings,cross,results");
    assert_texts(browser, "#results tbody td:nth-child(3)", "Ada won|Ada won");
    browser_click(browser, "[title='Cy against Ada']");
    browser_await(browser, "texts('#results a') === 'Match 2'");
    browser_click(browser, "#results a");
    browser_await(browser, "texts('#scoreboard bdi').includes('Cy')");
    assert_texts(browser, "#scoreboard tbody tr:first-child td:nth-child(7)", "≥0");
}

static void a_flag_game_is_won_by_captures_and_a_disagreement_is_shown(struct browser *browser)
{
    open_report(
        browser, "flags.tape",
        "0 1 + A\n0 2 + B\n0 1 @ A 0,0,0 {Team 0}\n0 2 @ B 900,0,0 {Team 1}\n"
        "1 2 S FLG {Id F} {Team 0} {State Home}\n"
        "2 2 S FLG {Id F} {Team 0} {State Held} {Holder B}\n"
        "3 2 S FLG {Id F} {Team 0} {State Home}\n"
        "4 1 @ A 0,0,0 {Team 0}\n4 1 S PLS {Id A} {Score 0} {Deaths 5}\n5 1 S FIN\n5 2 S FIN\n");
    assert_texts(browser, ".tile:first-child dd", "Blue team");
    assert_texts(browser, "#objectives td", "2B|Blue|flag|1|0|1|0");
    assert_texts(browser, "#teams .badge.square", "2");
    assert_texts(browser, "#disagreements td", "1A|0|?|5|0");
}

static void little_or_nonsense_still_makes_a_page(struct browser *browser)
{
    open_report(browser, "nothing.tape", "0 1 S no game at all\n");
    assert_texts(browser, "main", "No match was found on the tape.");
    open_report(
        browser, "far.tape",
        "0 1 + A\n0 1 @ A 1e30,-1e30,0\n1 1 @ A 1e308,-1e308,0\n2 1 @ A NaN,0,0\n"
        "2 1 S PLS {Id A} {Score 9000000000000000000}\n2.1 1 S DIE\n3 1 S BEG {Time 1e15}\n");
    assert_texts(browser, "#scoreboard tbody bdi", "A");
}

/* Ten hours, with a death every six seconds. */
static void a_long_match_is_thinned_but_counted_in_full(struct browser *browser)
{
    struct buffer script = {0};

    buffer_printf(&script, "0 1 + A\n");
    for (int time = 0; time < 36000; time += 6)
        buffer_printf(&script, "%d 1 S SPW\n%d 1 @ A 0,%d,0\n%d 1 @ A 9,%d,0\n%d.9 1 S DIE\n", time,
                      time, time / 9, time + 5, time / 9, time + 5);
    open_report(browser, "long.tape", keep(&script).data);
    assert_texts(browser, "#scoreboard tbody td:nth-child(4)", "6,000");
    assert_texts(browser, "#remarks",
                 "To stay small, this report has a place every 0.3 s, protocol lines for only some "
                 "events. Its figures count everything.");
    browser_click(browser, ".event:nth-child(2)");
    assert_count(browser, "#command", "1");
    assert_count(browser, ".line", "0");
    browser_click_at(browser, ".slider input", 0.999);
    assert_texts(browser, ".feed h3",
                 "5,001 to 6,000 of 6,000 events: time, death, killer, weapon, victim");
}

TEST(odd_tapes_give_true_reports)
{
    struct browser *const browser = browser_start();

    names_and_chat_stay_text(browser);
    what_the_tape_cannot_tell_is_a_question_mark(browser);
    each_match_of_each_tape_can_be_chosen_and_flaws_are_named(browser);
    a_simulated_match_is_marked(browser);
    a_tournament_leads_with_its_standings_and_a_cell_leads_to_its_match(browser);
    a_flag_game_is_won_by_captures_and_a_disagreement_is_shown(browser);
    little_or_nonsense_still_makes_a_page(browser);
    a_long_match_is_thinned_but_counted_in_full(browser);
    browser_stop(browser);
}

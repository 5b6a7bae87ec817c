/* The match as one bot saw it, the links from its advice, and the floor under it. */
#include "lib/util/clock.h"
#include "tests/analyze/script.h"
#include "tests/analyze/tape_maker.h"
#include "tests/report/browser.h"
#include "tests/support/process.h"

/* Where Ada is on the stage, as a share of its width. */
#define ADA_ACROSS                                                                                 \
    "(one('.actor:not(.faint) rect').x.baseVal.value + 9) / one('#stage').clientWidth"

/*
 * Ada runs east for 40 s, facing south. From 10 s to 20 s she sees Bob, and never Cy. She fires at
 * Bob from 12 s to 16 s, and hits him only at 15 s.
 */
static void write_chase(void)
{
    const struct run_event printed[] = {{.time_us = 3100 * MILLISECOND, .text = "going east"},
                                        {.time_us = 12100 * MILLISECOND, .text = "<b>got him"}};
    struct buffer script = {0};

    buffer_printf(&script,
                  "0 1 + Ada\n0 2 + Bob\n0 3 + Cy\n%s%s1 1 C MOVE {FirstLocation 16000,0,0}\n"
                  "5 1 S IPK {Type XWeapons.FlakCannonPickup}\n5.1 1 C PASSWORD {Password x}\n"
                  "11.9 1 C SHOOT {Target Bob}\n16 1 C STOPSHOOT\n30 1 C STOP\n"
                  "15.1 1 S HIT {Id Bob} {Damage 7} {DamageType XWeapons.DamTypeAssaultBullet}\n",
                  stand(0, 40, 2, "Bob", "6000,900,0"), stand(0, 40, 3, "Cy", "5000,-900,0"));
    for (int batch = 0; batch <= 160; batch++) {
        const double time = batch / 4.0;
        const int fired = batch < 48 ? 0 : (batch < 64 ? batch : 64) - 48;

        buffer_printf(&script,
                      "%.2f 1 S BEG {Time %.2f}\n%.2f 1 S SLF {BotId Ada} {Location %d,0,0}"
                      " {Rotation 0,16384,0} {Health %d} {Armor 50} {Weapon M.AssaultRifle}"
                      " {PrimaryAmmo %d} {Shooting %s}\n",
                      time, time + 100, time, batch * 100, 200 - batch, 90 - fired,
                      batch >= 48 && batch < 64 ? "True" : "False");
        if (batch >= 40 && batch < 80)
            buffer_printf(&script, "%.2f 1 S PLR {Id Bob} {Location 6000,900,0}\n", time);
        buffer_printf(&script, "%.2f 1 S END\n", time);
    }
    make_tape(TAPE, transcript_of(keep(&script).data),
              (struct tape_recipe){.run = &(struct run){.ending = ENDING_EXIT},
                                   .events = printed,
                                   .event_count = COUNT_OF(printed)});
}

static void what_it_has_sees_and_does_follows_the_clock(struct browser *browser)
{
    browser_open_at(browser, "chase.html", "#1&player=Ada&time=4");
    assert_texts(browser, "#eye dd",
                 "184 health50 armour? adrenaline|Assault Rifle, 90 rounds|Nobody|2Bob3Cy|"
                 "To 16,000, 0: 14,400 away|No");
    assert_texts(browser, ".sent span, .printed span", "MOVE {FirstLocation 16000,0,0}|going east");
    assert_page(browser, "one('.facing').getAttribute('transform').endsWith('rotate(90)')", "true");
    assert_count(browser, ".actors .order, .actors .goal", "2");
    assert_count(browser, ".actors .sight, .actors .fire", "0");

    browser_click(browser, "#stage");
    for (int i = 0; i < 7; i++)
        browser_press(browser, "ArrowRight");
    assert_texts(browser, ".holds dd, .sees bdi, .unseen bdi, .shoots dd",
                 "Assault Rifle, 90 rounds; its Flak Cannon is unused|Bob|Cy|"
                 "No, after 1.0 s with an enemy in view");
    assert_texts(browser, ".actor:not(.faint) text", "1|2");
    assert_texts(browser, ".actor.faint text", "3");
    assert_count(browser, ".actors .sight", "1");
    assert_lacks(browser_ask(browser, "texts('#eye')"), "PASSWORD");
}

static void misses_show_as_well_as_hits(struct browser *browser)
{
    browser_press(browser, "ArrowRight");
    browser_press(browser, "ArrowRight");
    assert_texts(browser, ".shoots dd", "At 2Bob; 0 hits from 5 shots in 5 s");
    assert_texts(browser, ".printed span", "going east|<b>got him");
    assert_count(browser, ".actors path.miss", "1");
    browser_press(browser, "ArrowRight");
    browser_press(browser, "ArrowRight");
    assert_count(browser, ".actors .miss", "0");
    assert_count(browser, ".actors .hit, .actors .burst", "2");
}

static void the_view_follows_it_until_the_map_is_moved(struct browser *browser)
{
    browser_click_at(browser, ".slider input", 0.65);
    assert_page(browser, "(" ADA_ACROSS ").toFixed(2)", "0.50");
    browser_press(browser, "a");
    browser_press(browser, "ArrowRight");
    assert_page(browser, ADA_ACROSS " > 0.6", "true");
    browser_click(browser, "#follow");
    assert_page(browser, "(" ADA_ACROSS ").toFixed(2)", "0.50");
}

static void open_advice(struct browser *browser, const char *weakness, const char *seconds)
{
    const char *const tape = format("%s%s.db", weakness, seconds);

    expect_status(RUN(build_path("arena"), "--transcript", "a.tsv", "--weakness", weakness,
                      "--seconds", seconds),
                  0);
    GBTAPE_OK("import", tape, "a.tsv");
    GBTAPE_OK("report", tape, "-o", "arena.html");
    browser_open_at(browser, "arena.html", "#1");
    browser_click(browser, "#coaching a[href$=Sample1]");
    browser_await(browser, "texts('h1') === 'Sample1'");
    browser_click(browser, "#advice a");
    browser_await(browser, "texts('#play') === 'Pause'");
}

static void a_coaching_link_plays_at_once_and_shows_the_weakness(struct browser *browser)
{
    open_advice(browser, "trigger", "300");
    assert_contains(browser_ask(browser, "texts('#moment')"), "Sample1: It is slow to fire");
    assert_page(browser,
                "['#moment', '#stage', '#eye'].map(id => one(id).getBoundingClientRect())"
                ".every(box => box.top >= 0 && box.bottom <= innerHeight)",
                "true");
    browser_await(browser, "/No, after .* with an enemy in view/.test(texts('.shoots.marked'))");
}

static void a_long_season_keeps_the_eye_for_its_advice_and_says_so(struct browser *browser)
{
    open_advice(browser, "aim", "3600");
    browser_await(browser, "/0 hits from \\d\\d shots/.test(texts('.shoots.marked'))");
    assert_contains(browser_ask(browser, "texts('#remarks')"), "the bot’s eye only around");
    browser_click(browser, "#play");
    browser_await(browser, "(one('.slider input').valueAsNumber += 5,"
                           " one('.slider input').dispatchEvent(new Event('input')),"
                           " texts('#eye .note').startsWith('To stay small'))");
}

/* Whether there is floor at that place. The bot dies at 0,0 and at 4000,0, which gives the scale.
 */
static const char *has_floor(struct browser *browser, int x, int y)
{
    return browser_ask(browser,
                       format("(([a, b], pen) => (pen.drawImage(one('#stage canvas'),"
                              " -a.e - (b.e - a.e) * %d / 4000, -a.f - (b.e - a.e) * %d / 4000),"
                              " pen.getImageData(0, 0, 1, 1).data[3] > 0))"
                              "(all('.mark.death').map(mark => mark.getCTM()),"
                              " new OffscreenCanvas(1, 1).getContext('2d'))",
                              x, y));
}

static void the_floor_is_the_worlds_or_a_navmeshs(struct browser *browser)
{
    play_to("floor.db",
            "0 1 + A\n0 1 S NAV {Id M.W} {Location 0,0,41}\n0 1 S INGP {Id M.E} {Flags 1}\n"
            "0 1 S NAV {Id M.E} {Location 4000,0,41}\n0 1 S INGP {Id M.W} {Flags 1}\n"
            "0 1 @ A 0,0,41\n0.1 1 S DIE\n1 1 S SPW\n1 1 @ A 4000,0,41\n1.1 1 S DIE\n");
    write_file("room.navmesh",
               SPAN("v -50 -20 0\nv 4050 -20 0\nv 4050 700 0\nv -50 700 0\np 0 1 2 3\n"));
    write_file("other.navmesh", SPAN("v 0 5000 0\nv 900 5000 0\nv 900 5900 0\np 0 1 2\n"));
    GBTAPE_OK("report", "floor.db", "-o", "graph.html");
    GBTAPE_OK("report", "floor.db", "-o", "mesh.html", "--navmesh", "room.navmesh");
    assert_contains(
        expect_status(GBTAPE("report", "floor.db", "-o", "x.html", "--navmesh", "other.navmesh"), 2)
            .err,
        "other.navmesh fits no map");

    browser_open(browser, "graph.html");
    ck_assert_str_eq(has_floor(browser, 2000, -140), "true");
    ck_assert_str_eq(has_floor(browser, 2000, 600), "false");
    browser_open(browser, "mesh.html");
    ck_assert_str_eq(has_floor(browser, 2000, -140), "false");
    ck_assert_str_eq(has_floor(browser, 2000, 600), "true");
}

TEST(the_report_shows_a_match_as_its_bot_saw_it)
{
    struct browser *const browser = browser_start();

    write_chase();
    GBTAPE_OK("report", TAPE, "-o", "chase.html");
    what_it_has_sees_and_does_follows_the_clock(browser);
    misses_show_as_well_as_hits(browser);
    the_view_follows_it_until_the_map_is_moved(browser);
    a_coaching_link_plays_at_once_and_shows_the_weakness(browser);
    a_long_season_keeps_the_eye_for_its_advice_and_says_so(browser);
    the_floor_is_the_worlds_or_a_navmeshs(browser);
    browser_stop(browser);
}

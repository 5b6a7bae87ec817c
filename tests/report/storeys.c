/* A team match on two storeys: the address, heights, marks, phones and paper, in one visit. */
#include "tests/analyze/script.h"
#include "tests/report/browser.h"

#define LONG_NAME "TheVeryLongNamedHunterOfTheNorth"
#define PLACE_OF(selector) "(box => [box.x, box.y].map(Math.round))(one('" selector "').getBBox())"

/*
 * Ada, who is red, paces below and is killed six times on one spot. She kills five times. Her blue
 * enemy is stuck above, on the link from Roof to Tower.
 */
static void write_match(void)
{
    struct buffer script = {0};

    buffer_printf(&script,
                  "0 1 + Ada\n0 2 + " LONG_NAME "\n"
                  "0 1 S NFO {Gametype BotTeamGame} {Level DM-Test}\n"
                  "0 1 S NAV {Id M.Cellar} {Location 0,0,96}\n0 1 S INGP {Id M.Yard}\n"
                  "0 1 S NAV {Id M.Yard} {Location 2000,0,96}\n"
                  "0 1 S NAV {Id M.Roof} {Location 0,0,647}\n0 1 S INGP {Id M.Tower}\n"
                  "0 1 S NAV {Id M.Tower} {Location 2000,1500,647}\n"
                  "30 2 C MOVE {FirstLocation 2000,1500,647}\n35 2 C STOP\n"
                  "1 1 S TES {Team 0} {Score 0}\n1 1 S TES {Team 1} {Score 0}\n"
                  "59 1 S TES {Team 0} {Score 5}\n59 1 S TES {Team 1} {Score 6}\n%s",
                  stand(0, 60, 2, LONG_NAME, "1000,750,647 {Team 1}"));
    for (int batch = 0; batch <= 240; batch++)
        buffer_printf(&script, "%.2f 1 @ Ada %d,0,96 {Team 0}\n", batch / 4.0,
                      1000 + abs(batch % 20 - 10) * 50);
    for (int i = 3; i <= 8; i++)
        buffer_printf(&script, "%d.1 1 S DIE {Killer " LONG_NAME "}\n%d.2 1 S SPW\n", 5 * i, 5 * i);
    for (int i = 45; i < 55; i += 2)
        buffer_printf(&script, "%d.1 2 S DIE {Killer Ada}\n%d.2 2 S SPW\n", i, i);
    play(keep(&script).data);
}

static void teams_have_their_colours_and_names_their_room(struct browser *browser)
{
    assert_texts(browser, "#team-key b", "Red|Blue");
    assert_page(browser,
                "all('#scoreboard .badge').map(each => getComputedStyle(each).backgroundColor)"
                ".reverse()",
                browser_ask(browser, "all('#team-key b')"
                                     ".map(each => getComputedStyle(each).backgroundColor)"));
    assert_page(browser,
                "all('#scoreboard bdi, .event bdi').some(e => e.scrollWidth > e.clientWidth)",
                "false");
    assert_page(browser, "texts('#scores .series text').includes('" LONG_NAME "')", "true");
    assert_texts(browser, "#scoreboard tr:last-child td:nth-child(8)", "45");
}

static void marks_that_cover_each_other_are_taken_in_turn(struct browser *browser)
{
    const char *const times[] = {"0:40", "0:15", "0:20"};

    for (size_t i = 0; i < COUNT_OF(times); i++) {
        browser_click(browser, ".mark.death:nth-child(6 of .death)");
        assert_texts(browser, "#clock", format("%s / 1:00", times[i]));
    }
}

static void the_address_holds_the_moment_and_the_theme_stays(struct browser *browser)
{
    browser_click(browser, "#pick button:last-child");
    browser_click(browser, "#theme");
    browser_await(browser, "location.hash === '#1&player=Ada&event=2&time=20.10&zoom=1.50'");
    browser_reload(browser);
    assert_texts(browser, "#clock, #pick [aria-pressed=true] bdi, .event[aria-current] time",
                 "Ada|0:20 / 1:00|0:20");
    assert_count(browser, ".dark #excerpt.open", "1");
    browser_click(browser, "#pick button");
}

static void zooming_keeps_the_chosen_spot(struct browser *browser)
{
    const char *const before = browser_ask(browser, PLACE_OF(".chosen circle"));

    for (int i = 0; i < 4; i++)
        browser_press(browser, "+");
    assert_page(browser, PLACE_OF(".chosen circle"), before);
    for (int i = 0; i < 5; i++)
        browser_press(browser, "-");
}

static void watching_plays_ten_seconds_before_and_stops_after(struct browser *browser)
{
    browser_resize(browser, 390, 600);
    browser_ask(browser, "(one('#watch').addEventListener('click', () => self.began ="
                         " texts('#clock')), one('.timeline select').value = 16,"
                         " one('.timeline select').dispatchEvent(new Event('change')))");
    browser_click(browser, "#watch");
    assert_page(browser, "self.began", "0:10 / 1:00");
    assert_page(browser, "one('#stage').getBoundingClientRect().top > -1", "true");
    browser_await(browser, "texts('#play') === 'Play'");
    assert_texts(browser, "#clock", "0:22 / 1:00");
}

static void a_phone_pinches_and_keeps_names_in_sight(struct browser *browser)
{
    assert_count(browser, "#stage.zoomed", "0");
    browser_pinch(browser, "#stage");
    assert_count(browser, "#stage.zoomed", "1");
    assert_page(browser,
                "(one('#scoreboard .scroll').scrollLeft = 200,"
                " one('#scoreboard .scroll').scrollLeft > 0 &&"
                " one('#scoreboard .badge').getBoundingClientRect().left > 0)",
                "true");
    assert_page(browser, "one('.events').clientHeight / one('.event').offsetHeight > 9", "true");
    browser_resize(browser, 1280, 900);
    for (int i = 0; i < 4; i++)
        browser_click(browser, "#zoom-out");
}

static void space_plays_wherever_the_focus_is(struct browser *browser)
{
    browser_click(browser, "#whole");
    browser_click(browser, "[name=names]");
    browser_press(browser, " ");
    assert_texts(browser, "#play, [name=names][aria-pressed=true]", "Point names|Pause");
    browser_click(browser, "#whole");
}

static void a_storey_can_be_picked_and_a_stuck_link_is_marked(struct browser *browser)
{
    assert_texts(browser, ".labels .point", "Cellar (96)|Yard (96)|Roof (647)|Tower (647)");
    browser_click_at(browser, "[name=low]", 0.5);
    assert_texts(browser, ".labels .point", "Roof (647)|Tower (647)");
    assert_count(browser, ".mark.death:not(.off)", "5");
    browser_click(browser, ".mark.stuck");
    assert_texts(browser, ".labels .end", "from Roof|to Tower");
    assert_count(browser, ".chosen .link", "1");
    browser_click(browser, "#close");
    browser_click_at(browser, "[name=low]", 0.01);
}

/* The sum of the differences that the heat makes to the picture. */
static double weigh_heat(struct browser *browser)
{
    return strtod(browser_ask(browser,
                              "(take => (a => (b => a.reduce((sum, byte, i) =>"
                              " sum + Math.abs(byte - b[i]), 0))(take()))(take()))(() => {"
                              " const canvas = one('#stage canvas'); one('[name=heat]').click();"
                              " const pen = new OffscreenCanvas(300, 200).getContext('2d');"
                              " pen.drawImage(canvas, 0, 0, 300, 200);"
                              " return pen.getImageData(0, 0, 300, 200).data; })"),
                  NULL);
}

static void heat_is_as_strong_with_trails(struct browser *browser)
{
    const double alone = weigh_heat(browser);

    browser_click(browser, "[name=trails]");
    ck_assert_double_gt(alone, 0);
    ck_assert_double_gt(weigh_heat(browser), 0.8 * alone);
}

static void all_of_it_prints_on_light_paper(struct browser *browser)
{
    browser_print(browser, "report.pdf");
    const char *const text = expect_status(RUN("pdftotext", "-raw", "report.pdf", "-"), 0).out;
    /* A mark at the map's far corner, a last column, the chart's end and the list's last row. */
    assert_contains(text, "Tower (647)");
    assert_contains(text, "Falls");
    assert_contains(text, "6 Blue");
    assert_contains(text, "0:53");
    assert_lacks(text, "Whole match");
    assert_lacks(text, "Trails");

    const struct span page = outcome_bytes(
        expect_status(RUN("pdftoppm", "-gray", "-r", "20", "-l", "1", "report.pdf"), 0));
    size_t light = 0;
    for (size_t i = 0; i < page.size; i++)
        light += (uint8_t)page.data[i] > 160;
    ck_assert_uint_gt(light, page.size * 9 / 10);
    assert_count(browser, ".dark", "1");
}

static void a_draw_says_who_drew(struct browser *browser)
{
    play_to("draw.db", "0 1 + Ada\n0 2 + Bob\n0 1 @ Ada 0,0,0\n0 2 @ Bob 9,0,0\n"
                       "1 1 S DIE {Killer Bob}\n2 2 S DIE {Killer Ada}\n3 1 S FIN\n3 2 S FIN\n");
    GBTAPE_OK("report", "draw.db", "-o", "draw.html");
    browser_open(browser, "draw.html");
    assert_texts(browser, ".tile:first-child dd", "Draw of Ada and Bob");
}

TEST(the_report_serves_on_two_storeys_on_a_phone_and_on_paper)
{
    struct browser *const browser = browser_start();

    write_match();
    GBTAPE_OK("report", TAPE, "-o", "teams.html");
    browser_open(browser, "teams.html");
    teams_have_their_colours_and_names_their_room(browser);
    marks_that_cover_each_other_are_taken_in_turn(browser);
    the_address_holds_the_moment_and_the_theme_stays(browser);
    zooming_keeps_the_chosen_spot(browser);
    watching_plays_ten_seconds_before_and_stops_after(browser);
    a_phone_pinches_and_keeps_names_in_sight(browser);
    space_plays_wherever_the_focus_is(browser);
    a_storey_can_be_picked_and_a_stuck_link_is_marked(browser);
    heat_is_as_strong_with_trails(browser);
    all_of_it_prints_on_light_paper(browser);
    a_draw_says_who_drew(browser);
    browser_stop(browser);
}

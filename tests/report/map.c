/* The map's address, labels, keys and reset, and how true it is on paper. */
#include <math.h>

#include "tests/analyze/script.h"
#include "tests/report/browser.h"
#include "tests/report/tapes.h"
#include "tests/support/process.h"

#define VIEW                                                                                       \
    "[texts('#layers [aria-pressed=true], #heights output'),"                                      \
    " ...all('.mark.death').slice(0, 2).map(mark => Math.round(mark.getCTM().e / 2))]"

/* A box of rockets goes off under Ada, who is below. Bob dies above. */
static void write_storeys(void)
{
    play(format("0 1 + Ada\n0 2 + Bob\n0 1 S NAV {Id M.Spot} {Location 0,0,0} {Item M.Box}"
                " {ItemClass ExplosiveAmmo.ExplosiveRocketAmmoPickup}\n%s%s"
                "5.1 1 S DAM {Damage 300} {DamageType XWeapons.DamTypeRocket} {Instigator Bob}\n"
                "5.1 1 S DIE {Killer Bob}\n30.1 2 S DIE {Killer Ada}\n",
                stand(0, 5, 1, "Ada", "50,0,0"), stand(0, 30, 2, "Bob", "3000,2000,600")));
    GBTAPE_OK("report", TAPE, "-o", "storeys.html");
}

static void heights_apply_to_explosions_and_keys_work_after_a_slider(struct browser *browser)
{
    browser_click(browser, "[name=explosions]");
    assert_count(browser, ".mark.explosion:not(.off)", "1");
    browser_click_at(browser, "[name=low]", 0.5);
    assert_count(browser, ".mark.explosion:not(.off)", "0");
    browser_press(browser, "+");
    browser_press(browser, "+");
    browser_press(browser, "d");
    assert_count(browser, "#stage.zoomed", "1");
}

static void the_address_holds_the_view_and_can_be_copied_in_playback(struct browser *browser)
{
    const char *const view = browser_ask(browser, VIEW);

    browser_await(browser, "/^#1&zoom=2.25&x=\\d+&y=\\d+&low=\\d+&layers=deaths.explosions./"
                           ".test(location.hash)");
    browser_reload(browser);
    assert_page(browser, VIEW, view);

    browser_ask(browser, "navigator.clipboard.writeText = async text => self.copied = text");
    browser_click(browser, "#play");
    browser_await(browser, "/time=[1-9]/.test(location.hash)");
    browser_click(browser, "#copy-link");
    assert_page(browser, "/^file:.*storeys.html.*#1&time=[1-9].*&zoom=2.25&/.test(self.copied)",
                "true");
    assert_texts(browser, "#play, #copy-link", "Pause|Copied");
}

static void one_control_resets_the_view(struct browser *browser, const char *first_view)
{
    browser_click(browser, "#pick button:last-child");
    browser_click(browser, "#reset");
    assert_page(browser, VIEW, first_view);
    browser_await(browser, "location.hash === '#1'");
}

static void deaths_have_the_same_numbers_on_the_map_and_in_the_list(struct browser *browser)
{
    assert_texts(browser, ".labels .number", "1|2");
    assert_texts(browser, ".event .number", "1|2");
    assert_page(browser,
                "all('.labels .number').map((label, i) => Math.abs(label.x.baseVal[0].value -"
                " all('.mark.death')[i].getCTM().e) < 20)",
                "true,true");
}

static void labels_cover_no_other_and_stay_on_the_map(struct browser *browser, int width)
{
    browser_resize(browser, width, 700);
    browser_open_at(browser, "arena.html", "#1&event=3&layers=deaths.graph.names.stuck");
    assert_page(browser, "all('.labels .name').length > 2 && all('.labels .point').length > 5",
                "true");
    assert_page(browser,
                "((stage, boxes) => boxes.filter((a, i) => a.left < stage.left ||"
                " a.right > stage.right || a.top < stage.top || a.bottom > stage.bottom ||"
                " boxes.slice(0, i).some(b => a.left < b.right && b.left < a.right &&"
                " a.top < b.bottom && b.top < a.bottom)).length)"
                "(one('#stage').getBoundingClientRect(),"
                " all('.labels text').map(each => each.getBoundingClientRect()))",
                "0");
    assert_page(browser, "document.documentElement.scrollWidth <= innerWidth", "true");
    browser_resize(browser, 1280, 900);
}

/* How many pixels have the first player's colour, which is blue. */
static double count_trail_pixels(struct browser *browser, const char *layers)
{
    browser_open_at(browser, "arena.html", "#1");
    browser_open_at(browser, "arena.html",
                    format("#1&player=%s&layers=%s",
                           browser_ask(browser, "one('#pick bdi').textContent"), layers));
    return strtod(browser_ask(browser,
                              "(({width, height}) => one('#stage canvas').getContext('2d')"
                              ".getImageData(0, 0, width, height).data)(one('#stage canvas'))"
                              ".filter((red, i, bytes) => i % 4 === 0 &&"
                              " bytes[i + 2] - red > 80).length"),
                  NULL);
}

static void trails_are_as_plain_over_the_heat(struct browser *browser)
{
    const double alone = count_trail_pixels(browser, "trails");

    ck_assert_double_gt(alone, 1000);
    ck_assert_double_gt(count_trail_pixels(browser, "heat.trails"), 0.9 * alone);
}

struct pixel {
    double x;
    double y;
};

/* The middle of all the pixels of a colour, in a binary PPM. */
static struct pixel find_colour(struct span image, const uint8_t colour[3])
{
    char *end = NULL;
    const size_t width = strtoul(image.data + strlen("P6"), &end, 10);
    const size_t height = strtoul(end, NULL, 10);
    const uint8_t *const bytes = (const uint8_t *)image.data + image.size - 3 * width * height;
    struct pixel sum = {0};
    double count = 0;

    for (size_t i = 0; i < width * height; i++) {
        const size_t row = i / width;

        if (abs(bytes[3 * i] - colour[0]) + abs(bytes[3 * i + 1] - colour[1]) +
                abs(bytes[3 * i + 2] - colour[2]) <
            12) {
            sum = (struct pixel){sum.x + (double)(i % width), sum.y + (double)row};
            count++;
        }
    }
    ck_assert_double_gt(count, 0);
    return (struct pixel){sum.x / count, sum.y / count};
}

/* The floor is on the canvas, and the marks are above it. Each gets a colour that nothing else has.
 */
static void on_paper_marks_lie_on_their_points(struct browser *browser)
{
    play_to("paper.db", format("0 1 + Ada\n0 1 S NAV {Id M.Far} {Location 0,0,0}\n%s"
                               "5.1 1 S DIE {Killer Bob} {DeathString %0300d END-OF-LINE}\n",
                               stand(0, 5, 1, "Ada", "3000,2000,0"), 0));
    GBTAPE_OK("report", "paper.db", "-o", "paper.html");
    browser_resize(browser, 1500, 700);
    browser_open_at(browser, "paper.html", "#1&event=1&time=2&layers=");
    browser_ask(browser, "(document.documentElement.style.setProperty('--floor', '#0f0'),"
                         " one('.actors').style.display = one('.labels').style.display = 'none',"
                         " one('.chosen').style.setProperty('--ink', '#f0f'))");
    browser_print(browser, "paper.pdf");

    const struct span page = outcome_bytes(
        expect_status(RUN("pdftoppm", "-r", "150", "-f", "2", "-l", "2", "paper.pdf"), 0));
    const struct pixel floor = find_colour(page, (const uint8_t[]){0, 255, 0});
    const struct pixel mark = find_colour(page, (const uint8_t[]){255, 0, 255});
    const char *const text =
        expect_status(RUN("pdftotext", "-raw", "-f", "2", "-l", "2", "paper.pdf", "-"), 0).out;

    /* A pixel is four units. */
    ck_assert_double_lt(hypot(floor.x - mark.x, floor.y - mark.y), 2);
    assert_contains(text, "Map");
    assert_contains(text, "units");
    assert_contains(text, "At 0:02 / 0:05");
    assert_contains(RUN("pdftotext", "-raw", "paper.pdf", "-").out, "LINE}");
}

TEST(the_map_can_be_linked_to_read_and_printed)
{
    struct browser *const browser = browser_start();

    write_storeys();
    browser_open(browser, "storeys.html");

    const char *const first_view = browser_ask(browser, VIEW);

    deaths_have_the_same_numbers_on_the_map_and_in_the_list(browser);
    heights_apply_to_explosions_and_keys_work_after_a_slider(browser);
    the_address_holds_the_view_and_can_be_copied_in_playback(browser);
    one_control_resets_the_view(browser, first_view);

    simulate_match("arena.db", "6", "120");
    GBTAPE_OK("report", "arena.db", "-o", "arena.html");
    labels_cover_no_other_and_stay_on_the_map(browser, 1280);
    labels_cover_no_other_and_stay_on_the_map(browser, 320);
    trails_are_as_plain_over_the_heat(browser);
    on_paper_marks_lie_on_their_points(browser);
    browser_stop(browser);
}

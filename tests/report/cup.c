/* Finding one's way in a tournament, and a page that follows one. */
#include <signal.h>

#include "lib/tape/write/writer.h"
#include "lib/util/clock.h"
#include "tests/analyze/script.h"
#include "tests/report/browser.h"
#include "tests/support/process.h"

#define SECTIONS "all('main > section').map(each => each.id)"

/* The loser falls to its death in a fight. */
static const char *duel(const char *winner, const char *loser)
{
    return format("0 1 + %s\n0 2 + %s\n0 1 @ %s 0,0,0\n0 2 @ %s 9,0,0 {Health 99}\n"
                  "0.5 2 @ %s 9,0,0 {Health 9}\n1 2 S DIE\n2 1 S FIN\n2 2 S FIN\n",
                  winner, loser, winner, loser, loser);
}

static void write_cup(void)
{
    play_to("1.db", duel("Ada", "Bo"));
    play_to("2.db", duel("Ada", "Cy"));
    play_to("3.db", duel("Cy", "Bo"));
    play_to("4.db", duel("Cy", "Ada"));
    play_to("5.db",
            duel("AnEntrantWhoseNameGoesOnAndOnAndOnAndOnAndOnAndOnAndOnAndOnAndOnAndOnAndOn"
                 "AndOnAndOnAndOnAndOnAndOnAndOnAndOnAndOn",
                 "Bo"));
    write_file("roster.csv", SPAN("name,tape,action\nCy,3.db,disqualify\n,4.db,void\n"));
    GBTAPE_OK("report", "1.db", "2.db", "3.db", "4.db", "5.db", "--roster=roster.csv", "-o",
              "cup.html");
}

static void standings_have_ranks_and_lead_to_matches_and_pairings(struct browser *browser)
{
    browser_open(browser, "cup.html");
    assert_page(browser, SECTIONS, "standings,cross,results");
    assert_texts(browser, "#standings .rank", "1|2|3|4");
    assert_page(browser, "one('#results table').offsetWidth <= one('#results .scroll').clientWidth",
                "true");
    browser_click(browser, "#standings a[href$=Ada]");
    browser_await(browser, "texts('h1') === 'Ada'");
    assert_texts(browser, "#results a", "Match 1|Match 2|Match 4");
    browser_click(browser, "[title='Ada against Cy']");
    browser_await(browser, "location.hash === '#entrant=Ada&against=Cy'");
    browser_reload(browser);
    assert_texts(browser, "h1, #results a", "Ada against Cy|Match 2|Match 4");
}

static void a_link_opens_on_its_match_and_back_returns_to_the_place(struct browser *browser)
{
    browser_resize(browser, 1280, 400);
    browser_open_at(browser, "cup.html", "");
    browser_click(browser, "#results a[href='#3']");
    browser_await(browser, "one('#scoreboard')");
    assert_page(browser, "[scrollY, one('main').firstChild.id]", "0,summary");
    assert_texts(browser, ".tile:nth-child(-n + 2)", "Winner2Bo|Disqualified1Cy");
    assert_texts(browser, "#scoreboard td:last-child", "finished, disqualified|finished");
    browser_ask(browser, "history.back()");
    browser_await(browser, "one('#results')");
    assert_page(browser,
                "(box => scrollY > 0 && box.top > 0 && box.bottom < innerHeight)"
                "(one('#results a[href=\"#3\"]').getBoundingClientRect())",
                "true");
    browser_resize(browser, 1280, 900);

    browser_open_at(browser, "cup.html", "#9");
    assert_texts(browser, "main",
                 "There is no match 9: this report has 5 matches. Go to its start");
}

static void a_bots_page_counts_only_the_matches_of_its_coaching(struct browser *browser)
{
    browser_open_at(browser, "cup.html", "#bot=Ada");
    assert_texts(browser, "#summary .note", "Coaching from 2 matches · Go to match 1");
    assert_texts(browser, "#habits a", "Match 1|Match 2");
    assert_count(browser, "#fights", "0");
}

static void what_is_left_out_of_a_large_cup_is_said(struct browser *browser)
{
    struct buffer script = {0};

    for (int i = 1; i <= 70; i++)
        buffer_printf(&script, "0 %d + E%d\n0 %d @ E%d 0,0,0\n2 %d S FIN\n", i, i, i, i, i);
    play_to("crowd.db", keep(&script).data);
    script = (struct buffer){0};
    buffer_printf(&script, "0 1 + A\n");
    for (int time = 0; time < 5010; time++)
        buffer_printf(&script,
                      "%d 1 @ A 0,0,0 {Health 9}\n%d.25 1 @ A 0,0,0 {Health 1}\n%d.5 1 S DIE\n",
                      time, time, time);
    play_to("loser.db", keep(&script).data);
    GBTAPE_OK("report", "crowd.db", "loser.db", "-o", "large.html");

    browser_open(browser, "large.html");
    assert_contains(browser_ask(browser, "texts('#cross .note')"), "the first 64 of 70 entrants");
    browser_open_at(browser, "large.html", "#entrant=E70");
    assert_count(browser, "#pairings tbody tr", "69");
    browser_open_at(browser, "large.html", "#bot=A");
    assert_texts(browser, "#fights .note",
                 "To stay small, this report lists the 70 longest of 5,010.");
    browser_open_at(browser, "large.html", "#2");
    browser_click(browser, "#later");
    assert_contains(browser_ask(browser, "texts('.feed h3')"), "1,001 to 2,000 of 5,010 events");
    assert_texts(browser, ".event:first-child .number", "1001");
}

struct live_match {
    struct writer *writer;
    struct track *track;
    int batches;
};

static void send_batch(struct live_match *match, const char *lines)
{
    struct error error;
    const int time = ++match->batches;

    writer_append(match->writer, match->track,
                  &(struct record){.time_us = time * SECOND,
                                   .bytes = span_of(format("%sBEG {Time %d}\r\nSLF {BotId Ada} "
                                                           "{Location %d,0,0}\r\nEND\r\n",
                                                           lines, time, 100 * time))});
    assert_ok(writer_flush(match->writer, &error), error);
}

/* Its name comes before those of the matches that are over. */
static struct live_match begin_live_match(void)
{
    struct error error;
    struct live_match match = {
        .writer = writer_open("0.db", (struct writer_options){.is_live = true}, &error)};

    assert_ok(match.writer, error);
    match.track = writer_begin(match.writer, &(struct connection){0});
    send_batch(&match, "HELLO_BOT\r\nNFO {Level DM-Live}\r\nKIL {Id Bo} {Killer Ada}\r\n");
    return match;
}

static void new_figures_come_without_a_reload(struct browser *browser, struct live_match *match)
{
    assert_texts(browser, "h1, .tile:first-child dd, #start",
                 "Following the running match|DM-Live|In progress");
    browser_click(browser, "#theme");
    browser_click(browser, "#scoreboard th:nth-child(4) button");
    browser_ask(browser, "(scrollTo(0, 321), self.blanks = 0, (function look() {"
                         " self.blanks += !one('#stage canvas')?.width; requestAnimationFrame("
                         " () => setTimeout(look)); })())");
    send_batch(match, "KIL {Id Bo} {Killer Ada}\r\n");
    browser_await(browser, "all('.event').length === 2");
    assert_page(browser, "[scrollY, self.blanks, all('.dark').length]", "321,0,1");
    assert_texts(browser, "#scoreboard [aria-sort], #scoreboard tbody bdi", "Deaths|Bo|Ada");
}

static void it_can_be_set_to_follow_again(struct browser *browser, struct live_match *match)
{
    browser_click(browser, "#results a[href='#2']");
    browser_await(browser, "texts('h1') === 'DM-Test'");
    send_batch(match, "KIL {Id Bo} {Killer Ada}\r\n");
    browser_await(browser, "texts('#results').includes('Ada 3')");
    assert_texts(browser, "h1, #start", "Follow the running match|DM-Test");
    browser_click(browser, "#start");
    browser_await(browser, "texts('h1') === 'DM-Live'");
}

static void a_live_cup_leads_with_its_running_match(struct browser *browser)
{
    struct live_match match = begin_live_match();
    struct process report = START_GBTAPE("report", "[012].db", "--follow", "-o", "live.html");
    struct error error;

    expect_status(RUN("sh", "-c", "until [ -e live.html ]; do sleep 0.05; done"), 0);
    browser_open(browser, "live.html");
    new_figures_come_without_a_reload(browser, &match);
    it_can_be_set_to_follow_again(browser, &match);
    assert_ok(writer_close(match.writer, &error), error);
    expect_status(process_stop(&report, SIGINT), 0);
    browser_await(browser, "texts('#start') === 'Standings'");
    assert_texts(browser, "#results tbody tr:first-child td:nth-child(3)", "broken off");
}

TEST(a_cup_can_be_browsed_and_followed)
{
    struct browser *const browser = browser_start();

    write_cup();
    standings_have_ranks_and_lead_to_matches_and_pairings(browser);
    a_link_opens_on_its_match_and_back_returns_to_the_place(browser);
    a_bots_page_counts_only_the_matches_of_its_coaching(browser);
    what_is_left_out_of_a_large_cup_is_said(browser);
    a_live_cup_leads_with_its_running_match(browser);
    browser_stop(browser);
}

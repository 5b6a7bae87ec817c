/*
 * Headless Chromium, driven over its DevTools pipe with real mouse and key events. A script error,
 * a complaint in the console or a request to the network fails the test.
 */
#ifndef GBTAPE_TESTS_REPORT_BROWSER_H
#define GBTAPE_TESTS_REPORT_BROWSER_H

#include "tests/support/process.h"

struct browser;

/* Skips the test if there is no browser. */
struct browser *browser_start(void);
void browser_stop(struct browser *browser);

/* Opens a report in the test's folder, and waits until it has been drawn. */
void browser_open(struct browser *browser, const char *path);

/* Likewise, afresh, with an address such as "#2&time=5" after its name. */
void browser_open_at(struct browser *browser, const char *path, const char *address);

/* Likewise, for the address that the page has now. */
void browser_reload(struct browser *browser);

void browser_resize(struct browser *browser, int width, int height);
void browser_prefer(struct browser *browser, const char *colour_scheme);

/*
 * The value of a JavaScript expression as text, once the page has been painted. It can use
 * one(selector), all(selector) and texts(selector), which joins the elements' texts with "|".
 */
const char *browser_ask(struct browser *browser, const char *expression);

void browser_await(struct browser *browser, const char *condition);

/* Clicks at a share of the element's width. Nothing may cover it there. */
void browser_click_at(struct browser *browser, const char *selector, double share);

static inline void browser_click(struct browser *browser, const char *selector)
{
    browser_click_at(browser, selector, 0.5);
}

/* Two fingers at the middle of the element move apart to three times their distance. */
void browser_pinch(struct browser *browser, const char *selector);

/* On A4 paper, with margins of 2 cm. */
void browser_print(struct browser *browser, const char *pdf_path);

/* By its name in KeyboardEvent.key. */
void browser_press(struct browser *browser, const char *key);

#define assert_page(browser, expression, expected)                                                 \
    assert_page_at(browser, expression, expected, __FILE__, __LINE__)
#define assert_texts(browser, selector, expected)                                                  \
    assert_page(browser, format("texts('%s')", selector), expected)
#define assert_count(browser, selector, expected)                                                  \
    assert_page(browser, format("all('%s').length", selector), expected)
void assert_page_at(struct browser *browser, const char *expression, const char *expected,
                    const char *file, int line);

#endif

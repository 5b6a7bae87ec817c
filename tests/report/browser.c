#include "tests/report/browser.h"

#include <fcntl.h>
#include <limits.h>
#include <sqlite3.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/util/file.h"
#include "lib/util/text.h"

/* Chromium reads commands from descriptor 3 and answers on 4, each message ended by a NUL. */
#define LAUNCHER "HOME=$PWD exec \"$@\" 3<commands 4>replies >browser.log 2>&1"

#define HELPERS                                                                                    \
    "const one = selector => document.querySelector(selector);"                                    \
    "const all = selector => [...document.querySelectorAll(selector)];"                            \
    "const texts = selector => all(selector).map(each => each.textContent).join('|');"             \
    "const painted = () => new Promise(done => requestAnimationFrame(() => setTimeout(done)));"

struct browser {
    struct process process;
    int commands;
    FILE *replies;
    sqlite3 *json; /* only there to parse it */
    int last_id;
    const char *session; /* as a member of a command; empty until there is a tab */
};

/* Empty if the message has nothing there. */
static const char *member(const struct browser *browser, const char *message, const char *path)
{
    sqlite3_stmt *query = NULL;

    sqlite3_prepare_v2(browser->json, "SELECT coalesce(json_extract(?, ?), '')", -1, &query, NULL);
    sqlite3_bind_text(query, 1, message, -1, SQLITE_STATIC);
    sqlite3_bind_text(query, 2, path, -1, SQLITE_STATIC);
    ck_assert_int_eq(sqlite3_step(query), SQLITE_ROW);
    const char *const value = format("%s", sqlite3_column_text(query, 0));
    sqlite3_finalize(query);
    return value;
}

static void check_event(const struct browser *browser, const char *message)
{
    const struct span url = span_of(member(browser, message, "$.params.request.url"));
    const char *const method = member(browser, message, "$.method");

    ck_assert_msg(strcmp(method, "Runtime.exceptionThrown") != 0 &&
                      strcmp(method, "Log.entryAdded") != 0,
                  "the page complained: %.1500s", message);
    ck_assert_msg(url.size == 0 || span_starts_with(url, SPAN("data:")) ||
                      strcmp(member(browser, message, "$.params.type"), "Document") == 0,
                  "the page asked for %.200s", url.data);
}

static const char *receive(const struct browser *browser)
{
    struct buffer message = {0};

    for (int byte; (byte = getc(browser->replies)) != '\0'; buffer_push(&message, (char)byte))
        if (byte == EOF)
            ck_abort_msg("the browser has gone:\n%.3000s", read_file("browser.log").data);
    return keep(&message).data;
}

static void post(struct browser *browser, const char *method, const char *parameters)
{
    const char *const command = format("{%s\"id\":%d,\"method\":\"%s\",\"params\":{%s}}",
                                       browser->session, ++browser->last_id, method, parameters);

    ck_assert(file_write_all(browser->commands, (struct span){command, strlen(command) + 1}));
}

static const char *call(struct browser *browser, const char *method, const char *parameters)
{
    const char *message = NULL;

    post(browser, method, parameters);
    do {
        message = receive(browser);
        check_event(browser, message);
    } while (member(browser, message, "$.id")[0] == '\0');
    ck_assert_msg(member(browser, message, "$.error")[0] == '\0', "%s: %.1500s", method, message);
    return message;
}

static const char *quoted(const char *text)
{
    struct buffer json = {0};

    text_append_json(&json, span_of(text));
    return keep(&json).data;
}

static const char *find_program(void)
{
    const char *const path =
        RUN("sh", "-c", "command -v chromium || command -v chromium-browser").out;

    return path[0] != '\0' ? format("%.*s", (int)strcspn(path, "\n"), path) : NULL;
}

static void open_tab(struct browser *browser)
{
    const char *const tab =
        member(browser, call(browser, "Target.createTarget", "\"url\":\"about:blank\""),
               "$.result.targetId");
    const char *const attached =
        call(browser, "Target.attachToTarget", format("\"targetId\":\"%s\",\"flatten\":true", tab));

    browser->session =
        format("\"sessionId\":\"%s\",", member(browser, attached, "$.result.sessionId"));
    call(browser, "Page.enable", "");
    call(browser, "Runtime.enable", "");
    call(browser, "Log.enable", "");
    call(browser, "Network.enable", "");
}

struct browser *browser_start(void)
{
    const char *const program = find_program();

    if (program == NULL)
        test_skip("there is no chromium on PATH");
    struct browser *const browser = xcalloc(1, sizeof *browser);
    ck_assert(mkfifo("commands", 0600) == 0 && mkfifo("replies", 0600) == 0);
    browser->process =
        START("sh", "-c", LAUNCHER, "sh", program, "--headless", "--disable-gpu", "--disable-quic",
              "--no-first-run", "--disable-background-networking", "--disable-component-update",
              "--disable-sync", "--user-data-dir=profile", "--remote-debugging-pipe", "about:blank",
              geteuid() == 0 ? "--no-sandbox" : NULL);
    browser->commands = open("commands", O_WRONLY | O_CLOEXEC);
    browser->replies = fopen("replies", "re");
    browser->session = "";
    ck_assert_int_eq(sqlite3_open(":memory:", &browser->json), SQLITE_OK);
    open_tab(browser);
    browser_resize(browser, 1280, 900);
    browser_prefer(browser, "light");
    return browser;
}

void browser_stop(struct browser *browser)
{
    browser->session = "";
    post(browser, "Browser.close", "");
    while (getc(browser->replies) != EOF)
        continue;
    process_wait(&browser->process);
    close(browser->commands);
    fclose(browser->replies);
    sqlite3_close(browser->json);
    free(browser);
}

static void load(struct browser *browser, const char *method, const char *parameters)
{
    post(browser, method, parameters);
    for (bool is_answered = false, is_loaded = false; !is_answered || !is_loaded;) {
        const char *const message = receive(browser);

        check_event(browser, message);
        is_answered |= member(browser, message, "$.id")[0] != '\0';
        is_loaded |= strstr(member(browser, message, "$.method"), "loadEventFired") != NULL;
    }
    browser_await(browser, "one('main:not([aria-busy])')");
    /* The last two are what a column that report.sql no longer gives would look like. */
    assert_page(browser, "/.*(cannot be shown|undefined|NaN).*/.exec(one('main').innerText)",
                "null");
}

void browser_open(struct browser *browser, const char *path)
{
    browser_open_at(browser, path, "");
}

/* Without a query of its own, the page might only change its address and not be loaded. */
void browser_open_at(struct browser *browser, const char *path, const char *address)
{
    char full_path[PATH_MAX];

    ck_assert_ptr_nonnull(realpath(path, full_path));
    load(browser, "Page.navigate",
         format("\"url\":%s",
                quoted(format("file://%s?%d%s", full_path, browser->last_id, address))));
}

void browser_reload(struct browser *browser)
{
    load(browser, "Page.reload", "");
}

void browser_resize(struct browser *browser, int width, int height)
{
    call(browser, "Emulation.setDeviceMetricsOverride",
         format("\"width\":%d,\"height\":%d,\"deviceScaleFactor\":1,\"mobile\":false", width,
                height));
}

void browser_prefer(struct browser *browser, const char *colour_scheme)
{
    call(browser, "Emulation.setEmulatedMedia",
         format("\"features\":[{\"name\":\"prefers-color-scheme\",\"value\":\"%s\"}]",
                colour_scheme));
}

static const char *run_script(struct browser *browser, const char *body)
{
    const char *const script = format("(async () => {" HELPERS "await painted(); %s})()", body);
    const char *const reply =
        call(browser, "Runtime.evaluate",
             format("\"awaitPromise\":true,\"expression\":%s", quoted(script)));

    ck_assert_msg(member(browser, reply, "$.result.exceptionDetails")[0] == '\0', "%s\n%.1000s",
                  body, member(browser, reply, "$.result.result.description"));
    return member(browser, reply, "$.result.result.value");
}

const char *browser_ask(struct browser *browser, const char *expression)
{
    return run_script(browser, format("return String(%s);", expression));
}

void browser_await(struct browser *browser, const char *condition)
{
    run_script(browser, format("for (const end = Date.now() + 60000; !(%s); await painted())"
                               "    if (Date.now() > end) throw Error('it never came true');",
                               condition));
}

/* As the members x and y of a JSON object. */
static const char *find_place(struct browser *browser, const char *selector, double share)
{
    return run_script(browser,
                      format("const target = one(%s);"
                             "target.scrollIntoView({block: 'center'});"
                             "await painted();"
                             "const box = target.getBoundingClientRect();"
                             "const [x, y] = [box.left + box.width * %f, box.top + box.height / 2];"
                             "if (!target.contains(document.elementFromPoint(x, y)))"
                             "    throw Error('it is covered');"
                             "return JSON.stringify({x, y}).slice(1, -1);",
                             quoted(selector), share));
}

void browser_click_at(struct browser *browser, const char *selector, double share)
{
    const char *const place = find_place(browser, selector, share);

    for (int is_up = 0; is_up <= 1; is_up++)
        call(browser, "Input.dispatchMouseEvent",
             format("%s,\"type\":\"%s\",\"button\":\"left\",\"clickCount\":1", place,
                    is_up ? "mouseReleased" : "mousePressed"));
}

void browser_pinch(struct browser *browser, const char *selector)
{
    call(browser, "Emulation.setTouchEmulationEnabled", "\"enabled\":true");
    for (int step = 1; step <= 3; step++)
        call(browser, "Input.dispatchTouchEvent",
             format("\"type\":\"%s\",\"touchPoints\":[{%s,\"id\":0},{%s,\"id\":1}]",
                    step == 1 ? "touchStart" : "touchMove",
                    find_place(browser, selector, 0.5 - 0.1 * step),
                    find_place(browser, selector, 0.5 + 0.1 * step)));
    call(browser, "Input.dispatchTouchEvent", "\"type\":\"touchEnd\",\"touchPoints\":[]");
    call(browser, "Emulation.setTouchEmulationEnabled", "\"enabled\":false");
}

void browser_print(struct browser *browser, const char *pdf_path)
{
    const char *const reply =
        call(browser, "Page.printToPDF",
             "\"paperWidth\":8.27,\"paperHeight\":11.69,\"printBackground\":true,"
             "\"marginTop\":0.8,\"marginBottom\":0.8,\"marginLeft\":0.8,\"marginRight\":0.8");

    write_file("printed", span_of(member(browser, reply, "$.result.data")));
    write_file(pdf_path, outcome_bytes(expect_status(RUN("base64", "-d", "printed"), 0)));
}

void browser_press(struct browser *browser, const char *key)
{
    const char *const text = strlen(key) == 1 ? key : "";

    for (int is_up = 0; is_up <= 1; is_up++)
        call(browser, "Input.dispatchKeyEvent",
             format("\"type\":\"%s\",\"key\":\"%s\",\"text\":\"%s\"", is_up ? "keyUp" : "keyDown",
                    key, text));
}

void assert_page_at(struct browser *browser, const char *expression, const char *expected,
                    const char *file, int line)
{
    const char *const actual = browser_ask(browser, expression);

    ck_assert_msg(strcmp(actual, expected) == 0, "%s:%d: %s is\n%.1500s\nand not\n%.1500s", file,
                  line, expression, actual, expected);
}

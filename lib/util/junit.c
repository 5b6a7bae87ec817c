#include "lib/util/junit.h"

#include "lib/util/clock.h"
#include "lib/util/file.h"
#include "lib/util/text.h"

/* CI publishes this file, and nobody can tell which of a bot's arguments are secret. */
static void append_without_bot(struct buffer *xml, struct span details)
{
    for (struct span line; details.size > 0;) {
        const bool has_end = span_cut(&details, '\n', &line);
        const char *const bot = span_starts_with(line, SPAN("    gbtape "))
                                    ? memmem(line.data, line.size, " -- ", strlen(" -- "))
                                    : NULL;

        text_append_xml(xml, bot != NULL ? span_head(line, (size_t)(bot - line.data)) : line);
        buffer_printf(xml, "%s%s", bot != NULL ? " -- BOT..." : "", has_end ? "\n" : "");
    }
}

void junit_add(struct junit *junit, struct junit_case test)
{
    const char *const element = test.result == JUNIT_ERROR ? "error" : "failure";
    struct buffer *const xml = &junit->cases;

    junit->counts[test.result]++;
    junit->duration_us += test.duration_us;
    buffer_printf(xml, "    <testcase classname=\"");
    text_append_xml(xml, test.group);
    buffer_printf(xml, "\" name=\"");
    text_append_xml(xml, test.name);
    buffer_printf(xml, "\" time=\"%.3f\">", clock_seconds(test.duration_us));
    if (test.result != JUNIT_PASSED) {
        buffer_printf(xml, "\n      <%s message=\"", element);
        text_append_xml(xml, test.message);
        buffer_printf(xml, "\">");
        append_without_bot(xml, test.details);
        buffer_printf(xml, "</%s>\n    ", element);
    }
    buffer_printf(xml, "</testcase>\n");
}

bool junit_save(struct junit *junit, const char *suite, const char *path, struct error *error)
{
    const size_t *const counts = junit->counts;
    struct buffer xml = {0};

    buffer_printf(&xml,
                  "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
                  "  <testsuite name=\"%s\" tests=\"%zu\" failures=\"%zu\" "
                  "errors=\"%zu\" time=\"%.3f\">\n",
                  suite, counts[JUNIT_PASSED] + counts[JUNIT_FAILURE] + counts[JUNIT_ERROR],
                  counts[JUNIT_FAILURE], counts[JUNIT_ERROR], clock_seconds(junit->duration_us));
    buffer_append(&xml, buffer_span(&junit->cases));
    buffer_printf(&xml, "  </testsuite>\n</testsuites>\n");
    const bool ok = file_replace(path, buffer_span(&xml), error);
    buffer_free(&xml);
    buffer_free(&junit->cases);
    return ok;
}

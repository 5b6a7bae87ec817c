#include "replay/check/results.h"

#include <inttypes.h>

#include "lib/util/clock.h"
#include "lib/util/file.h"
#include "lib/util/log.h"
#include "lib/util/text.h"

static void append_name(const struct connection *connection, struct buffer *out,
                        void (*append_text)(struct buffer *, struct span))
{
    buffer_printf(out, "connection %" PRId64, connection->id);
    if (connection->bot_name[0] == '\0')
        return;
    buffer_printf(out, " (");
    append_text(out, span_of(connection->bot_name));
    buffer_push(out, ')');
}

void results_print_case(const struct check_case *done)
{
    static const char *const labels[] = {
        [GRADE_PASSED] = "ok",
        [GRADE_UPDATED] = "updated",
        [GRADE_FAILED] = "FAIL",
        [GRADE_ERROR] = "ERROR",
    };
    const struct verdict *const verdict = &done->verdict;
    struct buffer out = {0};

    buffer_printf(&out, "%s: ", labels[verdict->grade]);
    text_append_printable(&out, span_of(done->tape_path));
    buffer_push(&out, ' ');
    append_name(&done->connection, &out, text_append_printable);
    buffer_printf(&out, ": %.*s (%.1f s)\n", SPAN_ARGS(buffer_span(&verdict->summary)),
                  clock_seconds(verdict->duration_us));
    buffer_append(&out, buffer_span(&verdict->details));
    log_clear_status();
    /* What kept the job from being done is a message, not a result. */
    buffer_flush(&out, verdict->grade == GRADE_ERROR ? stderr : stdout);
    fflush(stdout);
    buffer_free(&out);
}

size_t results_count(const case_list *cases, enum grade grade)
{
    size_t count = 0;

    for (size_t i = 0; i < cases->count; i++)
        count += cases->items[i].verdict.grade == grade;
    return count;
}

void results_print_totals(const case_list *cases)
{
    static const char *const words[] = {
        [GRADE_PASSED] = "passed",
        [GRADE_UPDATED] = "updated",
        [GRADE_FAILED] = "failed",
        [GRADE_ERROR] = "could not be checked",
    };
    const char *separator = ":";

    printf("%zu connection%s", cases->count, text_plural(cases->count));
    for (enum grade grade = GRADE_PASSED; grade <= GRADE_ERROR; grade++) {
        if (results_count(cases, grade) > 0) {
            printf("%s %zu %s", separator, results_count(cases, grade), words[grade]);
            separator = ",";
        }
    }
    putchar('\n');
}

static void append_test_case(const struct check_case *done, struct buffer *xml)
{
    const struct verdict *const verdict = &done->verdict;
    const char *const element = verdict->grade == GRADE_ERROR ? "error" : "failure";

    buffer_printf(xml, "    <testcase classname=\"");
    text_append_xml(xml, span_of(done->tape_path));
    buffer_printf(xml, "\" name=\"");
    append_name(&done->connection, xml, text_append_xml);
    buffer_printf(xml, "\" time=\"%.3f\">", clock_seconds(verdict->duration_us));
    if (verdict->grade >= GRADE_FAILED) {
        buffer_printf(xml, "\n      <%s message=\"", element);
        text_append_xml(xml, buffer_span(&verdict->summary));
        buffer_printf(xml, "\">");
        text_append_xml(xml, buffer_span(&verdict->details));
        buffer_printf(xml, "</%s>\n    ", element);
    }
    buffer_printf(xml, "</testcase>\n");
}

bool results_save_junit(const case_list *cases, const char *path, struct error *error)
{
    struct buffer xml = {0};
    int64_t duration_us = 0;

    for (size_t i = 0; i < cases->count; i++)
        duration_us += cases->items[i].verdict.duration_us;
    buffer_printf(&xml,
                  "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
                  "  <testsuite name=\"gbtape check\" tests=\"%zu\" failures=\"%zu\" "
                  "errors=\"%zu\" time=\"%.3f\">\n",
                  cases->count, results_count(cases, GRADE_FAILED),
                  results_count(cases, GRADE_ERROR), clock_seconds(duration_us));
    for (size_t i = 0; i < cases->count; i++)
        append_test_case(&cases->items[i], &xml);
    buffer_printf(&xml, "  </testsuite>\n</testsuites>\n");
    const bool ok = file_replace(path, buffer_span(&xml), error);
    buffer_free(&xml);
    return ok;
}

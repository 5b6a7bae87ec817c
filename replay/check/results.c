#include "replay/check/results.h"

#include "lib/util/clock.h"
#include "lib/util/junit.h"
#include "lib/util/log.h"
#include "lib/util/text.h"

void results_print_case(const struct check_case *done)
{
    static const char *const labels[] = {
        [GRADE_PASSED] = "ok",       [GRADE_UPDATED] = "updated", [GRADE_FAILED] = "FAIL",
        [GRADE_UNCLEAR] = "UNCLEAR", [GRADE_ERROR] = "ERROR",
    };
    const struct verdict *const verdict = &done->verdict;
    struct buffer out = {0};

    buffer_printf(&out, "%s: ", labels[verdict->grade]);
    text_append_printable(&out, span_of(done->tape_path));
    buffer_push(&out, ' ');
    connection_group_append_name(&done->group, &out);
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

static size_t count_connections(const case_list *cases, enum grade lowest, enum grade highest)
{
    size_t count = 0;

    for (size_t i = 0; i < cases->count; i++)
        if (cases->items[i].verdict.grade >= lowest && cases->items[i].verdict.grade <= highest)
            count += cases->items[i].group.connections.count;
    return count;
}

void results_print_totals(const case_list *cases)
{
    static const char *const words[] = {
        [GRADE_PASSED] = "passed",
        [GRADE_UPDATED] = "updated",
        [GRADE_FAILED] = "failed",
        [GRADE_UNCLEAR] = "unclear",
        [GRADE_ERROR] = "could not be checked",
    };
    const char *separator = ":";
    const size_t total = count_connections(cases, GRADE_PASSED, GRADE_ERROR);

    printf("%zu connection%s", total, text_plural(total));
    for (enum grade grade = GRADE_PASSED; grade <= GRADE_ERROR; grade++) {
        if (results_count(cases, grade) > 0) {
            printf("%s %zu %s", separator, count_connections(cases, grade, grade), words[grade]);
            separator = ",";
        }
    }
    putchar('\n');
}

static void add_test_case(const struct check_case *done, struct junit *junit)
{
    static const enum junit_result results[] = {
        [GRADE_FAILED] = JUNIT_FAILURE, [GRADE_UNCLEAR] = JUNIT_ERROR, [GRADE_ERROR] = JUNIT_ERROR};
    const struct verdict *const verdict = &done->verdict;
    struct buffer name = {0};

    connection_group_append_name(&done->group, &name);
    junit_add(junit, (struct junit_case){span_of(done->tape_path), buffer_span(&name),
                                         results[verdict->grade], buffer_span(&verdict->summary),
                                         buffer_span(&verdict->details), verdict->duration_us});
    buffer_free(&name);
}

bool results_save_junit(const case_list *cases, const char *path, struct error *error)
{
    struct junit junit = {0};

    for (size_t i = 0; i < cases->count; i++)
        add_test_case(&cases->items[i], &junit);
    return junit_save(&junit, "gbtape check", path, error);
}

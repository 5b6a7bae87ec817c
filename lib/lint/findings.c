#include "lib/lint/findings.h"

#include <stdarg.h>

#include "lib/util/text.h"

enum { MOST_OF_A_RULE = 20, LONGEST_MESSAGE = 256, LONGEST_EXAMPLE = 400 };

static char *printable_copy(struct span bytes)
{
    struct buffer text = {0};

    text_append_printable(&text, bytes);
    buffer_text(&text);
    return text.data;
}

/* Takes over the message. */
static void count(lint_finding_list *findings, const struct line *line, struct lint_finding found)
{
    static const char rest[] = "more of this kind";
    struct lint_finding *same = NULL;
    size_t of_rule = 0;

    for (size_t i = 0; i < findings->count && same == NULL; i++) {
        struct lint_finding *const known = &findings->items[i];

        if (known->rule == found.rule && known->severity == found.severity &&
            (of_rule++ == MOST_OF_A_RULE || strcmp(known->message, found.message) == 0))
            same = known;
    }
    if (same != NULL) {
        same->count++;
        free(found.message);
        return;
    }
    if (of_rule == MOST_OF_A_RULE) {
        free(found.message);
        found.message = xstrdup(rest);
    }
    found.example = printable_copy(span_head(line->text, LONGEST_EXAMPLE));
    ARRAY_PUSH(findings, found);
}

void lint_findings_add(lint_finding_list *findings, const struct line *line, enum lint_rule rule,
                       enum severity severity, const char *format, ...)
{
    char message[LONGEST_MESSAGE];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    count(findings, line,
          (struct lint_finding){rule, severity, printable_copy(span_of(message)),
                                .time_us = line->time_us, .count = 1});
}

lint_finding_list lint_findings_copy(const lint_finding_list *findings)
{
    lint_finding_list copy = {0};

    for (size_t i = 0; i < findings->count; i++) {
        ARRAY_PUSH(&copy, findings->items[i]);
        ARRAY_LAST(&copy).message = xstrdup(findings->items[i].message);
        ARRAY_LAST(&copy).example = xstrdup(findings->items[i].example);
    }
    return copy;
}

void lint_findings_free(lint_finding_list *findings)
{
    for (size_t i = 0; i < findings->count; i++) {
        free(findings->items[i].message);
        free(findings->items[i].example);
    }
    free(findings->items);
    *findings = (lint_finding_list){0};
}

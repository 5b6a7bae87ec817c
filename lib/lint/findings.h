/* What lint has found on one connection, grouped by rule and message, and counted. */
#ifndef GBTAPE_LINT_FINDINGS_H
#define GBTAPE_LINT_FINDINGS_H

#include "lib/lint/rules.h"
#include "lib/tape/line.h"
#include "lib/util/array.h"

enum severity { SEVERITY_NOTE, SEVERITY_ERROR };

/* Its texts are valid UTF-8, but untrusted. */
struct lint_finding {
    enum lint_rule rule;
    enum severity severity;
    char *message;
    char *example; /* the first such line */
    int64_t time_us;
    int64_t count;
};

typedef ARRAY(struct lint_finding) lint_finding_list;

/* Beyond a limit, the further messages of a rule are counted together. */
void lint_findings_add(lint_finding_list *findings, const struct line *line, enum lint_rule rule,
                       enum severity severity, const char *format, ...)
    __attribute__((format(printf, 5, 6)));

lint_finding_list lint_findings_copy(const lint_finding_list *findings);
void lint_findings_free(lint_finding_list *findings);

#endif

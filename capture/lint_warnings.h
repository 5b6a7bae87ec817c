/* Warns of each kind of lint finding once, as the lines are recorded. */
#ifndef GBTAPE_CAPTURE_LINT_WARNINGS_H
#define GBTAPE_CAPTURE_LINT_WARNINGS_H

#include "lib/lint/linter.h"
#include "lib/util/lookup.h"

/* Set `ignored`, and zero the rest. */
struct lint_warnings {
    struct rule_set ignored;
    struct lookup given;
};

/* For one connection. Set `warnings`, and zero the rest. */
struct live_linter {
    struct lint_warnings *warnings;
    struct linter linter;
    struct typed_line typed;
    size_t findings_seen;
};

struct line_listener live_linter_listener(struct live_linter *live);

#endif

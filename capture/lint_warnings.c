#include "capture/lint_warnings.h"

#include <inttypes.h>

#include "lib/game/names.h"
#include "lib/util/log.h"

enum { MOST_WARNINGS = 100 };

static void warn(struct lint_warnings *warnings, int64_t connection,
                 const struct lint_finding *finding)
{
    const size_t count = warnings->given.count;

    if (!warnings->ignored.has[finding->rule] && count < MOST_WARNINGS &&
        lookup_add(&warnings->given, names_hash(span_of(finding->message)), count) == count)
        log_warning("connection %" PRId64 "%s %s [%s]", connection,
                    finding->rule == RULE_BARE_LF ? "" : ":", finding->message,
                    lint_rule_name(finding->rule));
}

static void hear(void *context, enum message_type type, const struct line *line)
{
    struct live_linter *const live = context;
    const lint_finding_list *const findings = &live->linter.findings;

    live->typed.line = *line;
    typed_line_read_text(&live->typed, type);
    linter_note(&live->linter, &live->typed);
    for (; live->findings_seen < findings->count; live->findings_seen++)
        warn(live->warnings, line->connection, &findings->items[live->findings_seen]);
}

struct line_listener live_linter_listener(struct live_linter *live)
{
    return (struct line_listener){hear, live};
}

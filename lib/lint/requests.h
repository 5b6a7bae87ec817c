/* Finds requests that get no reply, and paths that lead nowhere. */
#ifndef GBTAPE_LINT_REQUESTS_H
#define GBTAPE_LINT_REQUESTS_H

#include "lib/lint/findings.h"
#include "lib/protocol/open_requests.h"
#include "lib/protocol/types.h"
#include "lib/tape/typed_line.h"

/* Zeroed at the start of a connection. */
struct requests {
    open_requests open;       /* each marked with its time */
    struct open_request path; /* the one that the last line answered */
    int64_t batch;
    int64_t latest_us;
};

void requests_note_command(struct requests *requests, enum message_type type,
                           const struct line *line);
void requests_note_message(struct requests *requests, struct typed_line *typed,
                           lint_finding_list *findings);

/* The connection has ended. One that came just before may not have had time for its reply. */
void requests_finish(struct requests *requests, lint_finding_list *findings);

/* Leaves it zeroed. */
void requests_free(struct requests *requests);

#endif

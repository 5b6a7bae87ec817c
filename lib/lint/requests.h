/* Finds requests that get no reply, and paths that lead nowhere. */
#ifndef GBTAPE_LINT_REQUESTS_H
#define GBTAPE_LINT_REQUESTS_H

#include "lib/lint/findings.h"
#include "lib/protocol/types.h"

struct open_request {
    enum message_type type;
    char *text;
    int64_t time_us;
    int64_t batch;
};

/* Zeroed at the start of a connection. */
struct requests {
    ARRAY(struct open_request) open; /* the oldest first */
    struct open_request path;        /* that is being answered, while it has no point yet */
    int64_t batch;
    int64_t latest_us;
};

void requests_note_command(struct requests *requests, enum message_type type,
                           const struct line *line);
void requests_note_message(struct requests *requests, enum message_type type,
                           const struct line *line, lint_finding_list *findings);

/* The connection has ended. One that came just before may not have had time for its reply. */
void requests_finish(struct requests *requests, lint_finding_list *findings);

/* Leaves it zeroed. */
void requests_free(struct requests *requests);

#endif

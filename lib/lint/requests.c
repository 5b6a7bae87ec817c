#include "lib/lint/requests.h"

#include "lib/protocol/message.h"
#include "lib/protocol/roles.h"
#include "lib/util/clock.h"

enum { LONGEST_REQUEST = 400, BATCHES_TO_ANSWER = 2 };

static const int64_t LONGEST_WAIT_US = 5 * SECOND;

static struct line line_of(const struct open_request *request)
{
    return (struct line){.time_us = request->mark, .text = buffer_span(&request->line)};
}

static void report_oldest(struct requests *requests, lint_finding_list *findings)
{
    const struct line line = line_of(&requests->open.items[0]);

    lint_findings_add(findings, &line, RULE_UNANSWERED_REQUEST, SEVERITY_NOTE, "%s got no reply",
                      message_type_name(requests->open.items[0].type));
    open_requests_remove(&requests->open, 0);
}

void requests_note_command(struct requests *requests, enum message_type type,
                           const struct line *line)
{
    if (role_is_request(type) && line->text.size <= LONGEST_REQUEST)
        open_requests_add(&requests->open, line->text, requests->batch, line->time_us);
}

void requests_note_message(struct requests *requests, struct typed_line *typed,
                           lint_finding_list *findings)
{
    const struct line *const line = &typed->line;
    const enum message_type type = typed->shape->type;

    requests->batch += type == GB_BEG;
    requests->latest_us = line->time_us;
    if (type == GB_EPTH && requests->path.type == GB_GETPATH) {
        const struct line asked = line_of(&requests->path);

        lint_findings_add(findings, &asked, RULE_EMPTY_PATH, SEVERITY_NOTE,
                          "GETPATH got a path with no points");
    }
    requests->path.type = GB_UNKNOWN;
    if (requests->open.count == 0)
        return;
    const size_t answered =
        role_request_of(type) != GB_UNKNOWN
            ? open_requests_find_answered(&requests->open, type, typed_line_spell(typed))
            : NO_INDEX;
    if (answered != NO_INDEX) {
        const struct open_request request = requests->open.items[answered];

        /* The two change places, so that the older line is the one that is freed. */
        requests->open.items[answered] = requests->path;
        requests->path = request;
        open_requests_remove(&requests->open, answered);
    }
    while (requests->open.count > 0 &&
           line->time_us - requests->open.items[0].mark > LONGEST_WAIT_US)
        report_oldest(requests, findings);
}

void requests_finish(struct requests *requests, lint_finding_list *findings)
{
    while (requests->open.count > 0 &&
           requests->batch - requests->open.items[0].batch >= BATCHES_TO_ANSWER &&
           requests->latest_us - requests->open.items[0].mark >= SECOND / 2)
        report_oldest(requests, findings);
}

void requests_free(struct requests *requests)
{
    open_requests_free(&requests->open);
    buffer_free(&requests->path.line);
    *requests = (struct requests){0};
}

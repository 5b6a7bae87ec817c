#include "lib/lint/requests.h"

#include "lib/protocol/message.h"
#include "lib/protocol/roles.h"
#include "lib/util/clock.h"

enum { MOST_OPEN = 256, LONGEST_REQUEST = 400, BATCHES_TO_ANSWER = 2 };

static const int64_t LONGEST_WAIT_US = 5 * SECOND;

static struct line line_of(const struct open_request *request)
{
    return (struct line){.time_us = request->time_us, .text = span_of(request->text)};
}

static void drop_oldest(struct requests *requests)
{
    free(requests->open.items[0].text);
    ARRAY_REMOVE(&requests->open, 0, 1);
}

static void report_oldest(struct requests *requests, lint_finding_list *findings)
{
    const struct line line = line_of(&requests->open.items[0]);

    lint_findings_add(findings, &line, RULE_UNANSWERED_REQUEST, SEVERITY_NOTE, "%s got no reply",
                      message_type_name(requests->open.items[0].type));
    drop_oldest(requests);
}

void requests_note_command(struct requests *requests, enum message_type type,
                           const struct line *line)
{
    if (!role_is_request(type) || line->text.size > LONGEST_REQUEST)
        return;
    if (requests->open.count == MOST_OPEN)
        drop_oldest(requests);
    ARRAY_PUSH(&requests->open,
               (struct open_request){type, span_dup(line->text), line->time_us, requests->batch});
}

static struct span id_in(struct span text, enum message_type type)
{
    struct span id = SPAN("");

    message_find(text, role_id_attribute(type), &id);
    return id;
}

static struct open_request take_answered(struct requests *requests, enum message_type reply,
                                         struct span text)
{
    for (size_t i = 0; i < requests->open.count; i++) {
        const struct open_request request = requests->open.items[i];

        if (request.type == role_request_of(reply) &&
            span_equal(id_in(span_of(request.text), request.type), id_in(text, reply))) {
            ARRAY_REMOVE(&requests->open, i, 1);
            return request;
        }
    }
    return (struct open_request){0};
}

void requests_note_message(struct requests *requests, enum message_type type,
                           const struct line *line, lint_finding_list *findings)
{
    requests->batch += type == GB_BEG;
    requests->latest_us = line->time_us;
    if (requests->path.text != NULL) {
        const struct line asked = line_of(&requests->path);

        if (type == GB_EPTH && requests->path.type == GB_GETPATH)
            lint_findings_add(findings, &asked, RULE_EMPTY_PATH, SEVERITY_NOTE,
                              "GETPATH got a path with no points");
        free(requests->path.text);
        requests->path.text = NULL;
    }
    if (requests->open.count > 0 && role_request_of(type) != GB_UNKNOWN)
        requests->path = take_answered(requests, type, line->text);
    while (requests->open.count > 0 &&
           line->time_us - requests->open.items[0].time_us > LONGEST_WAIT_US)
        report_oldest(requests, findings);
}

void requests_finish(struct requests *requests, lint_finding_list *findings)
{
    while (requests->open.count > 0 &&
           requests->batch - requests->open.items[0].batch >= BATCHES_TO_ANSWER &&
           requests->latest_us - requests->open.items[0].time_us >= SECOND / 2)
        report_oldest(requests, findings);
}

void requests_free(struct requests *requests)
{
    while (requests->open.count > 0)
        drop_oldest(requests);
    free(requests->open.items);
    free(requests->path.text);
    *requests = (struct requests){0};
}

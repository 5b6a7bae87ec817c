#include "lib/protocol/open_requests.h"

#include "lib/protocol/command_match.h"
#include "lib/protocol/roles.h"

enum { MOST_OPEN = 256 };

void open_requests_add(open_requests *requests, struct span command, int64_t batch, int64_t mark)
{
    struct open_request request = {.type = message_type(command), .batch = batch, .mark = mark};

    if (requests->count == MOST_OPEN)
        open_requests_remove(requests, 0);
    buffer_append(&request.line, command);
    ARRAY_PUSH(requests, request);
}

static struct span id_in(enum message_type type, struct span line)
{
    struct span id = SPAN("");

    message_find(line, role_id_attribute(type), &id);
    return id;
}

struct span open_request_id(const struct open_request *request)
{
    return id_in(request->type, buffer_span(&request->line));
}

size_t open_requests_find(const open_requests *requests, enum message_type type,
                          const struct span *id, const struct open_request *like)
{
    static const struct match_rules rules = {.tolerance = USUAL_TOLERANCE};

    for (size_t i = 0; i < requests->count; i++) {
        const struct open_request *const request = &requests->items[i];

        if (request->type == type && (id == NULL || span_equal(open_request_id(request), *id)) &&
            (like == NULL ||
             commands_match(&rules, buffer_span(&request->line), buffer_span(&like->line))))
            return i;
    }
    return NO_INDEX;
}

size_t open_requests_find_answered(const open_requests *requests, enum message_type type,
                                   struct span line)
{
    const enum message_type asked = type == GB_PONG ? GB_PING : role_request_of(type);

    if (asked == GB_UNKNOWN)
        return NO_INDEX;
    const struct span id = id_in(type, line);
    return open_requests_find(requests, asked, &id, NULL);
}

void open_requests_remove(open_requests *requests, size_t index)
{
    buffer_free(&requests->items[index].line);
    ARRAY_REMOVE(requests, index, 1);
}

void open_requests_free(open_requests *requests)
{
    while (requests->count > 0)
        open_requests_remove(requests, requests->count - 1);
    free(requests->items);
    *requests = (open_requests){0};
}

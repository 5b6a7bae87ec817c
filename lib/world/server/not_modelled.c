#include "lib/world/server/not_modelled.h"

#include <inttypes.h>

/* Beyond this many names, the rest are counted together. */
enum { MOST_NOT_MODELLED = 32 };

void not_modelled_count(struct game_server *server, struct span name)
{
    struct not_modelled entry = {.count = 1};

    span_copy(name, entry.name, sizeof entry.name);
    for (size_t i = 0; i < server->not_modelled.count; i++) {
        if (i == MOST_NOT_MODELLED ||
            span_equal_nocase(span_of(server->not_modelled.items[i].name), span_of(entry.name))) {
            server->not_modelled.items[i].count++;
            return;
        }
    }
    if (server->not_modelled.count == MOST_NOT_MODELLED)
        span_copy(SPAN("others"), entry.name, sizeof entry.name);
    ARRAY_PUSH(&server->not_modelled, entry);
}

void not_modelled_list(const struct game_server *server, struct buffer *out)
{
    for (size_t i = 0; i < server->not_modelled.count; i++)
        buffer_printf(out, "%s%s (%" PRId64 ")", i > 0 ? ", " : "",
                      server->not_modelled.items[i].name, server->not_modelled.items[i].count);
}

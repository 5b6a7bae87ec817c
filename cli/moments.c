#include "cli/moments.h"

#include "analyze/references.h"

bool moments_prepare(struct tape *tape, const char **from, const char **to, const char **drop,
                     struct error *error)
{
    static struct moment_text rooms[3];

    return references_resolve_moment(tape, from, &rooms[0], error) &&
           references_resolve_moment(tape, to, &rooms[1], error) &&
           (drop == NULL || references_resolve_moment(tape, drop, &rooms[2], error));
}

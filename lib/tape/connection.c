#include "lib/tape/connection.h"

#include <stdio.h>

struct ending_text connection_describe_ending(const struct connection *connection)
{
    struct ending_text ending;
    const bool is_close = strcmp(connection->ending, ENDING_CLOSE) == 0;

    if (is_close || strcmp(connection->ending, ENDING_RESET) == 0)
        snprintf(ending.text, sizeof ending.text, "%s by the %s", is_close ? "closed" : "reset",
                 connection->ended_by);
    else
        snprintf(ending.text, sizeof ending.text, "%s", connection->ending);
    return ending;
}

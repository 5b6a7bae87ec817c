/* The answer to GETPATH. It needs only a map, so a replay can use it too. */
#ifndef GBTAPE_WORLD_SERVER_PATH_REPLY_H
#define GBTAPE_WORLD_SERVER_PATH_REPLY_H

#include "lib/util/buffer.h"
#include "lib/world/map/map.h"

/*
 * Appends the lines from SPTH to EPTH for a bot at `from`, which is NOWHERE for a dead one. As in
 * the game, a Target that is no navigation point, or a place that cannot be reached, gets no
 * points.
 */
void path_reply_write(const struct map *map, struct vector from, struct span request,
                      struct buffer *out);

#endif

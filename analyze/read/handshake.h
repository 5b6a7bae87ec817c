/* The lines that describe the level. */
#ifndef GBTAPE_ANALYZE_READ_HANDSHAKE_H
#define GBTAPE_ANALYZE_READ_HANDSHAKE_H

#include "analyze/read/reader.h"

/* Line handlers, as dispatch.c describes them. */
bool read_game_info(struct reader *reader);
bool read_mutator(struct reader *reader);
bool read_item_category(struct reader *reader);
bool read_nav_point(struct reader *reader);
bool read_nav_link(struct reader *reader);
bool read_item(struct reader *reader);

#endif

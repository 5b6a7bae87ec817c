/* The lines that describe the level. */
#ifndef GBTAPE_ANALYZE_READ_HANDSHAKE_H
#define GBTAPE_ANALYZE_READ_HANDSHAKE_H

#include "analyze/read/reader.h"

/* Line handlers, as dispatch.c describes them. */
bool read_game_info(struct fact_reader *reader);
bool read_mutator(struct fact_reader *reader);
bool read_item_category(struct fact_reader *reader);
bool read_nav_point(struct fact_reader *reader);
bool read_nav_link(struct fact_reader *reader);
bool read_item(struct fact_reader *reader);

#endif

/* The connection's own player: where it is, where it was told to go, and what it carries. */
#ifndef GBTAPE_ANALYZE_READ_SELF_H
#define GBTAPE_ANALYZE_READ_SELF_H

#include "analyze/read/reader.h"

/* Line handlers, as dispatch.c describes them. */
bool read_spawn(struct fact_reader *reader);
bool read_self(struct fact_reader *reader);
bool read_location_update(struct fact_reader *reader);
bool read_sensor(struct fact_reader *reader);
bool read_weapon_change(struct fact_reader *reader);
bool read_pickup(struct fact_reader *reader);
bool read_inventory(struct fact_reader *reader);
bool read_wall(struct fact_reader *reader);
bool read_fall(struct fact_reader *reader);
bool read_move(struct fact_reader *reader);
bool read_keep_moving(struct fact_reader *reader);
bool read_trigger(struct fact_reader *reader);
bool read_stop(struct fact_reader *reader);

#endif

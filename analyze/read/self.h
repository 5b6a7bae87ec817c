/* The connection's own player: where it is, where it was told to go, and what it carries. */
#ifndef GBTAPE_ANALYZE_READ_SELF_H
#define GBTAPE_ANALYZE_READ_SELF_H

#include "analyze/read/reader.h"

/* Line handlers, as dispatch.c describes them. */
bool read_spawn(struct reader *reader);
bool read_self(struct reader *reader);
bool read_location_update(struct reader *reader);
bool read_sensor(struct reader *reader);
bool read_weapon_change(struct reader *reader);
bool read_pickup(struct reader *reader);
bool read_inventory(struct reader *reader);
bool read_wall(struct reader *reader);
bool read_fall(struct reader *reader);
bool read_move(struct reader *reader);
bool read_keep_moving(struct reader *reader);
bool read_trigger(struct reader *reader);
bool read_stop(struct reader *reader);

#endif

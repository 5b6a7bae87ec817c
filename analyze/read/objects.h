/* What a batch shows of flags, balls, domination points and explosive ammo. */
#ifndef GBTAPE_ANALYZE_READ_OBJECTS_H
#define GBTAPE_ANALYZE_READ_OBJECTS_H

#include "analyze/read/reader.h"

/* Line handlers, as dispatch.c describes them. */
bool read_flag(struct fact_reader *reader);
bool read_ball(struct fact_reader *reader);
bool read_domination_point(struct fact_reader *reader);
bool read_nav_point_in_view(struct fact_reader *reader);
bool read_projectile(struct fact_reader *reader);

#endif

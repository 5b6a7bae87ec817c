/* Damage and deaths. */
#ifndef GBTAPE_ANALYZE_READ_COMBAT_H
#define GBTAPE_ANALYZE_READ_COMBAT_H

#include "analyze/read/reader.h"

/* Line handlers, as dispatch.c describes them. */
bool read_damage(struct fact_reader *reader);
bool read_hit(struct fact_reader *reader);
bool read_death(struct fact_reader *reader);
bool read_kill(struct fact_reader *reader);

#endif

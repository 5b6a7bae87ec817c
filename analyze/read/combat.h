/* Damage and deaths. */
#ifndef GBTAPE_ANALYZE_READ_COMBAT_H
#define GBTAPE_ANALYZE_READ_COMBAT_H

#include "analyze/read/reader.h"

/* Line handlers, as dispatch.c describes them. */
bool read_damage(struct reader *reader);
bool read_hit(struct reader *reader);
bool read_death(struct reader *reader);
bool read_kill(struct reader *reader);

#endif

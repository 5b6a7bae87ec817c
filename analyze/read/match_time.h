/* The lines that give the time, or that begin, pause or end a match. */
#ifndef GBTAPE_ANALYZE_READ_MATCH_TIME_H
#define GBTAPE_ANALYZE_READ_MATCH_TIME_H

#include "analyze/read/reader.h"

/* Line handlers, as dispatch.c describes them. */
bool read_time(struct reader *reader);
bool read_batch_start(struct reader *reader);
bool read_batch_end(struct reader *reader);
bool read_greeting(struct reader *reader);
bool read_restart(struct reader *reader);
bool read_map_change(struct reader *reader);
bool read_finish(struct reader *reader);
bool read_quit(struct reader *reader);
bool read_speed_change(struct reader *reader);
bool read_pause(struct reader *reader);

#endif

/* The lines that give the time, or that begin, pause or end a match. */
#ifndef GBTAPE_ANALYZE_READ_MATCH_TIME_H
#define GBTAPE_ANALYZE_READ_MATCH_TIME_H

#include "analyze/read/reader.h"

/* Line handlers, as dispatch.c describes them. */
bool read_time(struct fact_reader *reader);
bool read_batch_start(struct fact_reader *reader);
bool read_batch_end(struct fact_reader *reader);
bool read_greeting(struct fact_reader *reader);
bool read_restart(struct fact_reader *reader);
bool read_map_change(struct fact_reader *reader);
bool read_finish(struct fact_reader *reader);
bool read_quit(struct fact_reader *reader);
bool read_speed_change(struct fact_reader *reader);
bool read_pause(struct fact_reader *reader);

#endif

/* Reads the own player's state in each batch, and its commands. Few analyses need these. */
#ifndef GBTAPE_ANALYZE_READ_STATES_H
#define GBTAPE_ANALYZE_READ_STATES_H

#include "analyze/read/reader.h"

/* Call it after the line's usual handler. */
void states_note_line(struct fact_reader *reader, enum message_type type);

#endif

/* Reads the state of the witness's player in each batch, and its commands. Few analyses need that.
 */
#ifndef GBTAPE_ANALYZE_READ_STATES_H
#define GBTAPE_ANALYZE_READ_STATES_H

#include "analyze/read/reader.h"

/* Call it after the line's usual handler. */
void states_note_line(struct fact_reader *reader, enum message_type type);

#endif

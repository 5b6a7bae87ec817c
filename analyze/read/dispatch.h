/* Passes each of a connection's lines to the handler for its type. */
#ifndef GBTAPE_ANALYZE_READ_DISPATCH_H
#define GBTAPE_ANALYZE_READ_DISPATCH_H

#include "analyze/read/reader.h"

void dispatch_line(struct fact_reader *reader, struct typed_line *typed);

#endif

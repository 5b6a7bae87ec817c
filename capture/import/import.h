/* Adds traffic that was recorded some other way to a tape: all of it, or nothing. */
#ifndef GBTAPE_IMPORT_IMPORT_H
#define GBTAPE_IMPORT_IMPORT_H

#include "capture/import/request.h"
#include "lib/util/error.h"

/* A failure, or a request to stop, leaves the tape as it was. */
bool import_run(const struct import_request *request, struct import_result *result,
                struct error *error);

#endif

/* The tape that is imported into. Importers give it their input's own times, and it shifts them. */
#ifndef GBTAPE_IMPORT_DESTINATION_H
#define GBTAPE_IMPORT_DESTINATION_H

#include "capture/import/request.h"
#include "capture/import/source.h"
#include "lib/tape/write/writer.h"

struct destination {
    const struct import_request *request;
    struct writer *writer;
    int64_t earliest_origin_unix_us; /* among all the inputs; 0 if unknown */
    int64_t shift_us;                /* from the current input's times to the tape's */
    struct import_result result;
};

/*
 * Decides where on the tape the next input goes. `origin_unix_us` is the wall-clock time at the
 * input's time 0, or 0 if that is unknown; `first_us` is when its first connection starts.
 */
void destination_place(struct destination *destination, const struct source *source,
                       int64_t origin_unix_us, int64_t first_us);

struct track *destination_begin(struct destination *destination, struct connection connection);

bool destination_append(struct destination *destination, struct track *track, struct record record,
                        struct error *error);

void destination_end(struct destination *destination, struct track *track, int64_t time_us,
                     const char *ended_by, const char *ending);

#endif

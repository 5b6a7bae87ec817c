/* Each input format has an importer in a file of its own, and a row in import.c's table. */
#ifndef GBTAPE_IMPORT_IMPORTER_H
#define GBTAPE_IMPORT_IMPORTER_H

#include "capture/import/destination.h"
#include "capture/import/source.h"

struct importer {
    /* Whether a file with this start is of the format, even if it is damaged. */
    bool (*recognizes)(struct span head);

    /* The wall-clock time at the input's time 0, or 0. NULL if the format has none. */
    int64_t (*find_origin_unix_us)(const struct source *source);

    bool (*run)(const struct source *source, struct destination *destination, struct error *error);
};

extern const struct importer tape_importer;
extern const struct importer pcap_importer;
extern const struct importer transcript_importer;
extern const struct importer raw_importer;

/* Says what is wrong with the first row that a transcript could not have. */
bool transcript_importer_check(const struct source *source, struct error *error);

#endif

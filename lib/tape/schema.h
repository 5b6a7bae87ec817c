/* The SQL side of the format: what a new tape looks like, and whether a file is one. */
#ifndef GBTAPE_TAPE_SCHEMA_H
#define GBTAPE_TAPE_SCHEMA_H

#include <sqlite3.h>
#include <stdint.h>

#include "lib/util/buffer.h"
#include "lib/util/error.h"

/* As in schema.sql. */
enum { TAPE_APPLICATION_ID = 0x47425450, TAPE_FORMAT_VERSION = 3 };

/* Small pages make a short tape a small file. Larger ones take the recorder fewer writes. */
enum page_size { SMALL_PAGE_SIZE = 1024, LIVE_PAGE_SIZE = 4096 };

/* The bytes of a tape that holds nothing yet. */
bool schema_empty_tape(enum page_size page_size, struct buffer *image, struct error *error);

/*
 * Whether the tape's tables are exactly ours, with nothing attached to them. A view, trigger,
 * computed column or index in their place would be a stranger's SQL that runs when we read or
 * write.
 */
bool schema_check(sqlite3 *db, int64_t *version, struct error *error);

/* Makes a tape of an older version one of this version. Call it inside a transaction. */
bool schema_upgrade(sqlite3 *db, int64_t version, struct error *error);

#endif

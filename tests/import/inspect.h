/* What the import tests look at on a tape. */
#ifndef GBTAPE_TESTS_IMPORT_INSPECT_H
#define GBTAPE_TESTS_IMPORT_INSPECT_H

#include "lib/protocol/side.h"
#include "lib/tape/connection.h"
#include "tests/support/process.h"

/* Every record, a line each, as in "0.25 1 S BEG|END|" or "2 1 C <gap 5>". A '|' is a CRLF. */
const char *inspect_records(const char *tape);

/* One direction's bytes, with a '?' for each that a gap lost. */
struct span inspect_stream(const char *tape, int64_t connection, enum side side);

struct connection inspect_connection(const char *tape, int64_t id);

/* Runs a shell script in which "$0" is gbtape. */
#define SHELL(script) RUN("/bin/sh", "-c", script, build_path("gbtape"))

#endif

/* Reads a whole table whose b-tree may be damaged, or built to loop. */
#ifndef GBTAPE_TAPE_SCAN_H
#define GBTAPE_TAPE_SCAN_H

#include "lib/tape/rows.h"

/*
 * Calls `visit` with each sound row that can be reached, going round damaged pages. Returns
 * whether everything in the table was sound.
 */
bool scan_table(sqlite3 *db, enum table_id table,
                void (*visit)(void *context, int64_t rowid, const void *row), void *context);

/* Reads the tape's one header row. False if it is damaged or missing. */
bool scan_header(sqlite3 *db, struct header_row *header);

/* The size of the database file and its write-ahead log together. */
int64_t scan_file_bytes(sqlite3 *db);

#endif

/*
 * Put in front of each of the extension's sources. It turns their calls of SQLite into calls of the
 * copy that loaded the extension, since two copies in one process would undo each other's locks.
 */
#ifndef GBTAPE_ANALYZE_SQL_EXTENSION_API_H
#define GBTAPE_ANALYZE_SQL_EXTENSION_API_H

#include <sqlite3ext.h>

SQLITE_EXTENSION_INIT3

#endif

/* The loadable SQLite extension: the table `lines`, and the functions that go with it. */
#include "analyze/sql/extension/api.h"

#include "analyze/sql/lines.h"

SQLITE_EXTENSION_INIT1

/* SQLite works this name out from that of the file. */
__attribute__((visibility("default"))) int sqlite3_gbtape_init(sqlite3 *db, char **message,
                                                               const sqlite3_api_routines *api);

int sqlite3_gbtape_init(sqlite3 *db, char **message, const sqlite3_api_routines *api)
{
    SQLITE_EXTENSION_INIT2(api)
    (void)message;
    const int status = lines_add_table(db, NULL);
    return status == SQLITE_OK ? lines_add_functions(db) : status;
}

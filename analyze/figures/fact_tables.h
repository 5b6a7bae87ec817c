/* Adds rows to the tables of facts.sql. The first failure is kept, and reported at the end. */
#ifndef GBTAPE_ANALYZE_FIGURES_FACT_TABLES_H
#define GBTAPE_ANALYZE_FIGURES_FACT_TABLES_H

#include <math.h>

#include "lib/util/array.h"
#include "lib/util/clock.h"
#include "lib/util/lookup.h"
#include "lib/util/sql.h"

struct value {
    int type; /* SQLite's */
    union {
        int64_t integer;
        double real;
        const char *text;
    };
};

/* The values of a row. To store NULL, give REAL a NaN, TEXT a null pointer or ROW_ID a 0. */
#define INTEGER(number) ((struct value){SQLITE_INTEGER, .integer = (int64_t)(number)})
#define REAL(number) ((struct value){SQLITE_FLOAT, .real = round((double)(number)*100) / 100})
#define TEXT(string) ((struct value){SQLITE_TEXT, .text = (string)})
#define ROW_ID(id) ((struct value){(id) != 0 ? SQLITE_INTEGER : SQLITE_NULL, .integer = (id)})
#define NEW_ROW_ID ROW_ID(0)
#define TAPE_TIME(time_us) ((struct value){SQLITE_FLOAT, .real = clock_seconds(time_us)})

/* Three columns each. */
#define PLACE(vector) REAL((vector).x), REAL((vector).y), REAL((vector).z)
#define WHEN(at) REAL((at).game_time), TAPE_TIME((at).tape_us), INTEGER((at).connection)

/* Takes a value for each of the table's columns, and returns the row's id. */
#define ADD_ROW(tables, table, ...)                                                                \
    tables_add_row(tables, table, (const struct value[]){__VA_ARGS__, {.type = 0}})

/* The caller sets `db` and the fields that analysis_request has too. */
struct fact_tables {
    sqlite3 *db;
    bool wants_positions;
    bool wants_occupancy;
    bool wants_ticks;
    bool wants_floors;
    const struct navmesh *meshes;
    size_t mesh_count;
    struct lookup floors_by_level;
    int64_t graph_count; /* graphs have no table of their own to count them */
    ARRAY(struct inserter) inserters;
    struct error error;
};

int64_t tables_add_row(struct fact_tables *tables, const char *table, const struct value *values);

/* The id that the table's next row will get. */
int64_t tables_next_id(struct fact_tables *tables, const char *table);

/* Frees the statements. False if any row could not be added. */
bool tables_finish(struct fact_tables *tables, struct error *error);

#endif

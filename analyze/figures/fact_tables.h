/*
 * Rows for the tables of facts.sql, packed in memory. Any thread can make them, with no database.
 * Their ids count from 1, and move up past those of earlier rows when they are inserted.
 */
#ifndef GBTAPE_ANALYZE_FIGURES_FACT_TABLES_H
#define GBTAPE_ANALYZE_FIGURES_FACT_TABLES_H

#include <math.h>

#include "analyze/figures/needs.h"
#include "lib/util/buffer.h"
#include "lib/util/clock.h"

enum id_kind {
    ID_TAPE,
    ID_MATCH,
    ID_PLAYER,
    ID_KILL,
    ID_GRAPH,
    ID_POINT,
    ID_LINK,
    ID_EXPLOSION,
    ID_KINDS
};

/* How many ids of each kind have been used. */
struct fact_ids {
    int64_t used[ID_KINDS];
};

struct value {
    enum value_type {
        IS_END,
        IS_NULL,
        IS_INTEGER,
        IS_REAL,
        IS_TEXT,
        /* Those below are unpacked as one of those above. */
        IS_HUNDREDTHS,
        IS_ID, /* plus its kind */
    } type;
    union {
        int64_t integer;
        double real;
        const char *text;
    };
};

/* The values of a row. To store NULL, give REAL a NaN, TEXT a null pointer, and the next two a 0.
 */
#define INTEGER(number) ((struct value){IS_INTEGER, .integer = (int64_t)(number)})
#define REAL(number) ((struct value){IS_HUNDREDTHS, .real = (double)(number)})
#define TEXT(string) ((struct value){IS_TEXT, .text = (string)})
#define POSITIVE(number) ((struct value){(number) != 0 ? IS_INTEGER : IS_NULL, .integer = (number)})
#define ID(kind, id) ((struct value){(enum value_type)(IS_ID + ID_##kind), .integer = (id)})
#define THIS_TAPE ID(TAPE, 1)
#define TAPE_TIME(time_us) ((struct value){IS_REAL, .real = clock_seconds(time_us)})

/* Three columns each. */
#define PLACE(vector) REAL((vector).x), REAL((vector).y), REAL((vector).z)
#define WHEN(at) REAL((at).game_time), TAPE_TIME((at).tape_us), INTEGER((at).connection)

/* Takes a value for each of the table's columns. The table's name must last. */
#define ADD_ROW(tables, table, ...)                                                                \
    tables_add_row(tables, table, (const struct value[]){__VA_ARGS__, {.type = IS_END}})

enum { MOST_COLUMNS = 32 };

struct fact_table {
    const char *name;
    bool is_needed;
    size_t column_count;
    size_t row_count;
    ARRAY(struct buffer) frames; /* the earlier rows of a long table, in zstd */
    struct buffer rows;
};

/* Zeroed, it is empty, and keeps the rows of every table. */
struct fact_tables {
    const struct needs *needs; /* if it is set, rows of other tables are dropped */
    struct fact_ids ids;
    ARRAY(struct fact_table) tables;
};

void tables_add_row(struct fact_tables *tables, const char *table, const struct value *values);

/* Returns the first of `count` new ids. */
int64_t tables_take_ids(struct fact_tables *tables, enum id_kind kind, size_t count);

/* Whether it is worth making rows for that table. */
bool tables_need(struct fact_tables *tables, const char *table);

/* NULL if it has no rows. */
const struct fact_table *tables_find(const struct fact_tables *tables, const char *table);

/* Compresses the rows of the large tables, for a caller that will keep them long. */
void tables_compress_large(struct fact_tables *tables);
void tables_free_all_but_large(struct fact_tables *tables);
void tables_free(struct fact_tables *tables);

/* Unpacks one table. The caller sets `table`, and `before` to the ids that earlier rows have used.
 */
struct row_reader {
    const struct fact_table *table;
    struct fact_ids before;
    struct value values[MOST_COLUMNS]; /* of the current row */

    size_t parts_read;
    struct buffer frame;
    struct span rest;
};

/* It frees its memory when it comes to the end. */
bool row_reader_next(struct row_reader *reader);

#endif

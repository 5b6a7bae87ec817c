/* Lays cells out in columns for a terminal. */
#ifndef GBTAPE_UTIL_TABLE_H
#define GBTAPE_UTIL_TABLE_H

#include "lib/util/array.h"
#include "lib/util/buffer.h"

/* The caller sets `out` and `width`, adds the columns, and then adds the cells row by row. */
struct table {
    FILE *out;

    /*
     * With a width, headings wrap, long text is cut, a column with nothing in it is left out, and
     * the columns that do not fit follow in a table of their own. With 0, all is printed in full.
     */
    size_t width;

    ARRAY(struct table_column) columns;
    ARRAY(struct table_cell) cells;
    struct buffer text;
    bool has_begun;
};

void table_add_column(struct table *table, struct span heading);

/* Any bytes: they are made printable. */
void table_add_text(struct table *table, struct span text);

/* Likewise, but never cut. */
void table_add_uncut_text(struct table *table, struct span text);

/* A number, or a mark such as "?". A column of these is aligned to the right, and at the point. */
void table_add_number(struct table *table, struct span digits);

/* Prints what is left, and frees the table. */
void table_finish(struct table *table);

/* The width of the terminal that `out` is, or 100 if it is none. */
size_t table_width_for(FILE *out);

#endif

/* Each name against each other, as a square table. */
#ifndef GBTAPE_ANALYZE_OUTPUT_MATRIX_H
#define GBTAPE_ANALYZE_OUTPUT_MATRIX_H

#include <stdint.h>
#include <stdio.h>

#include "lib/util/span.h"

/* Twice what the game lets play at once. */
enum { MATRIX_MOST_NAMES = 64 };

struct matrix_style {
    const char *rows_heading;
    const char *columns_heading;
    const char *empty_cell;
};

/* The caller sets `style`. */
struct matrix {
    const struct matrix_style *style;
    char *names[MATRIX_MOST_NAMES];
    size_t count;
    char *cells[MATRIX_MOST_NAMES][MATRIX_MOST_NAMES];
    int64_t cells_left_out;
};

void matrix_add(struct matrix *matrix, struct span row_name, struct span column_name,
                struct span cell);

/* Prints and frees it. */
void matrix_finish(struct matrix *matrix, FILE *out);

#endif

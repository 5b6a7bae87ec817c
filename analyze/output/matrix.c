#include "analyze/output/matrix.h"

#include <inttypes.h>

#include "lib/util/table.h"

/* MATRIX_MOST_NAMES if there is no room for another. */
static size_t index_of(struct matrix *matrix, struct span name)
{
    size_t index = 0;

    while (index < matrix->count && !span_equal(span_of(matrix->names[index]), name))
        index++;
    if (index == matrix->count && index < MATRIX_MOST_NAMES)
        matrix->names[matrix->count++] = span_dup(name);
    return index;
}

void matrix_add(struct matrix *matrix, struct span row_name, struct span column_name,
                struct span cell)
{
    const size_t row = index_of(matrix, row_name);
    const size_t column = index_of(matrix, column_name);

    if (row < MATRIX_MOST_NAMES && column < MATRIX_MOST_NAMES && matrix->cells[row][column] == NULL)
        matrix->cells[row][column] = span_dup(cell);
    else
        matrix->cells_left_out++;
}

void matrix_finish(struct matrix *matrix, FILE *out)
{
    struct table table = {.out = out, .width = table_width_for(out)};
    struct buffer cell = {0};

    table_add_column(&table, span_of(matrix->style->rows_heading));
    for (size_t column = 0; column < matrix->count; column++, cell.size = 0) {
        buffer_printf(&cell, "%s(%zu)", column == 0 ? matrix->style->columns_heading : "",
                      column + 1);
        table_add_column(&table, buffer_span(&cell));
    }
    for (size_t row = 0; row < matrix->count; row++, cell.size = 0) {
        buffer_printf(&cell, "(%zu) %s", row + 1, matrix->names[row]);
        table_add_text(&table, buffer_span(&cell));
        for (size_t column = 0; column < matrix->count; column++) {
            char *const text = matrix->cells[row][column];

            table_add_number(&table, span_of(text != NULL ? text : matrix->style->empty_cell));
            free(text);
        }
        free(matrix->names[row]);
    }
    table_finish(&table);
    buffer_free(&cell);
    if (matrix->cells_left_out > 0)
        fprintf(out, "and %" PRId64 " more pairs; --format csv lists all\n",
                matrix->cells_left_out);
}

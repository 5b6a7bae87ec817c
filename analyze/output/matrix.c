#include "analyze/output/matrix.h"

#include <inttypes.h>

#include "analyze/output/table.h"

/* MATRIX_MOST_PLAYERS if there is no room for another. */
static size_t index_of(struct matrix *matrix, struct span name)
{
    size_t index = 0;

    while (index < matrix->count && !span_equal(span_of(matrix->names[index]), name))
        index++;
    if (index == matrix->count && index < MATRIX_MOST_PLAYERS)
        matrix->names[matrix->count++] = span_dup(name);
    return index;
}

void matrix_add(struct matrix *matrix, struct span killer, struct span victim, int64_t kills)
{
    const size_t row = index_of(matrix, killer);
    const size_t column = index_of(matrix, victim);

    if (row < MATRIX_MOST_PLAYERS && column < MATRIX_MOST_PLAYERS)
        matrix->kills[row][column] += kills;
    else
        matrix->kills_left_out += kills;
}

void matrix_finish(struct matrix *matrix, FILE *out)
{
    struct table table = {.out = out, .width = table_width_for(out)};
    struct buffer cell = {0};

    table_add_column(&table, SPAN("Killer"));
    for (size_t column = 0; column < matrix->count; column++, cell.size = 0) {
        buffer_printf(&cell, "%s(%zu)", column == 0 ? "Victim " : "", column + 1);
        table_add_column(&table, buffer_span(&cell));
    }
    for (size_t row = 0; row < matrix->count; row++, cell.size = 0) {
        buffer_printf(&cell, "(%zu) %s", row + 1, matrix->names[row]);
        table_add_text(&table, buffer_span(&cell));
        for (size_t column = 0; column < matrix->count; column++) {
            cell.size = 0;
            buffer_printf(&cell, "%" PRId64, matrix->kills[row][column]);
            table_add_number(&table, buffer_span(&cell));
        }
        free(matrix->names[row]);
    }
    table_finish(&table);
    buffer_free(&cell);
    if (matrix->kills_left_out > 0)
        fprintf(out, "and %" PRId64 " more; --format csv lists all\n", matrix->kills_left_out);
}

/* Who killed whom, as a square table. Zeroed, it is empty. */
#ifndef GBTAPE_ANALYZE_OUTPUT_MATRIX_H
#define GBTAPE_ANALYZE_OUTPUT_MATRIX_H

#include <stdint.h>
#include <stdio.h>

#include "lib/util/span.h"

/* Twice what the game lets play at once. */
enum { MATRIX_MOST_PLAYERS = 64 };

struct matrix {
    char *names[MATRIX_MOST_PLAYERS];
    size_t count;
    int64_t kills[MATRIX_MOST_PLAYERS][MATRIX_MOST_PLAYERS];
    int64_t kills_left_out;
};

void matrix_add(struct matrix *matrix, struct span killer, struct span victim, int64_t kills);

/* Prints and frees it. */
void matrix_finish(struct matrix *matrix, FILE *out);

#endif

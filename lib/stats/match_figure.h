/* One figure of a bot in one match, as the analysis hands it to a comparison. */
#ifndef GBTAPE_STATS_MATCH_FIGURE_H
#define GBTAPE_STATS_MATCH_FIGURE_H

#include <stdbool.h>

#include "lib/util/array.h"

/* It holds no pointer, so that it can pass from one process to another as bytes. */
struct match_figure {
    char name[64];
    double value; /* NaN if it is unknown */
    bool is_more_better;
    char words[128]; /* a weakness, as a format for the figure, a better one, and the weapon */
    char weapon[32];
};

typedef ARRAY(struct match_figure) match_figure_list;

#endif

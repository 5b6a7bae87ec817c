/* The figures of the bot for which a rematch was played. */
#ifndef GBTAPE_ANALYZE_OUTPUT_BOT_FIGURES_H
#define GBTAPE_ANALYZE_OUTPUT_BOT_FIGURES_H

#include "lib/stats/match_figure.h"
#include "lib/util/error.h"

/*
 * Adds that of `expression` first, unless that is NULL. It is a user's SQL on player_stats. With
 * no tape, it only checks the expression.
 */
bool bot_figures_read(const char *tape, const char *expression, match_figure_list *figures,
                      struct error *error);

#endif

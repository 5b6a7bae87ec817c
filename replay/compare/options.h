/* What the user asks of a comparison, and what it needs of the analysis. */
#ifndef GBTAPE_REPLAY_COMPARE_OPTIONS_H
#define GBTAPE_REPLAY_COMPARE_OPTIONS_H

#include "lib/bot/process/launch.h"
#include "lib/stats/match_figure.h"
#include "replay/rematch/match_plan.h"

/* The report on more would be slow to open, and its coaching no surer. */
enum { MOST_PAIRS_IN_REPORT = 12 };

enum compared_bot { BASE_BOT, NEW_BOT, COMPARED_BOTS };

static inline const char *compared_bot_name(enum compared_bot bot)
{
    return bot == BASE_BOT ? "base" : "new";
}

struct compare_options {
    struct match_plan *const *plans; /* one for each tape */
    size_t plan_count;
    struct bot_options bots[COMPARED_BOTS];
    int64_t seed; /* of the first pair; the others count on from it */
    int64_t most_pairs;
    size_t jobs;            /* 0 to let it choose */
    const char *figure;     /* the user's SQL; NULL for what wins the game */
    double margin;          /* or MARGIN_BY_SCATTER */
    const char *folder;     /* for the tapes and the report; may be NULL */
    const char *junit_path; /* may be NULL */
    bool prints_json;

    /* As bot_figures_read. */
    bool (*read_figures)(const char *tape, const char *expression, match_figure_list *figures,
                         struct error *error);
    bool (*write_report)(char *const *tapes, size_t count, const char *roster, const char *path,
                         struct error *error);
};

#endif

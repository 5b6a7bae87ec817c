/* A match as a whole: its dialect, its start and end, and the connections that saw it. */
#ifndef GBTAPE_ANALYZE_MATCH_SUMMARY_H
#define GBTAPE_ANALYZE_MATCH_SUMMARY_H

#include "analyze/match/match.h"

enum dialect { UT2004, UT3, UDK, UE2, ORIGINAL, USARSIM };

/* What all the witnesses of a match add up to. */
struct summary {
    int64_t start_us;
    int64_t end_us;
    unsigned dialect_hints;
    enum ending ending;
    bool follows_restart;
    bool has_player; /* a control connection is not told of deaths */
    enum dialect dialect;
};

/* The tape that witnesses were read from. */
struct origin {
    const char *path;
    int64_t unix_us; /* at tape time 0, or 0 if that is unknown */
};

struct summary summary_make(const witness_list *witnesses);

/* Needs the players and the merged kills. */
void summary_store(const struct match *match, struct origin tape, const struct summary *summary);

/* Takes the witness's findings from it. Either id may be 0. */
void summary_store_lint(struct facts *facts, struct origin tape, int64_t match_id,
                        int64_t player_id, struct witness *witness);

#endif

/* A match as a whole: its dialect, its start and end, and the connections that saw it. */
#ifndef GBTAPE_ANALYZE_MATCH_SUMMARY_H
#define GBTAPE_ANALYZE_MATCH_SUMMARY_H

#include "analyze/match/match.h"
#include "lib/util/tasks.h"

/* What all the connections of a match add up to. */
struct summary {
    int64_t start_us;
    const char *server; /* where its first bot connected; or NULL */
    unsigned dialect_hints;
    bool follows_restart;
    bool has_open_connection;
    bool has_player; /* a control connection is not told of deaths */
    enum dialect dialect;
};

/* The tape that the facts were read from. */
struct tape_info {
    const char *path;
    int64_t unix_us;         /* at tape time 0, or 0 if that is unknown */
    int64_t guessed_unix_us; /* the same, by the time of its file */
    bool is_recording;
    bool keeps_only_scores; /* see past.h */
    struct floors *floors;  /* NULL unless they are wanted */
    struct task_pool *pool;
};

struct summary summary_make(const facts_list *connections);

/* Needs the players and the merged kills. */
void summary_store(const struct match *match, struct tape_info tape, const struct summary *summary);

#endif

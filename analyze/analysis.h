/*
 * Tapes in, a scratch SQLite database out. facts.sql describes its tables and statistics.sql its
 * views. Every output reads those, so a figure has one definition. No tape is ever written to.
 *
 * Only what the output needs is worked out (needs.h). Threads decode blocks, read connections and
 * turn the matches of several tapes into rows (tape_rows.h), while the caller's thread inserts the
 * rows in the order of the tapes. So the result is the same however many threads there are.
 */
#ifndef GBTAPE_ANALYZE_ANALYSIS_H
#define GBTAPE_ANALYZE_ANALYSIS_H

#include "analyze/figures/inserter.h"
#include "analyze/tape_rows.h"

struct analysis_request {
    char *const *paths; /* of tapes; with none, the tables are there but empty */
    size_t path_count;
    struct needs needs;      /* the analysis adds to them, and the caller frees them */
    const char *roster_path; /* may be NULL */
    struct floors *floors;   /* may be NULL */
    bool holds_large_tables; /* their rows stay packed, in `held`, for the caller to pick from */
};

/* Some of a tape's rows, and the ids that earlier rows have used. */
struct held_rows {
    struct fact_tables tables;
    struct fact_ids before;
};

struct analysis {
    sqlite3 *db; /* in memory, or beyond its cache in a file without a name */
    const struct analysis_request *request;
    size_t flaw_count; /* as tape_flaw_count has it, over all the tapes */
    bool is_live;      /* one of them is still being recorded */
    ARRAY(struct held_rows) held;

    bool owns_held;
    bool has_skipped;
    struct inserter *inserter;
    struct fact_ids ids;
};

/* On failure it is closed already. The request must outlive the analysis. */
bool analysis_open(struct analysis *analysis, struct analysis_request *request,
                   struct error *error);
void analysis_close(struct analysis *analysis);

/* Whether those name any table or view of an analysis. */
bool analysis_is_needed(const struct needs *needs);

/* The steps of analysis_open, for a caller that keeps rows from one analysis to the next. */

/* Completes the request's needs. The caller frees the pool. */
struct row_settings analysis_plan(struct analysis_request *request);

/* After this, and after any failure, the analysis must be closed. */
bool analysis_begin(struct analysis *analysis, const struct analysis_request *request,
                    struct error *error);

/* The rows of the tape with that index in `paths`. Those that are skipped still use up their ids.
 */
void analysis_add(struct analysis *analysis, const struct fact_tables *rows, size_t tape);
void analysis_skip(struct analysis *analysis, const struct fact_tables *rows);

/* Works out the statistics. */
bool analysis_finish(struct analysis *analysis, struct error *error);

#endif

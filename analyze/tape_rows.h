/* Turns one tape into rows of facts, a step at a time. Another thread may take the step. */
#ifndef GBTAPE_ANALYZE_TAPE_ROWS_H
#define GBTAPE_ANALYZE_TAPE_ROWS_H

#include "analyze/match/floors.h"
#include "analyze/read/tape_facts.h"

/* What all the tapes of an analysis have in common. */
struct row_settings {
    const struct needs *needs; /* complete */
    struct floors *floors;     /* may be NULL */
    bool compresses_large_tables;
    bool follows;           /* a match that is still being recorded is left for later steps */
    bool keeps_only_scores; /* of the past of such a match; see past.h */
    struct task_pool *pool;
};

/* The caller sets `settings` and `path`, which must last. */
struct tape_rows {
    const struct row_settings *settings;
    const char *path;

    /* What the last step gave. The caller takes over `rows`. */
    struct fact_tables rows;
    bool has_failed;
    struct error error;
    bool is_at_end;
    bool is_live; /* the tape is still being recorded */
    size_t flaw_count;

    struct task task;
    struct tape *tape;
    struct tape_facts *facts;
    facts_list waiting; /* for the rest of their match */
};

/* A step reads a period of the tape, and gives the rows of the matches that are then complete. */
void tape_rows_start_step(struct tape_rows *reader);
void tape_rows_finish_step(struct tape_rows *reader);

/*
 * At the end of a live tape that is followed: the rows that the rest would give if the recording
 * ended now. It closes the file until tape_rows_resume, so that the recorder can close it too.
 */
struct fact_tables tape_rows_pause(struct tape_rows *reader);

enum tape_news {
    TAPE_IS_UNCHANGED, /* so it stays paused */
    TAPE_HAS_GROWN,    /* so it takes further steps */
    TAPE_IS_LOST,      /* its file is gone, or holds another recording */
};

enum tape_news tape_rows_resume(struct tape_rows *reader);

void tape_rows_free(struct tape_rows *reader);

#endif

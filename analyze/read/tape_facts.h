/* Reads a tape's connections into witnesses, one stretch of time after another. */
#ifndef GBTAPE_ANALYZE_READ_TAPE_FACTS_H
#define GBTAPE_ANALYZE_READ_TAPE_FACTS_H

#include "analyze/read/connection_facts.h"
#include "lib/tape/read/tape.h"

struct tape_facts;

struct tape_facts *tape_facts_open(struct tape *tape, enum detail detail);

/*
 * Reads on, and appends the witnesses that are complete, for the caller to free. All that begin
 * before `*complete_us` have then been given; it is NEVER once the tape has been read.
 */
bool tape_facts_read(struct tape_facts *job, facts_list *complete, int64_t *complete_us,
                     struct error *error);

/* The witnesses' names last until this. */
void tape_facts_close(struct tape_facts *job);

#endif

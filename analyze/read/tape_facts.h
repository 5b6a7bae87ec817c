/* Reads a tape into connection_facts, one period of time after another, to bound the memory. */
#ifndef GBTAPE_ANALYZE_READ_TAPE_FACTS_H
#define GBTAPE_ANALYZE_READ_TAPE_FACTS_H

#include "analyze/read/connection_facts.h"
#include "lib/tape/read/tape.h"
#include "lib/util/tasks.h"

struct tape_facts;

/* If it `follows`, a connection that is still being recorded stays open at the tape's end. */
struct tape_facts *tape_facts_open(struct tape *tape, struct detail detail, bool follows,
                                   struct task_pool *pool);

/*
 * Reads the next period, and appends the connection_facts that have ended, for the caller to free.
 * All that began before `*complete_us` have then been given. That is NEVER if no more can come.
 */
bool tape_facts_read(struct tape_facts *all, facts_list *complete, int64_t *complete_us,
                     struct error *error);

/* Whether it has read all that the tape holds now. */
bool tape_facts_is_at_end(const struct tape_facts *all);

/* At the end, and after the tape was reopened: lets it read on. False if that is another recording.
 */
bool tape_facts_take_in_more(struct tape_facts *all);

/* Appends a copy of the facts of each connection that is still open. */
void tape_facts_copy_open(const struct tape_facts *all, facts_list *copies);

/* This frees the names, connections and runs that the facts point to. */
void tape_facts_close(struct tape_facts *all);

#endif

/* Finds the matches on a tape: which connections saw the same one. */
#ifndef GBTAPE_ANALYZE_MATCH_GROUP_H
#define GBTAPE_ANALYZE_MATCH_GROUP_H

#include "analyze/read/connection_facts.h"

typedef ARRAY(facts_list) group_list;

/*
 * Returns the matches that no connection from `complete_us` on can join. The matches are in time
 * order, and so are the connections of each. The caller frees each list, and the list of lists.
 * Their facts, and the facts that belong to no match, move from `waiting` to `taken`.
 */
group_list group_by_match(facts_list *waiting, int64_t complete_us, facts_list *taken);

#endif

/* Finds the matches on a tape: which witnesses saw the same one. */
#ifndef GBTAPE_ANALYZE_MATCH_GROUP_H
#define GBTAPE_ANALYZE_MATCH_GROUP_H

#include "analyze/read/connection_facts.h"

typedef ARRAY(facts_list) group_list;

/*
 * Gives the matches that no witness from `complete_us` on can join, in time order, as are the
 * witnesses of each. The caller frees each list, and the list of them. Those witnesses, and those
 * that are of no match, move from `waiting` to `taken`.
 */
group_list group_by_match(facts_list *waiting, int64_t complete_us, facts_list *taken);

#endif

/* Finds the matches on a tape: which witnesses saw the same one. */
#ifndef GBTAPE_ANALYZE_MATCH_GROUP_H
#define GBTAPE_ANALYZE_MATCH_GROUP_H

#include "analyze/read/witness.h"

typedef ARRAY(witness_list) group_list;

/* In time order, as are the witnesses of each. The caller frees each list, and the list of them. */
group_list group_witnesses(const witness_list *witnesses);

#endif

/* When a match ended, and how each player and connection left it. */
#ifndef GBTAPE_ANALYZE_MATCH_ENDINGS_H
#define GBTAPE_ANALYZE_MATCH_ENDINGS_H

#include "analyze/match/match.h"

/* Values of `ending` in the table `connections`. */
#define LEAVING_FINISHED "finished"
#define LEAVING_CRASHED "crashed"
#define LEAVING_DROPPED "dropped"
#define LEAVING_KICKED "kicked"
#define LEAVING_QUIT "quit"

/* Sets the match's ending, finish and end. */
void endings_find(struct match *match);

/* Drops the batches that observers and controls get after the finish. Call kills_merge first. */
void endings_trim_after_finish(struct match *match);

/* Sets `leaving` of the players and of the connections. */
void endings_find_leavings(const struct match *match);

/* For a connection that saw no match; NULL if the tape cannot tell. */
const char *endings_leaving_without_match(const struct connection_facts *facts);

#endif

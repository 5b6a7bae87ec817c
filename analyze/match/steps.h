/*
 * The steps that turn the facts of a match into table rows. matches.c calls them, some of them
 * side by side. Each is in the file that its name starts with.
 */
#ifndef GBTAPE_ANALYZE_MATCH_STEPS_H
#define GBTAPE_ANALYZE_MATCH_STEPS_H

#include "analyze/match/match.h"

/*
 * Lists the players, without spectators and with a bot that reconnected as one player. Those that
 * have a connection come first, in the order of their connections.
 */
void player_list_make(struct match *match);

/* Gives each player its facts, without those that two of its connections both reported. */
void player_facts_merge(const struct match *match);

/* Lists each death once, however many connections reported it. */
void kills_merge(struct match *match);

/*
 * Pairs each victim's DAM with its attacker's HIT, so that a hit counts once. A fatal hit can add
 * the weapon to its kill, so kills_store comes after this.
 */
void hits_store(struct match *match);
void kills_store(const struct match *match);

/* The hits summed up for each pair of players and for each kill, which SQL does far more slowly. */
void hit_sums_store(const struct match *match);

/* A player's lives, where it spent them and with which weapon. */
void lives_store(const struct match *match, const struct match_player *player);

/* Which points and links of the map a player covered, and how direct its routes were. */
void routes_store(const struct match *match, const struct match_player *player);

/* A player's place at round game times, by which copies.sql knows a match that it has seen. */
void checkpoints_store(const struct match *match, const struct match_player *player);

/* Where a bot was told to move but did not. */
void stuck_store(const struct match *match, const struct match_player *player);

/* A player's shots, fights and use of weapons. Unless its states were read, it stores nothing. */
void habits_store(const struct match *match, const struct match_player *player);

/* A row for each batch, sighting and command of a player. */
void batches_store(const struct match *match, const struct match_player *player);

/* The scores that the server sent. */
void scores_store(const struct match *match);

/* Takes, drops and captures. The server sends only states, so these come from their changes. */
void objectives_store(const struct match *match);

/* When boxes of the Explosive Ammo mutator went off. */
void explosions_store(const struct match *match);

/* Where the server fell behind: its clock ran slower against the tape's than usual. */
void lags_store(const struct match *match);

#endif

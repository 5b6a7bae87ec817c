/* Who is in the game: names, teams, scores and sightings. */
#ifndef GBTAPE_ANALYZE_READ_PEOPLE_H
#define GBTAPE_ANALYZE_READ_PEOPLE_H

#include "analyze/read/reader.h"

/* Adds a player to `reader->facts->people`, and returns its id; NULL if the id is no player's. */
const char *people_add_player(struct fact_reader *reader, enum attribute_name id);

/* Sets the player that the connection plays or watches. The result lasts until one is added. */
struct known_player *people_set_self(struct fact_reader *reader, const char *id);

/* Lets the player of the connection's previous match, which may be NULL, play on in this one. */
void people_keep_self(struct fact_reader *reader, const char *id);

/* Notes the Name and the Team that the current line gives the person. */
void people_describe(struct fact_reader *reader, struct known_player *who);

#endif

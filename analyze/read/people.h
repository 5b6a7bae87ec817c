/* Who is in the game: names, teams, scores and sightings. */
#ifndef GBTAPE_ANALYZE_READ_PEOPLE_H
#define GBTAPE_ANALYZE_READ_PEOPLE_H

#include "analyze/read/reader.h"

/* Adds a player to `reader->facts->people`, and returns its id; NULL if the id is no player's. */
const char *people_add_player(struct fact_reader *reader, struct span id);

/* Sets the player that the connection plays or watches. The result lasts until one is added. */
struct known_player *people_set_self(struct fact_reader *reader, struct span id);

/* Notes a person's name and team. */
void people_describe(struct fact_reader *reader, struct known_player *who, struct span name,
                     struct span team);

#endif

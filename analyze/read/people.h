/* Who is in the game: names, teams, scores and sightings. */
#ifndef GBTAPE_ANALYZE_READ_PEOPLE_H
#define GBTAPE_ANALYZE_READ_PEOPLE_H

#include "analyze/read/reader.h"

/* Adds the person to `reader->facts->people`. NULL for no id. Valid until the next call. */
struct known_player *people_add(struct fact_reader *reader, struct span id,
                                enum participation participation);

/* As people_add, for someone who takes part; gives only the id. */
const char *people_add_player(struct fact_reader *reader, struct span id);

/* Sets the player that the connection plays or watches. */
struct known_player *people_set_self(struct fact_reader *reader, struct span id);

/* Notes a person's name and team. */
void people_describe(struct fact_reader *reader, struct known_player *who, struct span name,
                     struct span team);

#endif

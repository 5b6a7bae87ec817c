/* Who is in the game: names, teams, scores and sightings. */
#ifndef GBTAPE_ANALYZE_READ_PEOPLE_H
#define GBTAPE_ANALYZE_READ_PEOPLE_H

#include "analyze/read/reader.h"

/* Makes the player one of the witness's people. NULL for no id. It lasts until the next call. */
struct known_player *people_add(struct fact_reader *reader, struct span id,
                                enum participation participation);

/* As people_add, for someone who takes part; gives only the id. */
const char *people_add_player(struct fact_reader *reader, struct span id);

/* Says whom the connection plays or watches. */
struct known_player *people_set_self(struct fact_reader *reader, struct span id);

void people_describe(struct fact_reader *reader, struct known_player *who, struct span name,
                     struct span team);

/* Line handlers, as dispatch.c describes them. */
bool read_init(struct fact_reader *reader);
bool read_inited(struct fact_reader *reader);
bool read_join(struct fact_reader *reader);
bool read_departure(struct fact_reader *reader);
bool read_player(struct fact_reader *reader);
bool read_player_score(struct fact_reader *reader);
bool read_team_score(struct fact_reader *reader);
bool read_game_status(struct fact_reader *reader);

#endif

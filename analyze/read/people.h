/* Who is in the game: names, teams, scores and sightings. */
#ifndef GBTAPE_ANALYZE_READ_PEOPLE_H
#define GBTAPE_ANALYZE_READ_PEOPLE_H

#include "analyze/read/reader.h"

/* Makes the player one of the witness's people. NULL for no id. It lasts until the next call. */
struct known_player *people_add(struct reader *reader, struct span id, enum role role);

/* As people_add, for someone who takes part; gives only the id. */
const char *people_add_player(struct reader *reader, struct span id);

/* Says whom the connection plays or watches. */
struct known_player *people_set_self(struct reader *reader, struct span id);

void people_describe(struct reader *reader, struct known_player *who, struct span name,
                     struct span team);

/* Line handlers, as dispatch.c describes them. */
bool read_init(struct reader *reader);
bool read_inited(struct reader *reader);
bool read_join(struct reader *reader);
bool read_departure(struct reader *reader);
bool read_player(struct reader *reader);
bool read_player_score(struct reader *reader);
bool read_team_score(struct reader *reader);
bool read_game_status(struct reader *reader);

#endif

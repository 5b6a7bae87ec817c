/*
 * What a tape says about its match: the map, the rules and who played. The caller hands over the
 * tape's lines in order, and then finishes it. Any number of servers can then play it, one at a
 * time.
 */
#ifndef GBTAPE_WORLD_SERVER_SCENARIO_H
#define GBTAPE_WORLD_SERVER_SCENARIO_H

#include "lib/protocol/side.h"
#include "lib/world/rules/state.h"
#include "lib/world/server/description.h"

/* In the real game a second on the wall is this many game seconds. Time limits are on the wall. */
#define GAME_TIME_RATE 1.1

struct listed_player {
    const char *id;
    const char *name;   /* the first that it had; NULL if it was never told */
    int team;           /* or NO_TEAM */
    int64_t connection; /* that it played on; 0 if the tape has none of its own */
    bool is_spectator;
    bool has_left; /* the next to join takes its place in the list */
};

struct scenario {
    /* For the caller to read, once it is finished. */
    struct level *level;
    struct map *map;
    struct game_rules rules;
    ARRAY(struct listed_player) players;
    ARRAY(const char *) not_modelled; /* mutators and classes of items, by name */

    struct name_pool pool;
    struct names names;
    struct description description;
    ARRAY(struct open_handshake) open_handshakes;
    unsigned dialect_hints;
    bool has_lines;
    bool is_past_its_map;
};

struct scenario *scenario_new(void);
void scenario_free(struct scenario *scenario);

/* The map is that of the first handshake which has a graph. */
void scenario_note(struct scenario *scenario, int64_t connection, enum side side, struct span line);

/*
 * Builds the map alone, which serves for paths and drawing in any game type. `mesh` may be NULL,
 * and is not needed afterwards.
 */
bool scenario_build_map(struct scenario *scenario, const struct navmesh *mesh, struct error *error);

/* Builds the map and sets the rules. It refuses other dialects and game types by name. */
bool scenario_finish(struct scenario *scenario, const struct navmesh *mesh, struct error *error);

#endif

/*
 * A game server in the test's own process, on a small made-up map. storeys.txt has its points, and
 * this is how they lie, from above. Those in capitals are 500 units up.
 *
 *                                 HighGate
 *              RAMP ---- TOP ---- GALLERY ---- CORNER
 *               |        Lift        |           :
 *               |       Landing      |          Pad
 *               |         |        BRIDGE ..     |          The bridge is above Middle, and a drop
 *   RedBase - RedStart - West ---- Middle ---- East - BlueStart - BlueBase         leads to East.
 *                         |                      |
 *                     SouthWest ~~ South -- SouthEast       ~~ and the way to the Ledge are jumps.
 *                                    |           ~~
 *                                 LowGate      Ledge        The two gates are teleporters.
 */
#ifndef GBTAPE_TESTS_WORLD_GAME_H
#define GBTAPE_TESTS_WORLD_GAME_H

#include "lib/world/server/server.h"
#include "tests/support/test.h"

/* The attributes of NFO. */
#define DEATHMATCH "{Gametype BotDeathMatch} {FragLimit 0} {TimeLimit 0}"
#define TEAM_GAME "{Gametype BotTeamGame} {GoalTeamScore 0} {TimeLimit 0} {WeaponStay True}"
#define BASES " {RedBaseLocation -2000,0,0} {BlueBaseLocation 2000,0,0}"
#define FLAG_GAME "{Gametype BotCTFGame} {GoalTeamScore 0} {TimeLimit 0}" BASES

/* The lines of the map's handshake, with LF between them. */
const char *storeys_handshake(const char *rules);

/* A scenario that has been given these lines from the server, and is yet to be finished. */
struct scenario *scenario_of(const char *lines);

struct scenario *storeys_scenario(const char *rules);
struct game_server *start_game_on(struct scenario *scenario);
struct game_server *start_game(const char *rules);

/* A bot that stands at that place with its weapon drawn, and has taken its output. */
struct game_connection *join_at(struct game_server *game, const char *place, const char *more);

const char *take(struct game_connection *connection);

/* Sends commands, with CRLF between them, and returns what has come by then. */
const char *tell(struct game_server *game, struct game_connection *connection,
                 const char *commands);

void run_for(struct game_server *game, double seconds);

/* The last line of a type in some output, which must have one; and one of its attributes. */
const char *last_line(const char *output, const char *type);
const char *attribute(const char *line, const char *name);

#endif

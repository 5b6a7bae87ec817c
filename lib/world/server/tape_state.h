/* Writes what a tape's lines tell of players, items, flags and scores into the world. */
#ifndef GBTAPE_WORLD_SERVER_TAPE_STATE_H
#define GBTAPE_WORLD_SERVER_TAPE_STATE_H

#include "lib/world/server/types.h"

/* The caller sets `server`, and the rest starts as zero. */
struct tape_state {
    struct game_server *server;
    bool has_time;
    double seen_at[MOST_PLAYERS];
    double died_at[MOST_PLAYERS];
    bool is_held_unseen[TEAM_COUNT];
};

/* Finds the player, or adds a built-in one. NULL for None, or if there is no room. */
struct player *tape_state_player(struct tape_state *state, struct span id);

/* The clock only goes forwards. NaN is ignored. */
void tape_state_set_time(struct tape_state *state, double time);

/* A line from the server on that connection, which is NULL for an observer's. */
void tape_state_note(struct tape_state *state, struct game_connection *connection,
                     enum message_type type, struct span line);

/* Puts the players on the world's floor, and fills in what the tape did not tell. */
void tape_state_finish(struct tape_state *state);

/* The Location, Rotation and Velocity of SLF and PLR, or the Loc, Rot and Vel of UPD. */
bool tape_state_read_pose(struct player *player, enum message_type type, struct span line);

#endif

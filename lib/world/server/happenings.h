/*
 * Makes a thing happen to one bot or before its eyes, by the rules of the world, so that every line
 * and consequence is right. It is for trying a bot on what its tapes never showed.
 */
#ifndef GBTAPE_WORLD_SERVER_HAPPENINGS_H
#define GBTAPE_WORLD_SERVER_HAPPENINGS_H

#include "lib/world/server/types.h"

/* The enemy, team-mate or item that one of these needs is the nearest in the bot's view. */
enum happening {
    HAPPEN_NOTHING,
    HAPPEN_HURT_BY_ENEMY,
    HAPPEN_HURT_FROM_BEHIND,  /* by an enemy that is not in view, so DAM names nobody */
    HAPPEN_HURT_BY_CORPSE,    /* an enemy dies, and its last shot lands */
    HAPPEN_HURT_BY_TEAM_MATE, /* which does no damage */
    HAPPEN_HURT_BY_ITSELF,
    HAPPEN_HURT_BY_NOBODY,
    HAPPEN_KILLED_BY_ENEMY, /* by any, if none is in view */
    HAPPEN_KILLED_BY_ITSELF,
    HAPPEN_KILLED_BY_NOBODY,
    HAPPEN_ENEMY_KILLED_BY_BOT,
    HAPPEN_ENEMY_KILLED_BY_ITSELF,
    HAPPEN_ENEMY_KILLED_BY_NOBODY,
    HAPPEN_UNSEEN_ENEMY_KILLED, /* so KIL has no damage type */
    HAPPEN_ENEMY_LEAVES,        /* a built-in one */
    HAPPEN_ENEMY_RENAMED,       /* to the text */
    HAPPEN_ENEMY_CHATS,         /* the text */
    HAPPEN_STRANGER_JOINS,      /* in front of the bot, with the text for its name */
    HAPPEN_SPECTATOR_JOINS,     /* likewise named */
    HAPPEN_SPECTATOR_LEAVES,
    HAPPEN_ITEM_TAKEN,
    HAPPEN_WEAPON_DROPPED, /* in front of the bot */
    HAPPEN_WEAPON_EMPTIED,
    HAPPEN_PAUSE,
    HAPPEN_RESUME,
    HAPPEN_RESTART,
    HAPPEN_MAP_CHANGE, /* to the map that the text names */
};

/* Whether the bot has been told of all that it sees now, as it is in the tick of a batch. */
bool game_connection_is_up_to_date(const struct game_connection *bot);

/*
 * The lines are there to take at once. False, with nothing changed, if it cannot happen now: the
 * bot is dead, say, or sees no enemy. The caller can try again after a tick.
 */
bool game_server_make_happen(struct game_server *server, struct game_connection *bot,
                             enum happening happening, struct span text);

#endif

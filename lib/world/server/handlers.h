/* A function for each command that is modelled. dispatch.c says who may send it, and when. */
#ifndef GBTAPE_WORLD_SERVER_HANDLERS_H
#define GBTAPE_WORLD_SERVER_HANDLERS_H

#include "lib/world/server/command.h"

/* orders.c: moving and shooting. */
void run_move(const struct command *command);
void run_cmove(const struct command *command);
void run_stop(const struct command *command);
void run_jump(const struct command *command);
void run_dodge(const struct command *command);
void run_turnto(const struct command *command);
void run_rotate(const struct command *command);
void run_setwalk(const struct command *command);
void run_setcrouch(const struct command *command);
void run_shoot(const struct command *command);
void run_stopshoot(const struct command *command);
void run_changeweapon(const struct command *command);
void run_throw(const struct command *command);
void run_pick(const struct command *command);

/* questions.c: commands that only get a reply. */
void run_ping(const struct command *command);
void run_getnavs(const struct command *command);
void run_getinvs(const struct command *command);
void run_getplrs(const struct command *command);
void run_getmaps(const struct command *command);
void run_getitc(const struct command *command);
void run_getpath(const struct command *command);
void run_checkreach(const struct command *command);
void run_trace(const struct command *command);
void run_ftrace(const struct command *command);

/* settings.c: joining, leaving, and how a connection or a player is set up. */
void run_ready(const struct command *command);
void run_init(const struct command *command);
void run_quit(const struct command *command);
void run_conf(const struct command *command);
void run_setname(const struct command *command);
void run_addray(const struct command *command);
void run_removeray(const struct command *command);
void run_startplrs(const struct command *command);
void run_endplrs(const struct command *command);

/* Apply the attributes of INIT, and those of CONF or CONFCH, to a bot that has a player. */
void settings_read_init(struct game_connection *bot, struct span line);
void settings_read_conf(struct game_connection *bot, struct span line);

/* With an id of its own. NULL if there is no room. An empty name gets a made-up one. */
struct player *settings_add_player(struct game_server *server, enum player_kind kind,
                                   struct span name, int team);

/* As INIT and RESPAWN do. A place of 0,0,0 lets the game choose. */
void settings_spawn(struct world *world, struct player *player, struct vector place,
                    struct vector rotation);

/* administration.c: messages, cheats, and running the match. */
void run_message(const struct command *command);
void run_sendctrlmsg(const struct command *command);
void run_respawn(const struct command *command);
void run_kill(const struct command *command);
void run_kick(const struct command *command);
void run_addbot(const struct command *command);
void run_addinv(const struct command *command);
void run_chattr(const struct command *command);
void run_changeteam(const struct command *command);
void run_pause(const struct command *command);
void run_confgame(const struct command *command);
void run_setgamespeed(const struct command *command);
void run_changemap(const struct command *command);

#endif

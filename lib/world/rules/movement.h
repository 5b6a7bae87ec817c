/* Running, jumping and turning, and what lifts, jump pads and teleporters do to a player. */
#ifndef GBTAPE_WORLD_RULES_MOVEMENT_H
#define GBTAPE_WORLD_RULES_MOVEMENT_H

#include "lib/world/rules/state.h"

enum { GROUND_SPEED = 440, ACCELERATION = 2048, JUMP_SPEED = 340, SECOND_JUMP_SPEED = 415 };
enum { USUAL_TURN_RATE = 60000 };

/* Puts the player there, or as near as a player can be. */
void movement_place(const struct world *world, struct player *player, struct vector place);
void movement_face(struct body *body, double yaw, double pitch);

/* Replaces any move that is under way. The two places may be the same. */
void movement_run_to(struct player *player, struct vector first, struct vector second);
void movement_run_on(struct player *player);
void movement_stop(struct player *player);

/* Looks there from now on. A player that runs on turns its run too. */
void movement_look_at(struct player *player, struct target target);

/* Any force beyond JUMP_SPEED goes into a second jump, `delay` seconds later. */
void movement_jump(const struct world *world, struct player *player, double force, double delay);
void movement_dodge(const struct world *world, struct player *player, struct vector direction,
                    bool is_double);

void movement_tick(struct world *world, struct player *player);

/* How fast it moves upwards now. */
double movement_lift_speed(const struct world *world, size_t lift);
void movement_tick_lifts(struct world *world);

#endif

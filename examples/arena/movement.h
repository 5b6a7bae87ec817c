/* Running, turning and jumping. */
#ifndef GBTAPE_EXAMPLES_ARENA_MOVEMENT_H
#define GBTAPE_EXAMPLES_ARENA_MOVEMENT_H

#include "examples/arena/world.h"

/* In units or in 65536ths of a turn, a second. */
enum { GROUND_SPEED = 440, ACCELERATION = 2048, JUMP_SPEED = 340, TURN_RATE = 60000 };

void movement_tick(const struct world *world, struct player *player);

/* Does nothing in mid-air. */
void movement_jump(struct body *body);

void movement_set_yaw(struct body *body, int yaw);

/* Where a yaw points, at length 1. */
struct vector movement_heading(double yaw);

#endif

/* Bullets, beams, projectiles and blasts, from where they start to whom they hurt. */
#ifndef GBTAPE_WORLD_RULES_SHOTS_H
#define GBTAPE_WORLD_RULES_SHOTS_H

#include "lib/world/rules/state.h"

/* What a ray meets first. If none of the three is set, it is a wall or nothing. */
struct impact {
    struct ray_end end;
    struct player *player;
    struct placed_item *box; /* of explosive ammo */
    struct projectile *core; /* of the shock rifle */
};

struct ray {
    struct vector from;
    struct vector direction; /* of length 1 */
    double length;
    const struct player *ignored; /* or NULL */
    bool hits_cores;
};

struct impact shots_trace(struct world *world, struct ray ray);

/* A shot of that type with its usual damage and speed. The caller may change it before launching.
 */
struct projectile shots_prepare(struct world *world, const struct shot_type *type,
                                struct player *owner, struct vector from, struct vector direction);
void shots_launch(struct world *world, struct projectile shot);

/* Turns a direction aside by a random amount, up to `spread` for each unit of its length. */
struct vector shots_scatter(struct world *world, struct vector direction, double spread);

/* NULL once it is gone. */
struct projectile *shots_find(const struct world *world, int64_t serial);

/* Moves the projectiles, and sets off the explosive ammo that was hit. */
void shots_tick(struct world *world);

#endif

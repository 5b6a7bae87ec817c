/* Vectors, in Unreal units. Lengths and directions are those seen from above. */
#ifndef GBTAPE_EXAMPLES_BOT_GEOMETRY_H
#define GBTAPE_EXAMPLES_BOT_GEOMETRY_H

#include <math.h>

#include "lib/protocol/message.h"

static inline struct vector flat_between(struct vector from, struct vector to)
{
    return (struct vector){to.x - from.x, to.y - from.y, 0};
}

static inline double flat_dot(struct vector a, struct vector b)
{
    return a.x * b.x + a.y * b.y;
}

static inline double flat_length(struct vector vector)
{
    return sqrt(flat_dot(vector, vector));
}

static inline double flat_distance(struct vector a, struct vector b)
{
    return flat_length(flat_between(a, b));
}

static inline struct vector flat_scale(struct vector vector, double factor)
{
    return (struct vector){vector.x * factor, vector.y * factor, 0};
}

/* Of length 1, or 0 if the two places are one. */
static inline struct vector flat_direction(struct vector from, struct vector to)
{
    const double distance = flat_distance(from, to);

    return flat_scale(flat_between(from, to), distance > 1e-6 ? 1 / distance : 0);
}

/* A quarter turn to the right. */
static inline struct vector flat_sideways(struct vector direction)
{
    return (struct vector){-direction.y, direction.x, 0};
}

static inline struct vector flat_advance(struct vector from, struct vector direction, double steps)
{
    return (struct vector){from.x + direction.x * steps, from.y + direction.y * steps, from.z};
}

#endif

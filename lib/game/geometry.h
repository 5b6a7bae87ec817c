/* Places in the game's world. One that is unknown is NOWHERE, and every distance to it is NaN. */
#ifndef GBTAPE_GAME_GEOMETRY_H
#define GBTAPE_GAME_GEOMETRY_H

#include <math.h>

#include "lib/protocol/message.h"

#define NOWHERE ((struct vector){NAN, NAN, NAN})

/* NOWHERE if it is no vector, or so far beyond any map that sums could overflow. */
static inline struct vector place_from(struct span value)
{
    struct vector place;

    return value_vector(value, &place) && fabs(place.x) + fabs(place.y) + fabs(place.z) <= 1e8
               ? place
               : NOWHERE;
}

static inline bool vector_is_known(struct vector v)
{
    return !isnan(v.x);
}

static inline struct vector vector_from_to(struct vector from, struct vector to)
{
    return (struct vector){to.x - from.x, to.y - from.y, to.z - from.z};
}

/* `start`, moved by `amount` times `step`. */
static inline struct vector vector_advance(struct vector start, struct vector step, double amount)
{
    return (struct vector){start.x + step.x * amount, start.y + step.y * amount,
                           start.z + step.z * amount};
}

static inline double vector_dot(struct vector a, struct vector b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline double vector_length(struct vector v)
{
    return sqrt(vector_dot(v, v));
}

static inline double vector_distance(struct vector a, struct vector b)
{
    return vector_length(vector_from_to(a, b));
}

/* Within an upright cylinder, as the game tests for touch. */
static inline bool vector_is_near(struct vector a, struct vector b, double radius, double height)
{
    const struct vector offset = vector_from_to(a, b);

    return offset.x * offset.x + offset.y * offset.y < radius * radius && fabs(offset.z) < height;
}

static inline double vector_distance_to_segment(struct vector place, struct vector from,
                                                struct vector to)
{
    const struct vector span = vector_from_to(from, to);
    const double along = vector_dot(vector_from_to(from, place), span) / vector_dot(span, span);

    /* fmax drops the NaN of a segment that has no length. */
    return vector_distance(place, vector_advance(from, span, fmin(fmax(along, 0), 1)));
}

#endif

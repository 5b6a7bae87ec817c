/*
 * Places and directions in the game's world, in Unreal units, with z upwards. A place that is
 * unknown is NOWHERE, and every distance to it is NaN.
 *
 * Everything here gives the same bits on every machine. Of libm it uses only what IEEE 754 defines
 * exactly, such as sqrt; sin and atan2 differ between C libraries, so angles have their own code.
 */
#ifndef GBTAPE_GAME_GEOMETRY_H
#define GBTAPE_GAME_GEOMETRY_H

#include <math.h>

#include "lib/protocol/message.h"

#define NOWHERE ((struct vector){NAN, NAN, NAN})

/* Angles are in the game's unit. */
enum { FULL_TURN = 65536 };

/* Unlike fmin and fmax, these need no call. They are not for NaN. */
static inline double lesser(double a, double b)
{
    return a < b ? a : b;
}

static inline double greater(double a, double b)
{
    return a > b ? a : b;
}

static inline double clamp(double value, double least, double most)
{
    return lesser(greater(value, least), most);
}

/* NOWHERE for what no map could hold. */
static inline struct vector place_if_possible(struct vector place)
{
    return fabs(place.x) + fabs(place.y) + fabs(place.z) <= LARGEST_WIRE_NUMBER ? place : NOWHERE;
}

/* NOWHERE unless the value is such a place. */
static inline struct vector place_from(struct span value)
{
    struct vector place;

    return value_vector(value, &place) ? place_if_possible(place) : NOWHERE;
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

static inline struct vector vector_scale(struct vector v, double factor)
{
    return (struct vector){v.x * factor, v.y * factor, v.z * factor};
}

/* Of length 1, or 0 if it has no length. */
static inline struct vector vector_unit(struct vector v)
{
    const double length = vector_length(v);

    return vector_scale(v, length > 1e-6 ? 1 / length : 0);
}

static inline struct vector vector_direction(struct vector from, struct vector to)
{
    return vector_unit(vector_from_to(from, to));
}

static inline struct vector vector_raise(struct vector v, double height)
{
    return (struct vector){v.x, v.y, v.z + height};
}

/* The functions with "flat" in their names see the world from above. */
static inline struct vector vector_flat(struct vector v)
{
    return (struct vector){v.x, v.y, 0};
}

static inline double flat_distance(struct vector a, struct vector b)
{
    return vector_length(vector_flat(vector_from_to(a, b)));
}

static inline struct vector flat_direction(struct vector from, struct vector to)
{
    return vector_unit(vector_flat(vector_from_to(from, to)));
}

/* A quarter turn to the right. */
static inline struct vector flat_sideways(struct vector direction)
{
    return (struct vector){-direction.y, direction.x, 0};
}

/* Of length 1. */
struct vector vector_from_angles(double yaw, double pitch);

/* From minus half a turn to half a turn; 0 for a vector with no direction. */
double vector_yaw(struct vector v);
double vector_pitch(struct vector v);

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

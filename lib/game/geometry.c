#include "lib/game/geometry.h"

/* Taylor's series, good to 1e-9 within a quarter turn of 0. */
static double sine(double angle)
{
    double turns = remainder(angle, FULL_TURN) / FULL_TURN;

    if (fabs(turns) > 0.25)
        turns = copysign(0.5, turns) - turns;
    const double x = turns * 2 * M_PI;
    const double xx = x * x;
    return x * (1 + xx * (-1.0 / 6 +
                          xx * (1.0 / 120 +
                                xx * (-1.0 / 5040 +
                                      xx * (1.0 / 362880 +
                                            xx * (-1.0 / 39916800 + xx * (1.0 / 6227020800)))))));
}

static double cosine(double angle)
{
    return sine(angle + FULL_TURN / 4.0);
}

/* For a slope from 0 to 1. Halving the angle first makes Taylor's series good to 1e-6. */
static double arc_tangent(double slope)
{
    const double x = slope / (1 + sqrt(1 + slope * slope));
    const double xx = x * x;
    const double half =
        x * (1 + xx * (-1.0 / 3 + xx * (1.0 / 5 + xx * (-1.0 / 7 + xx * (1.0 / 9 - xx / 11)))));

    return half * FULL_TURN / M_PI;
}

/* As atan2. */
static double angle_of(double y, double x)
{
    if (x == 0 && y == 0)
        return 0;
    const double in_first_quarter =
        fabs(y) <= fabs(x) ? arc_tangent(fabs(y / x)) : FULL_TURN / 4.0 - arc_tangent(fabs(x / y));
    return copysign(x < 0 ? FULL_TURN / 2.0 - in_first_quarter : in_first_quarter, y);
}

struct vector vector_from_angles(double yaw, double pitch)
{
    const double flat = pitch == 0 ? 1 : cosine(pitch);

    return (struct vector){cosine(yaw) * flat, sine(yaw) * flat, pitch == 0 ? 0 : sine(pitch)};
}

double vector_yaw(struct vector v)
{
    return angle_of(v.y, v.x);
}

double vector_pitch(struct vector v)
{
    return angle_of(v.z, vector_length(vector_flat(v)));
}

/* The world's own trigonometry, against the C library's. */
#include "lib/game/geometry.h"

#include "lib/util/rng.h"
#include "tests/support/test.h"

TEST(angles_and_directions_agree_with_libm)
{
    const double radians = 2 * M_PI / FULL_TURN;
    struct rng rng = {1};
    double worst_direction = 0;
    double worst_angle = 0;

    for (int i = 0; i < 10000; i++) {
        const double yaw = (rng_fraction(&rng) - 0.5) * 5 * FULL_TURN;
        const double pitch = (rng_fraction(&rng) - 0.5) * 0.49 * FULL_TURN;
        const struct vector exact = {cos(yaw * radians) * cos(pitch * radians),
                                     sin(yaw * radians) * cos(pitch * radians),
                                     sin(pitch * radians)};

        worst_direction =
            fmax(worst_direction, vector_distance(vector_from_angles(yaw, pitch), exact));
        worst_angle = fmax(worst_angle, fabs(remainder(vector_yaw(exact) - yaw, FULL_TURN)));
        worst_angle = fmax(worst_angle, fabs(vector_pitch(exact) - pitch));
    }
    ck_assert_double_lt(worst_direction, 1e-8);
    ck_assert_double_lt(worst_angle, 0.05);
}

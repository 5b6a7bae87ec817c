/* Lines are written as the game prints them, and read back as they were meant. */
#include "lib/protocol/line_writer.h"

#include <math.h>

#include "lib/util/rng.h"
#include "tests/support/test.h"

TEST(each_kind_of_value_is_spelled_as_the_game_does)
{
    struct buffer out = {0};

    line_start(&out, "SLF");
    line_text(&out, "Weapon", NULL);
    line_flag(&out, "Shooting", true);
    line_integer(&out, "Score", INT64_MIN);
    line_vector(&out, "Location", (struct vector){-0.001, 1.5, -1e20});
    line_rotation(&out, "Rotation", (struct rotation){0, 65535, -3});
    line_end(&out);
    assert_same_bytes(keep(&out),
                      SPAN("SLF {Weapon None} {Shooting True} {Score -9223372036854775808} "
                           "{Location 0.00,1.50,-100000000000000000000.00} "
                           "{Rotation 0,65535,-3}\r\n"));
}

TEST(a_number_reads_back_to_within_half_a_hundredth)
{
    struct rng rng = {1};
    struct buffer out = {0};
    double worst = 0;

    for (int i = 0; i < 10000; i++) {
        const double value = (rng_fraction(&rng) - 0.5) * pow(10, i % 9);
        double read = INFINITY;

        out.size = 0;
        line_number(&out, "Time", value);
        message_find_number(buffer_span(&out), SPAN("Time"), &read);
        worst = fmax(worst, fabs(read - value));
    }
    ck_assert_double_lt(worst, 0.00501);
    buffer_free(&out);
}

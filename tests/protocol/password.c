#include "lib/protocol/password.h"

#include "tests/support/test.h"

static const char *const cases[][2] = {
    {" setpass{password a}b}\rMOVE {To 1}", " setpass{password *}*}\rMOVE {To 1}"},
    {"PASSWORD hunter2", "PASSWORD *******"},
    {"PASSWORD {hunter2}", "PASSWORD {*******}"},
    {"PASSWORD {Password=hunter2}", "PASSWORD {Password********}"},
    {"PASSWORD {Password\thunter2}", "PASSWORD {Password********}"},
    {"MESSAGE {Text PASSWORD {Password x}", "MESSAGE {Text PASSWORD {Password x}"},
};

TEST_EACH(a_password_is_masked_however_it_is_mistyped_or_split, index, COUNT_OF(cases))
{
    struct password_mask mask = {0};
    char text[64];

    span_copy(span_of(cases[index][0]), text, sizeof text);
    for (char *c = text; *c != '\0'; c++)
        password_mask(&mask, c, 1);
    ck_assert_str_eq(text, cases[index][1]);
}

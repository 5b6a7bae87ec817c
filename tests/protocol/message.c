#include "lib/protocol/message.h"

#include "tests/support/test.h"

static const char *value_of(const char *line, const char *name)
{
    struct span value;

    return message_find(span_of(line), span_of(name), &value) ? format("%.*s", SPAN_ARGS(value))
                                                              : NULL;
}

TEST(every_type_is_found_by_its_name)
{
    for (int type = GB_UNKNOWN + 1; type < GB_TYPE_COUNT; type++)
        ck_assert_int_eq(message_type(span_of(message_type_name((enum message_type)type))), type);
}

TEST(types_and_names_ignore_case)
{
    ck_assert_int_eq(message_type(SPAN("hello_bot")), GB_HELLO_BOT);
    ck_assert_int_eq(message_type(SPAN("\0 Beg{Time 1}")), GB_BEG);
    ck_assert_int_eq(message_type(SPAN("LOST CHILD")), GB_UNKNOWN);
    ck_assert_int_eq(message_type(SPAN("")), GB_UNKNOWN);
    ck_assert_str_eq(value_of("PTH {ID tag}", "Id"), "tag");
}

TEST(a_value_runs_from_the_first_space_to_the_next_brace)
{
    ck_assert_str_eq(value_of("HIT {WeaponName } {Damage 7}", "WeaponName"), "");
    ck_assert_str_eq(value_of("PLR {Name a {b c} {Team 1}", "Name"), "a {b c");
    ck_assert_str_eq(value_of("PLR {Name a}b} {Team 1}", "Team"), "1");
    ck_assert_str_eq(value_of("SEN {Name F1} {Name F2}", "Name"), "F1");
    ck_assert_ptr_null(value_of("PLR {Name open", "Name"));
}

TEST(vectors_take_commas_spaces_and_exponents)
{
    struct vector v;

    ck_assert(value_vector(SPAN("1.0E-4 -0.0, 12.25"), &v));
    ck_assert_double_eq(v.x, 0.0001);
    ck_assert_double_eq(v.y, 0);
    ck_assert_double_eq(v.z, 12.25);
    ck_assert(!value_vector(SPAN("1,2"), &v));
    ck_assert(!value_vector(SPAN("1,2,3,4"), &v));
    ck_assert(!value_vector(SPAN("NaN,2,3"), &v));
}

#include "replay/check/differences.h"

#include "tests/support/test.h"

static const char *const ignored[] = {"ping,Focus", "SHOOT.Alt"};
static const struct match_rules rules = {USUAL_TOLERANCE, ignored, COUNT_OF(ignored)};

static const struct {
    const char *a;
    const char *b;
    bool is_alike;
} pairs[] = {
    {"MOVE {To 1.0E-4,-0.0,2}", "move {TO 0.00 0 2.01}", true},
    {"MOVE {To 1,2,3}", "MOVE {To 1,2,3.02}", false},
    {"MOVE {To NaN,0,0}", "MOVE {To NaN,0.0,0}", true},
    {"MOVE {To 1,2,3}", "MOVE {To 1,2}", false},
    {"MOVE {A 1} {B true}", "MOVE {B True}  {A 1}", true},
    {"MOVE {A 1}", "MOVE {A 1} {B 2}", false},
    {"MOVE {A 1}", "DODGE {A 1}", false},
    {"INIT {Name A} {Jmx x:1}", "INIT {Name A}", true},
    {"MESSAGE {Text hi}", "MESSAGE {Text HI}", false},
    {"PASSWORD {Password a}", "PASSWORD {Password *}", true},
    {"GETPATH {Id 1} {Target X}", "GETPATH {Id 2} {Target X}", true},
    {"CHANGEWEAPON {Id Rifle}", "CHANGEWEAPON {Id Flak}", false},
    {"MOVE {Focus A}", "MOVE {Focus B}", true},
    {"SHOOT {Alt true}", "SHOOT", true},
    {"JUMP {Alt true}", "JUMP", false},
    {"MOVE {A 1}", "MOVE{A 1}", false},
    {"MOVE {A 1}", " MOVE {A 1}", false},
    {"CONF {AutoTrace True}", "CONF {autotrace True}", false},
    {"CONF {AutoTrace True}", "conf {AutoTrace true}", true},
    {"SHOOT {Target DM-Yard.Bot2}", "SHOOT {Target dm-yard.bot2}", false},
    {"TURNTO {Target 1,2,3}", "TURNTO {Target 1.0 2.0 3.0}", true},
    {"MOVE {A 1} {A 2}", "MOVE {A 2} {A 1}", false},
    {"DRIVE 1 2", "DRIVE 1 3", false},
};

TEST_EACH(commands_are_compared_by_meaning, i, COUNT_OF(pairs))
{
    ck_assert_int_eq(commands_match(&rules, span_of(pairs[i].a), span_of(pairs[i].b)),
                     pairs[i].is_alike);
    ck_assert_int_eq(commands_match(&rules, span_of(pairs[i].b), span_of(pairs[i].a)),
                     pairs[i].is_alike);
}

/* Commands with spaces between them, and "|" where the next batch begins. */
static struct command_log script_of(const char *text)
{
    struct command_log log = {0};
    int64_t batch = 1;

    for (struct span rest = span_of(text), word; rest.size > 0;) {
        span_cut(&rest, ' ', &word);
        if (span_equal(word, SPAN("|")))
            batch++;
        else
            command_log_add(&log, batch, SPAN("0"), word);
    }
    return log;
}

static const struct {
    bool is_loose;
    const char *expected;
    const char *actual;
    const char *differences; /* the batch, and +, - or ~ */
} runs[] = {
    {false, "A B C | D", "A B PING C | D", ""},
    {false, "A B C D | E", "A X B C D | E", "1+"},
    {false, "A | B B | C", "A | B | C", "2-"},
    {false, "A | B{N} C | D", "A | B{M} C | D", "2~"},
    {false, "A B | C", "A | B C", "1-2+"},
    {false, "A | | C", "A", "3-"},
    {true, "A A A B | C", "A | B C C", ""},
    {true, "A B | | C", "A | | B C", "1-3+"},
    {true, "A | B{N} B{N} | C", "A | B{M} B{M} | C", "2~"},
    {true, "A | A | A | A", "A", "3-4-"},
    {true, "A | B | | | | | | | |", "A | B | | | | | | | | Z", ""},
};

TEST_EACH(differences_are_counted_once_and_placed_in_their_batch, i, COUNT_OF(runs))
{
    struct command_log expected = script_of(runs[i].expected);
    struct command_log actual = script_of(runs[i].actual);
    difference_list found = runs[i].is_loose ? differences_find_loose(&rules, &expected, &actual)
                                             : differences_find_exact(&rules, &expected, &actual);
    struct buffer summary = {0};

    differences_allow_additions(&found, 10);
    for (const struct command_difference *d = found.items;
         d != NULL && d < found.items + found.count; d++)
        buffer_printf(&summary, "%d%c", (int)d->batch,
                      "~+-"[(d->expected == NO_COMMAND) + 2 * (d->actual == NO_COMMAND)]);
    ck_assert_str_eq(keep(&summary).data, runs[i].differences);
    free(found.items);
    command_log_free(&expected);
    command_log_free(&actual);
}

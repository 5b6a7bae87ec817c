/* How each runtime prints an exception. The samples are made up, in those runtimes' forms. */
#include "lib/bot/failure/output.h"
#include "tests/support/test.h"

static const struct {
    const char *text;
    bool is_uncaught;
    const char *title;
    const char *top_frame;
} samples[] = {
    {"Exception in thread \"pool \" java.lang.RuntimeException: wrapped\n\tat a.B.c(B.java:1)\n"
     "Caused by: java.lang.NullPointerException: no enemy\n\tat a.Bot.aim(Bot.java:7)\n\t... 1 "
     "more\nbye\n",
     true, "java.lang.NullPointerException: no enemy", "at a.Bot.aim(Bot.java:7)"},
    {"java.io.IOException: no map\n\tat a.Map.load(Map.java:3)\ngoing on\n", false,
     "java.io.IOException: no map", "at a.Map.load(Map.java:3)"},
    {"FatalErrorEvent[\n    Component:  Logic\n"
     "    Cause:      class java.lang.NullPointerException: null (at a.Bot.logic(Bot.java:23))\n"
     "    Stacktrace:\n        a.Controller.fatalError(Controller.java:513)\n"
     "    Caused by: class java.lang.NullPointerException: null (at a.Bot.logic(Bot.java:23))\n"
     "        a.Bot.logic(Bot.java:23)\n]\nIn state KILLING.\n",
     true, "java.lang.NullPointerException: null", "a.Bot.logic(Bot.java:23)"},
    {"Task exception was never retrieved\nfuture: <Task finished>\nTraceback (most recent call "
     "last):\n"
     "  File \"b.py\", line 2, in f\n    g()\nKeyError: 1\n\nDuring handling of the above "
     "exception, "
     "another exception occurred:\n\nTraceback (most recent call last):\n  File \"b.py\", line 9, "
     "in f\n"
     "    h()\n  File \"b.py\", line 5, in h\n    1 / 0\n    ~~^~~\nZeroDivisionError: division by "
     "zero\n",
     true, "ZeroDivisionError: division by zero", "File \"b.py\", line 5, in h"},
    {"ERROR:root:oops\nTraceback (most recent call last):\n  File \"b.py\", line 2, in <module>\n"
     "    g()\nKeyError: 1\n",
     false, "KeyError: 1", "File \"b.py\", line 2, in <module>"},
    {"TypeError: x is null\n    at aim (/b.js:3:9)\n\nNode.js v20.1.0\n", true,
     "TypeError: x is null", "at aim (/b.js:3:9)"},
    {"TypeError: x is null\n    at aim (/b.js:3:9)\n", false, "TypeError: x is null",
     "at aim (/b.js:3:9)"},
    {"Unhandled exception. System.NullReferenceException: Not set.\n   at Bot.Aim() in B.cs:line "
     "4\n",
     true, "System.NullReferenceException: Not set.", "at Bot.Aim() in B.cs:line 4"},
    {"\nUnhandled Exception:\nSystem.Exception: lost\n  at Bot.Aim () [0x00001] in <a>:0\n", true,
     "System.Exception: lost", "at Bot.Aim () [0x00001] in <a>:0"},
    {"thread 'think' panicked at src/main.rs:9:5:\nindex out of bounds\nstack backtrace:\n   0: "
     "begin\n"
     "             at /rustc/1/library/std/src/panicking.rs:1:1\n   1: bot::aim\n             at "
     "./src/main.rs:9:5\n",
     true, "panicked at src/main.rs:9:5: index out of bounds", "at ./src/main.rs:9:5"},
    {"panic: runtime error: index out of range [5]\n\ngoroutine 1 "
     "[running]:\nmain.aim(...)\n\t/b.go:8\n",
     true, "panic: runtime error: index out of range [5]", "main.aim(...) at /b.go:8"},
    {"==7==ERROR: AddressSanitizer: heap-use-after-free on address 0x1\nREAD of size 4\n"
     "    #0 0x55 in aim b.c:4\n    #1 0x56 in main b.c:9\n\nfreed by thread T0 here:\n    #0 0x1 "
     "in free\n",
     true, "AddressSanitizer: heap-use-after-free on address 0x1", "#0 0x55 in aim b.c:4"},
    {"b.c:4:7: runtime error: signed integer overflow\n    #0 0x55 in aim b.c:4\n", true,
     "b.c:4:7: runtime error: signed integer overflow", "#0 0x55 in aim b.c:4"},
};

static struct output output_of(const char *text)
{
    struct output output = {0};

    for (struct span rest = span_of(text), line; rest.size > 0;) {
        span_cut(&rest, '\n', &line);
        output_add(&output, 1, line, true);
    }
    output_finish(&output);
    return output;
}

TEST_EACH(an_exception_is_recognised_with_its_cause_and_top_frame, index, COUNT_OF(samples))
{
    struct output output = output_of(samples[index].text);
    struct exception *const exception =
        samples[index].is_uncaught ? &output.uncaught : &output.last_caught;

    ck_assert_int_eq(output_uncaught(&output) != NULL, samples[index].is_uncaught);
    ck_assert_str_eq(buffer_text(&exception->title), samples[index].title);
    ck_assert_str_eq(buffer_text(&exception->frames[0]), samples[index].top_frame);
    output_free(&output);
}

TEST(talk_of_trouble_is_no_exception)
{
    struct output output = output_of("panic: low health, fleeing\nno Exception in thread pool\n"
                                     "thread 'a' is at the door\nWARNING: no Sanitizer: found\n");

    ck_assert_ptr_null(output_uncaught(&output));
    ck_assert_uint_eq(output.caught_count, 0);
    output_free(&output);
}

static uint32_t identity_of(const char *message, const char *frame)
{
    struct output output =
        output_of(format("Exception in thread \"a\" a.Error: %s\n\tat %s\n", message, frame));
    const uint32_t identity = exception_identity(&output.uncaught);

    output_free(&output);
    return identity;
}

TEST(the_same_exception_has_any_message_and_addresses_but_one_place)
{
    ck_assert_uint_eq(identity_of("1", "f 0x12"), identity_of("2", "f 0xab3"));
    ck_assert_uint_ne(identity_of("1", "f(B.java:1)"), identity_of("1", "f(B.java:2)"));
}

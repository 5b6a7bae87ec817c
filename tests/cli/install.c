/* An installed gbtape, away from its source tree. */
#include "lib/util/file.h"
#include "tests/support/story.h"

/* With -o, make takes what is built as it is, whatever flags it was built with. */
static void make(const char *target)
{
    unsetenv("MAKEFLAGS");
    expect_status(RUN("make", "-C", source_path("."), format("BUILD=%s", build_path("")), "-o",
                      build_path("/gbtape"), "-o", build_path("/gbtape.so"), "-o",
                      build_path("/gbtape.1"), format("DESTDIR=%s/my root", working_folder()),
                      "PREFIX=/opt", target),
                  0);
}

TEST(what_is_installed_works_alone_and_uninstall_removes_it)
{
    make("install");
    import_story("t.db", 2, NO_EVENTS);
    assert_contains(
        expect_status(
            RUN("my root/opt/bin/gbtape", "replay", "t.db", "--traffic", "--", TRICKY_BOT), 0)
            .out,
        "{Text 1577836800 ");
    assert_contains(read_file("my root/opt/share/man/man1/gbtape.1").data,
                    ".TP\n\\fB\\-\\-junit FILE\\fR\nalso write the results as JUnit XML\n");
    ck_assert(file_exists("my root/opt/lib/gbtape/gbtape.so"));
    make("uninstall");
    ck_assert_str_eq(RUN("find", "my root", "-type", "f").out, "");
}

static const char *const completions[][2] = {
    {"c", "capture cat cut check compare\n"}, {"check t.db --j", "--junit --jobs\n"},
    {"cat t.db --raw ''", "server client\n"}, {"cat t.db --fo", "--follow --format\n"},
    {"check t.db -- bot --j", "\n"},
};

TEST_EACH(bash_completes_commands_options_and_choices, index, COUNT_OF(completions))
{
    const char *const script =
        format(". \"$1\"; COMP_WORDS=(\"$0\" %s); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _gbtape; "
               "echo \"${COMPREPLY[@]}\"",
               completions[index][0]);

    ck_assert_str_eq(
        RUN("bash", "-c", script, build_path("gbtape"), source_path("packaging/completion.bash"))
            .out,
        completions[index][1]);
}

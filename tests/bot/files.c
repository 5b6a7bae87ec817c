/* A replay starts from the files that the live run started from, and changes none of the user's. */
#include <errno.h>
#include <limits.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#include "tests/support/arena.h"
#include "tests/support/story.h"

#define CONTENTS                                                                                   \
    RUN("sh", "-c", "find . ../home -type f ! -name 't.db*' -exec cksum {} + -o -print | sort").out

/* The test's folder gets a working folder, which it enters, and a home folder. */
static void make_user_folders(void)
{
    ck_assert(mkdir("home", 0777) == 0 && mkdir("bot, one:two", 0777) == 0);
    setenv("HOME", format("%s/home", working_folder()), true);
    ck_assert_int_eq(chdir("bot, one:two"), 0);
}

static void make_files_to_destroy(void)
{
    make_user_folders();
    import_story("t.db", 3, NO_EVENTS);
    ck_assert_int_eq(mkdir("data", 0777), 0);
    write_file("data/weights", SPAN("1 2 3"));
    write_file("../home/notes.txt", SPAN("mine"));
    write_file("state.txt", SPAN("7"));
}

static const char *kept_folder(const char *report)
{
    assert_contains(report, "kept in ");
    const char *const start = strstr(report, "kept in ") + strlen("kept in ");

    return format("%.*s", (int)strcspn(start, ":"), start);
}

static const char *const learners[][2] = {
    {"overwrite", "It changed state.txt, whose earlier 1 B"},
    {"at_home", "It created ~/state.txt"},
    {"replace", "It changed state.txt"},
    {"append", "It changed state.txt"},
    {"move", "It changed state.txt"},
    {"database", "It created state.sqlite"},
    {"folder", "It created saves/deep\n"},
};

TEST_EACH(a_bot_that_learns_is_replayed_from_what_it_knew, index, COUNT_OF(learners))
{
    make_user_folders();
    write_file("state.txt", SPAN("7"));
    for (int match = 1; match <= 2; match++) {
        remove("t.db");
        expect_status(RECORD("--", LEARNING_BOT, learners[index][0]), 0);
        if (match == 1)
            assert_contains(GBTAPE_OK("info", "t.db"), learners[index][1]);
        const char *const before = CONTENTS;
        CHECK(0, "t.db", "--repeat", "2", "--", LEARNING_BOT, learners[index][0]);
        ck_assert_str_eq(CONTENTS, before);
    }
}

TEST(a_crash_comes_back_though_the_bot_saved_its_state)
{
    expect_status(RECORD("--", LEARNING_BOT, "crash_untrained"), 1);
    const char *const report = CHECK(1, "t.db", "--", LEARNING_BOT, "crash_untrained");

    assert_contains(report, "KeyError: 'untrained'");
    RUN("rm", "-r", kept_folder(report));
    GBTAPE_OK("cut", "t.db", "cut.db");
    assert_contains(GBTAPE_OK("info", "cut.db", "--format", "json"),
                    "\"files\": [{\"created\": true, \"bytes\": 0, \"path\": \"state.txt\"}]");
}

TEST(code_logs_and_passwords_are_not_stored)
{
    ck_assert_int_eq(mkdir("target", 0777), 0);
    write_file("tactics.py", SPAN("pass"));
    write_file("program", SPAN("#!/bin/sh"));
    write_file("login.ini", SPAN("password=sesame"));
    write_file("bot.log", SPAN("earlier\n"));
    expect_status(RECORD("--", "sh", "-c", "echo >target/stamp; \"$@\"", "sh", LEARNING_BOT,
                         "rewrite", "tactics.py", "program", "login.ini"),
                  0);
    const char *const info = GBTAPE_OK("info", "t.db");

    assert_lacks(info, "  It c");
    assert_contains(info, "a file that holds its password");
}

TEST(a_file_over_the_limit_is_said_not_to_be_stored)
{
    expect_status(RUN("truncate", "--size", "65M", "weights"), 0);
    assert_contains(expect_status(RECORD("--", LEARNING_BOT, "rewrite", "weights"), 0).err,
                    "over the 64 MB");
    assert_contains(GBTAPE_OK("info", "t.db", "--format", "json"), "\"repeatable\": false");
}

TEST_EACH(a_replay_changes_nothing_and_keeps_what_the_bot_wrote, drops_root, 2)
{
    make_files_to_destroy();
    const char *const before = CONTENTS;
    /* Without this capability, root needs a user namespace as anybody else does. */
    const struct outcome replay =
        RUN("setpriv", drops_root && geteuid() == 0 ? "--bounding-set=-sys_admin" : "--",
            build_path("gbtape"), "replay", "t.db", "--", LEARNING_BOT, "destroy");
    const char *const kept = kept_folder(expect_status(replay, 0).err);

    ck_assert_str_eq(CONTENTS, before);
    ck_assert_str_eq(read_file(format("%s/files%s/bot.log", kept, working_folder())).data,
                     "played\n");
    RUN("rm", "-rf", kept);
    /* The second run would not find its files, nor an empty $TMPDIR. */
    assert_lacks(CHECK(0, "t.db", "--update", "--repeat", "2", "--", LEARNING_BOT, "destroy"),
                 "kept in");
}

TEST(a_static_program_has_a_private_view_too)
{
    write_file("bot.c", SPAN("#include <stdio.h>\nint main(void) { return remove(\"bot.c\"); }"));
    expect_status(RUN("cc", "-static", "-o", "bot", "bot.c"), 0);
    import_story("t.db", 1, NO_EVENTS);
    assert_contains(GBTAPE("replay", "t.db", "--", "./bot").err, "exit status 0");
    ck_assert_int_eq(access("bot.c", F_OK), 0);
}

TEST(the_bot_changes_real_files_when_asked_to)
{
    import_story("t.db", 1, NO_EVENTS);
    GBTAPE_OK("replay", "t.db", "--real-files", "--", LEARNING_BOT, "overwrite");
    ck_assert_str_eq(read_file("state.txt").data, "1");
}

TEST(a_socket_in_the_working_folder_still_leads_to_its_server)
{
    struct process model = START(PYTHON, "-c",
                                 "import socket\n"
                                 "server = socket.socket(socket.AF_UNIX)\n"
                                 "server.bind('model.socket'); server.listen()\n"
                                 "print('ready', flush=True); server.accept()[0].send(b'answer')");

    process_await_out(&model, "ready");
    import_story("t.db", 1, NO_EVENTS);
    ck_assert_str_eq(GBTAPE_OK("replay", "t.db", "--", LEARNING_BOT, "ask"), "answer\n");
    expect_status(process_wait(&model), 0);
}

/* As a container does. */
static void forbid_namespaces(void)
{
    struct sock_filter steps[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_unshare, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };

    ck_assert(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
              prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER,
                    &(struct sock_fprog){COUNT_OF(steps), steps}) == 0);
}

TEST(without_namespaces_only_a_bot_that_changes_files_is_refused)
{
    make_files_to_destroy();
    forbid_namespaces();
    CHECK(0, "t.db", "--update", "--", PYTHON_BOT, "say", "JUMP");
    const char *const before = CONTENTS;

    assert_contains(expect_status(GBTAPE("check", "t.db", "--", LEARNING_BOT, "destroy"), 2).err,
                    "/data/weights, and this system lets gbtape make no private view");
    ck_assert_str_eq(CONTENTS, before);
}

TEST(without_namespaces_no_stored_file_is_put_back)
{
    write_file("state.txt", SPAN("7"));
    expect_status(RECORD("--", LEARNING_BOT, "overwrite"), 0);
    forbid_namespaces();
    assert_contains(expect_status(GBTAPE("check", "t.db", "--", LEARNING_BOT, "overwrite"), 2).err,
                    "--real-files");
    ck_assert_str_eq(read_file("state.txt").data, "8");
}

TEST(a_stored_file_is_not_put_back_through_a_link_that_leads_outside)
{
    make_user_folders();
    ck_assert_int_eq(mkdir("saves", 0777), 0);
    write_file("saves/state.txt", SPAN("7"));
    expect_status(RECORD("--", LEARNING_BOT, "overwrite", "saves/state.txt"), 0);
    ck_assert(rename("saves", "../outside") == 0 && symlink("../outside", "saves") == 0);
    CHECK(2, "t.db", "--", LEARNING_BOT, "overwrite", "saves/state.txt");
    ck_assert_str_eq(read_file("../outside/state.txt").data, "8");
}

TEST(an_attached_bot_has_a_private_view)
{
    make_files_to_destroy();
    setenv("XDG_DATA_HOME", format("%s/../data", getenv("HOME")), true);
    const char *const before = CONTENTS;
    struct process replay = START_GBTAPE("replay", "t.db", "--attach");

    process_await_err(&replay, "waiting for a program");
    RUN("env", format("LD_PRELOAD=%s/gbtape/attach.so", getenv("XDG_DATA_HOME")), LEARNING_BOT,
        "destroy");
    RUN("rm", "-rf", kept_folder(expect_status(process_wait(&replay), 0).err));
    ck_assert_str_eq(CONTENTS, before);
}

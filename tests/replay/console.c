/* gbtape at a terminal. */
#include <fcntl.h>
#include <pty.h>
#include <sys/wait.h>

#include "tests/support/arena.h"
#include "tests/support/rig.h"
#include "tests/support/story.h"

struct terminal {
    pid_t pid;
    int fd;
    struct buffer screen;
};

static struct terminal start_at_terminal(const char *const *words)
{
    struct terminal terminal = {0};

    terminal.pid =
        forkpty(&terminal.fd, NULL, NULL, &(struct winsize){.ws_row = 24, .ws_col = 100});
    if (terminal.pid == 0) {
        execv(words[0], (char *const *)words);
        _exit(127);
    }
    ck_assert_int_gt(terminal.pid, 0);
    return terminal;
}

/* Types the keys, and returns what appears up to the awaited text. */
static const char *type(struct terminal *terminal, const char *keys, const char *awaited)
{
    peer_send(terminal->fd, span_of(keys));
    while (strstr(buffer_text(&terminal->screen), awaited) == NULL) {
        const ssize_t size = read(terminal->fd, buffer_reserve(&terminal->screen, 1), 1);

        ck_assert_msg(size == 1, "no \"%s\" in: %s", awaited, buffer_text(&terminal->screen));
        terminal->screen.size++;
    }
    return keep(&terminal->screen).data;
}

static void expect_clean_exit(const struct terminal *terminal)
{
    struct termios settings;
    int status = -1;

    ck_assert_int_eq(waitpid(terminal->pid, &status, 0), terminal->pid);
    ck_assert_int_eq(status, 0);
    ck_assert_int_eq(tcgetattr(terminal->fd, &settings), 0);
    ck_assert(settings.c_lflag & ECHO);
}

TEST(keys_step_run_to_an_event_change_speed_and_quit)
{
    import_story("t.db", 50, EVENTS({30, "DAM {Damage 7}"}));
    struct terminal terminal = start_at_terminal(WORDS(
        build_path("gbtape"), "replay", "t.db", "--paused", "--speed", "1", "--", TRICKY_BOT));

    type(&terminal, "", "paused before the first batch");
    assert_contains(type(&terminal, "n", "paused at game time 101.00"), "END {Time 101.00}");
    const char *const step = type(&terminal, "n", "paused at game time 102.00");
    assert_contains(step, "SLF {Id SELF_Me} {Location 2.00");
    assert_lacks(step, "103.00");
    const char *const run = type(&terminal, "e", "paused at game time 130.00");
    assert_contains(run, "DAM {Damage 7}");
    assert_lacks(run, "BEG");
    type(&terminal, "+", "speed 2x");
    type(&terminal, "t ", "BEG {Time 131.00}");
    type(&terminal, "q", "");
    expect_clean_exit(&terminal);
}

TEST(debugging_from_a_moment_gives_the_prompt_of_gdb_there)
{
    import_story("t.db", 50, NO_EVENTS);
    struct terminal terminal = start_at_terminal(
        WORDS(build_path("gbtape"), "replay", "t.db", "--debug", "--from", "batch:30", "--traffic",
              "--", "gdb", "-nx", "-q", "-ex", "set pagination off", "-ex", "run", "--args",
              CPP_BOT, "random_device"));

    assert_lacks(type(&terminal, "", "received signal SIGINT"), "BEG {Time 131.00}");
    type(&terminal, "", "(gdb) ");
    type(&terminal, "break think\n", "Breakpoint 1 at");
    assert_lacks(type(&terminal, "continue\n", "Breakpoint 1, "), "BEG {Time 131.00}");
    type(&terminal, "delete 1\ncontinue\n", "exited normally");
    type(&terminal, "quit\n", "");
    expect_clean_exit(&terminal);
}

TEST(the_recorder_shows_a_status_line_and_no_timestamps)
{
    struct terminal terminal =
        start_at_terminal(WORDS(build_path("gbtape"), "capture", "t.db", "--route", "0=1"));

    ck_assert_str_eq(type(&terminal, "", "recording to t.db"), "recording to t.db");
    type(&terminal, "", "| 0 connections |");
    type(&terminal, "\003", "closed t.db");
    expect_clean_exit(&terminal);
}

TEST(wire_text_cannot_command_the_terminal)
{
    import_text("t.db", "0\t1\tS\tVMS {Text \\x1b[2J\\x9b\\xc2\\x9b é}\n");
    struct terminal terminal = start_at_terminal(WORDS(build_path("gbtape"), "cat", "t.db"));

    assert_contains(type(&terminal, "", "}"), "{Text \\x1b[2J\\x9b\\xc2\\x9b é}");
    expect_clean_exit(&terminal);
}

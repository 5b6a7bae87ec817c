#include "replay/server/console.h"

#include <signal.h>
#include <unistd.h>

#include "lib/bot/process/process_tree.h"
#include "lib/protocol/message.h"
#include "lib/protocol/roles.h"
#include "lib/protocol/transcript.h"
#include "lib/util/clock.h"
#include "lib/util/interrupt.h"
#include "lib/util/log.h"
#include "replay/server/pace.h"

#define KEYS "keys: space pause, n next batch, e next event, + - speed, t traffic, q quit"

static const double SLOWEST = 1.0 / 16;
static const double FASTEST_BELOW_MAX = 64;
static const int64_t STATUS_INTERVAL_US = 100 * MILLISECOND;

static bool is_at_terminal(void)
{
    return log_is_terminal() && tcgetpgrp(STDIN_FILENO) == getpgrp();
}

void console_open(struct console *console, bool may_take_keyboard)
{
    console->fd = -1;
    if (!may_take_keyboard || !is_at_terminal() || tcgetattr(STDIN_FILENO, &console->saved) != 0) {
        console->is_paused = false;
        return;
    }
    struct termios keys = console->saved;
    keys.c_lflag &= ~(tcflag_t)(ICANON | ECHO);
    keys.c_cc[VMIN] = keys.c_cc[VTIME] = 0;
    /* Either would leave the terminal in this state. */
    keys.c_cc[VSUSP] = keys.c_cc[VQUIT] = _POSIX_VDISABLE;
    tcsetattr(STDIN_FILENO, TCSANOW, &keys);
    console->fd = STDIN_FILENO;
    log_note(KEYS);
}

void console_close(struct console *console)
{
    log_clear_status();
    if (console->fd >= 0)
        tcsetattr(console->fd, TCSANOW, &console->saved);
}

void console_pause(struct console *console, const struct traffic_summary *traffic, pid_t bot_root)
{
    const pid_t foreground = tcgetpgrp(STDIN_FILENO);
    const bool waits_for_enter = console->fd < 0 && is_at_terminal();
    struct buffer place = {0};
    char key = 0;

    traffic_summary_append_place(traffic, &place);
    log_note("the bot is %s%s", buffer_text(&place),
             waits_for_enter ? "; set your breakpoints, and press Enter" : "");
    buffer_free(&place);
    console->is_paused = console->fd >= 0;
    /* gdb hands the terminal to the bot, and gives its prompt back as it would at Ctrl-C. */
    if (foreground != getpgrp() && process_tree_is_traced(bot_root, foreground))
        kill(foreground, SIGINT);
    while (waits_for_enter && key != '\n' && !interrupt_requested()) {
        struct pollfd keyboard = {STDIN_FILENO, POLLIN, 0};

        interrupt_poll(&keyboard, 1, NEVER);
        if (keyboard.revents != 0 && read(STDIN_FILENO, &key, 1) != 1)
            return;
    }
}

static void press(struct console *console, char key)
{
    switch (key) {
    case ' ':
    case 'p':
        console->is_paused = !console->is_paused;
        console->goal = RUN_ON;
        break;
    case 'n':
    case 'e':
        console->is_paused = false;
        console->goal = key == 'n' ? RUN_TO_BATCH_END : RUN_TO_EVENT;
        break;
    case '+':
    case '=':
        console->speed = console->speed < FASTEST_BELOW_MAX ? console->speed * 2 : SPEED_MAX;
        break;
    case '-':
        console->speed = fmax(fmin(console->speed / 2, FASTEST_BELOW_MAX), SLOWEST);
        break;
    case 't':
        console->shows_traffic = !console->shows_traffic;
        break;
    case 's':
        console->wants_to_skip = true;
        break;
    case 'l':
        console->stops_awaiting = !console->stops_awaiting;
        break;
    case 'q':
        raise(SIGINT);
        break;
    default:
        log_note(KEYS);
    }
}

void console_read_keys(struct console *console)
{
    char key = 0;

    /* One at a time, so that keys typed ahead take effect one after another. */
    if (read(console->fd, &key, 1) == 1)
        press(console, key);
    else if (!isatty(console->fd))
        raise(SIGINT);
    console->shown_us = 0;
}

double console_speed(const struct console *console)
{
    return console->goal == RUN_ON ? console->speed : SPEED_MAX;
}

static void show_line(struct console *console, int64_t connection, int64_t time_us, enum side side,
                      struct span line)
{
    struct buffer row = {0};

    log_clear_status();
    console->shown_us = 0;
    transcript_append_printable_row(&row, time_us, connection, side, line);
    buffer_flush(&row, stdout);
    fflush(stdout);
    buffer_free(&row);
}

void console_note_read(struct console *console, int64_t connection, int64_t time_us,
                       struct splitter *lines, struct span bytes)
{
    bool has_arrived = false;

    for (struct span line; splitter_next(lines, &bytes, &line);) {
        const enum message_type type = message_type(line);
        const bool is_goal = console->goal == RUN_TO_BATCH_END
                                 ? role_ends_batch(type)
                                 : console->goal == RUN_TO_EVENT && role_is_event(type);

        if (console->shows_traffic || console->goal == RUN_TO_BATCH_END || is_goal)
            show_line(console, connection, time_us, SIDE_SERVER, line);
        has_arrived |= is_goal;
    }
    if (has_arrived) {
        console->is_paused = true;
        console->goal = RUN_ON;
    }
}

void console_note_command(struct console *console, int64_t connection, int64_t time_us,
                          struct span line)
{
    const enum message_type type = message_type(line);

    if (console->shows_traffic || console->is_paused || console->goal == RUN_TO_BATCH_END)
        show_line(console, connection, time_us, SIDE_CLIENT,
                  type == GB_PASSWORD || type == GB_SETPASS ? message_word(line) : line);
}

void console_show_status(struct console *console, const struct traffic_summary *traffic,
                         int64_t time_us)
{
    struct buffer place = {0};
    char speed[24] = "max";

    if (console->fd < 0 || clock_monotonic_us() < console->shown_us + STATUS_INTERVAL_US)
        return;
    console->shown_us = clock_monotonic_us();
    if (isfinite(console->speed))
        snprintf(speed, sizeof speed, "%gx", console->speed);
    traffic_summary_append_place(traffic, &place);
    log_status("%s %s | tape %s | speed %s", console->is_paused ? "paused" : "playing",
               buffer_text(&place), clock_duration(time_us).text, speed);
    buffer_free(&place);
}

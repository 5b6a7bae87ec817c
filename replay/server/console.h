/* The keys and the status line of a replay at a terminal, and the traffic that it shows. */
#ifndef GBTAPE_REPLAY_SERVER_CONSOLE_H
#define GBTAPE_REPLAY_SERVER_CONSOLE_H

#include <termios.h>

#include "lib/bot/traffic_summary.h"

struct console {
    double speed;
    bool is_paused;
    bool shows_traffic;
    bool wants_to_skip; /* the wait for a command */
    bool stops_awaiting;

    int fd; /* of the keyboard; -1 without one */
    struct termios saved;
    enum { RUN_ON, RUN_TO_BATCH_END, RUN_TO_EVENT } goal;
    int64_t shown_us;
};

/* Takes over the keyboard, if there is one and the bot does not need it. Set the first three
 * fields. */
void console_open(struct console *console, bool may_take_keyboard);
void console_close(struct console *console);

/*
 * Pauses, waits for Enter where the keyboard is the bot's, or stops the bot in a debugger that has
 * the terminal. Without a terminal it goes on.
 */
void console_pause(struct console *console, const struct traffic_summary *traffic, pid_t bot_root);

void console_read_keys(struct console *console);

/* The speed to play at: a step or a run to an event does not wait. */
double console_speed(const struct console *console);

/* `lines` is that connection's own. */
void console_note_read(struct console *console, int64_t connection, int64_t time_us,
                       struct splitter *lines, struct span bytes);
void console_note_command(struct console *console, int64_t connection, int64_t time_us,
                          struct span line);

void console_show_status(struct console *console, const struct traffic_summary *traffic,
                         int64_t time_us);

#endif

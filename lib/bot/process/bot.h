/* The processes of the user's bot, and what they print. Nothing that it starts outlives it. */
#ifndef GBTAPE_BOT_PROCESS_BOT_H
#define GBTAPE_BOT_PROCESS_BOT_H

#include "lib/bot/process/launch.h"
#include "lib/bot/schedule/idle.h"
#include "lib/util/error.h"

struct bot;

/* Gets each line of output, without its end. `stream` is 0 for standard output, 1 for error. */
struct output_handler {
    void (*take)(void *context, int stream, struct span line);
    void *context;
};

struct bot *bot_start(const struct bot_options *options, const struct bot_launch *launch,
                      struct output_handler handler, struct error *error);

struct shared_page *bot_page(const struct bot *bot);
struct idle_watch *bot_watch(const struct bot *bot);

/* The process under which all of it runs. */
pid_t bot_root(const struct bot *bot);

/* Readable when bot_listen has something to take; -1 once nothing more can come. */
int bot_fd(const struct bot *bot);

/* Takes the output that has come, and word of the bot's end. Returns whether there was any. */
bool bot_listen(struct bot *bot);

/* Whether it waits for somebody to read gbtape's own output. */
bool bot_is_held_up(const struct bot *bot);

bool bot_has_ended(const struct bot *bot);

/* Once it has ended, as wait(2) gives it. */
int bot_wait_status(const struct bot *bot);

/* Whether the other end of this connection is the bot's. If the kernel will not say, it is. */
bool bot_owns_connection(const struct bot *bot, int fd);

/* Which of its processes is at the other end of it; 0 if that cannot be seen. */
pid_t bot_connecting_process(const struct bot *bot, int fd);

/* Whether the program at the other end of it has the preloaded library in force. */
bool bot_controls_connection(const struct bot *bot, int fd);

/* Asks everything to end, and kills what does not. It is over when bot_fd gives -1. */
void bot_begin_stopping(struct bot *bot);

/* That of its private view, or NULL. The caller removes it. */
char *bot_take_scratch_folder(struct bot *bot);

void bot_free(struct bot *bot);

#endif

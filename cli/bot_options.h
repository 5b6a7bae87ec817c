/* The options of every command that starts a bot. */
#ifndef GBTAPE_CLI_BOT_OPTIONS_H
#define GBTAPE_CLI_BOT_OPTIONS_H

#include "cli/command.h"
#include "lib/bot/process/bot.h"

#define BOT_HELP                                                                                   \
    "BOT... is the command that starts the bot. It gets the address as {host} and\n"               \
    "{port}, as GBTAPE_HOST and GBTAPE_PORT, and as Pogamut's properties. Outside a\n"             \
    "live match, it gets a private view of its working folder and the home folder."

extern const struct option_spec bot_option_specs[];

/* Options of the commands that play a tape to a bot. `choice` is a struct choice. */
#define TOGETHER_OPTION(choice)                                                                    \
    {                                                                                              \
        "together", NULL, "play the connections to one bot at once, as a run's always are",        \
            .flag = &(choice).is_together                                                          \
    }

#define COMPUTE_PATHS_OPTION(flag_variable)                                                        \
    {                                                                                              \
        "compute-paths", NULL, "answer a GETPATH that the tape cannot from the recorded map",      \
            .flag = &(flag_variable)                                                               \
    }

#define ATTACH_OPTION(flag_variable)                                                               \
    {                                                                                              \
        "attach", NULL, "in place of BOT..., the next program that is started with 'gbtape env'",  \
            .flag = &(flag_variable)                                                               \
    }

/* What was given, once the command line has been parsed. */
bool bot_options_given(const struct arguments *arguments, struct bot_options *options,
                       struct error *error);

/* For --attach. */
bool bot_options_attach(struct bot_options *options, struct error *error);
void bot_options_free(struct bot_options *options);

#endif

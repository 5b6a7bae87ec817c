/* The options of every command that starts a bot. */
#ifndef GBTAPE_CLI_BOT_OPTIONS_H
#define GBTAPE_CLI_BOT_OPTIONS_H

#include "cli/command.h"
#include "lib/bot/bot.h"

#define BOT_HELP                                                                                   \
    "BOT... is the command that starts the bot. It gets the address as {host} and\n"               \
    "{port}, as GBTAPE_HOST and GBTAPE_PORT, and as Pogamut's properties."

extern const struct option_spec bot_option_specs[];

/* What was given, once the command line has been parsed. */
struct bot_options bot_options_given(const struct arguments *arguments);

#endif

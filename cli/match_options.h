/* The options of every command that plays matches in the world. */
#ifndef GBTAPE_CLI_MATCH_OPTIONS_H
#define GBTAPE_CLI_MATCH_OPTIONS_H

#include "cli/bot_options.h"
#include "replay/rematch/match_plan.h"

/* The values of MATCH_OPTIONS, as they were given. Start with MATCH_ARGUMENTS. */
struct match_arguments {
    struct match_options options;
    word_list against;
};

#define MATCH_ARGUMENTS                                                                            \
    {                                                                                              \
        .options = {.time_us = -1, .opponents = OPPONENTS_OF_THE_TAPE }                            \
    }

/* clang-format off */
#define MATCH_OPTIONS(given)                                                                       \
    {"from", "WHEN", "replay the tape up to here, and go on from there",                           \
     .text = &(given).options.from},                                                               \
    {"time", "TIME", "the game time to play (default: the tape's limit, or 10m)",                  \
     .duration_us = &(given).options.time_us},                                                     \
    {"opponents", "N", "built-in players (default: one for each other player on the tape)",        \
     .integer = &(given).options.opponents},                                                       \
    {"against", "COMMAND", "also start this bot, with sh -c; may be repeated",                     \
     .list = &(given).against},                                                                    \
    {"navmesh", "FILE", "the map's Pogamut navmesh (default: one in navmesh/ beside the bot)",     \
     .text = &(given).options.navmesh},                                                            \
    {"connection", "N,...", "the tape's bot whose place is taken (default: the first)",            \
     .text = &(given).options.choice.connections},                                                 \
    TOGETHER_OPTION((given).options.choice)
/* clang-format on */

/* What they mean for that tape, once the command line has been parsed. */
bool match_options_given(const struct match_arguments *given, struct tape *tape,
                         struct match_options *options, struct error *error);

#endif

/* The value of --speed. */
#ifndef GBTAPE_CLI_SPEED_H
#define GBTAPE_CLI_SPEED_H

#include "lib/bot/process/bot.h"

/* Without a text: as fast as a bot in lockstep can go, or else real time. */
bool speed_parse(const char *text, const struct bot_options *bot, double *speed,
                 struct error *error);

#endif

/* The help texts. The man page and the shell completion are made from them. */
#ifndef GBTAPE_CLI_HELP_H
#define GBTAPE_CLI_HELP_H

#include "cli/command.h"

void help_print_overview(const struct command *const *commands, size_t count, FILE *stream);
void help_print_command(const struct command *command);

#endif

/* Reads a command's options and operands. */
#ifndef GBTAPE_CLI_COMMAND_LINE_H
#define GBTAPE_CLI_COMMAND_LINE_H

#include "cli/command.h"

/* Parses the command's part of the command line, then runs it or prints its help. */
enum exit_status command_line_run(const struct command *command, int argc, char **argv);

#endif

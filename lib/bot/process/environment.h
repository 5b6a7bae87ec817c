/* How a bot is told where to connect, and is given its clock, seed and hashes. */
#ifndef GBTAPE_BOT_PROCESS_ENVIRONMENT_H
#define GBTAPE_BOT_PROCESS_ENVIRONMENT_H

#include "lib/bot/process/launch.h"
#include "lib/bot/process/shared_files.h"
#include "lib/util/array.h"

/* Owned strings, with a NULL after the last. */
typedef ARRAY(char *) string_list;

/* The command line with {host}, {port} and their like filled in. */
string_list environment_words(char *const *command, const struct bot_launch *launch);

/* NULL if the variables, which end with NULL, have none of that name. */
const char *environment_find(char *const *variables, const char *name);

/* The NAME=VALUE strings to add to those that the bot inherits. `tmpdir` may be NULL. */
string_list environment_variables(char *const *inherited, int64_t controls,
                                  const struct bot_launch *launch, const struct shared_files *files,
                                  const char *tmpdir);

void string_list_free(string_list *list);

#endif

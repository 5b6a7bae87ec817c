/* How a bot is told where to connect, and is given its clock, seed and hashes. */
#ifndef GBTAPE_BOT_ENVIRONMENT_H
#define GBTAPE_BOT_ENVIRONMENT_H

#include "lib/bot/launch.h"
#include "lib/util/array.h"

/* Owned strings, with a NULL after the last. */
typedef ARRAY(char *) string_list;

/* The command line with {host} and {port} filled in. */
string_list environment_words(char *const *command, const struct bot_launch *launch);

/* The NAME=VALUE strings to add. The descriptors hold the preloaded library and its page. */
string_list environment_variables(const struct bot_launch *launch, int library_fd, int page_fd);

void string_list_free(string_list *list);

#endif

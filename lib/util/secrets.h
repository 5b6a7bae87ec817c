/*
 * The passwords and tokens that this process has seen a bot use. Text that came from a bot, or from
 * its command line, passes secrets_mask before gbtape prints or stores it. Any thread may call
 * these.
 */
#ifndef GBTAPE_UTIL_SECRETS_H
#define GBTAPE_UTIL_SECRETS_H

#include "lib/util/span.h"

void secrets_add(struct span secret);

/* Adds the values of what is named like a secret: options, variables, and a URL's password. */
void secrets_add_from_command(char *const *words, char *const *variables);

/* Overwrites each with '*', and so the value of any "{Password ...}". */
void secrets_mask(char *text, size_t size);

bool secrets_are_in(struct span text);

#endif

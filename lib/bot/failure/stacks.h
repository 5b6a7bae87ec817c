/* Where a stuck bot's threads stand, as its runtime tells at a signal. */
#ifndef GBTAPE_BOT_FAILURE_STACKS_H
#define GBTAPE_BOT_FAILURE_STACKS_H

#include <sys/types.h>

#include "lib/util/buffer.h"

/*
 * Signals each process under `root`, and that one too, that has a handler for it: SIGQUIT for a
 * JVM, Mono and Go, and SIGABRT for Python. Some end by that. Returns whether there was any.
 */
bool stacks_request(pid_t root);

/* Lines for a report, from what they printed then. Nothing if that holds no stack. */
void stacks_append(struct span dump, struct buffer *out);

#endif

/* Finds the known word that was most likely meant. */
#ifndef GBTAPE_LINT_SUGGESTION_H
#define GBTAPE_LINT_SUGGESTION_H

#include "lib/protocol/vocabulary.h"

/* As in "; did you mean SHOOT?"; empty if nothing is close. */
struct suggestion {
    char text[64];
};

struct suggestion suggest_command(struct span word, unsigned int connections);

/* `command` is the whole line: an attribute that it needs and lacks is the best guess. */
struct suggestion suggest_attribute(struct span name, const struct vocabulary_entry *entry,
                                    struct span command);

#endif

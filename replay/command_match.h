/* Whether two commands mean the same. */
#ifndef GBTAPE_REPLAY_COMMAND_MATCH_H
#define GBTAPE_REPLAY_COMMAND_MATCH_H

#include "lib/protocol/message.h"

#define USUAL_TOLERANCE 0.01

struct likeness {
    double tolerance;
    /* Each a list with commas of TYPE, ATTRIBUTE or TYPE.ATTRIBUTE. */
    const char *const *ignored;
    size_t ignored_count;
};

/* Jmx addresses, passwords and request ids: they change from run to run and mean nothing. */
bool likeness_is_noise(enum message_type type, struct span attribute);

bool likeness_ignores_command(const struct likeness *likeness, struct span line);

bool likeness_holds(const struct likeness *likeness, struct span a, struct span b);

/* Whether `other` lacks this attribute of `line`, or has another value for it. */
bool likeness_attribute_differs(const struct likeness *likeness, struct span line,
                                struct attribute attribute, struct span other);

#endif

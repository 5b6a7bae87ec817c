/* Whether two commands mean the same. */
#ifndef GBTAPE_PROTOCOL_COMMAND_MATCH_H
#define GBTAPE_PROTOCOL_COMMAND_MATCH_H

#include "lib/protocol/message.h"

#define USUAL_TOLERANCE 0.01

struct match_rules {
    double tolerance;
    /* Each a list with commas of TYPE, ATTRIBUTE or TYPE.ATTRIBUTE. */
    const char *const *ignored;
    size_t ignored_count;
};

/* Jmx addresses, passwords and request ids: they change from run to run and mean nothing. */
bool command_attribute_is_noise(enum message_type type, struct span attribute);

bool command_is_ignored(const struct match_rules *rules, struct span line);

bool commands_match(const struct match_rules *rules, struct span a, struct span b);

/* Whether `other` lacks this attribute of `line`, or has another value for it. */
bool command_attribute_differs(const struct match_rules *rules, struct span line,
                               struct attribute attribute, struct span other);

#endif

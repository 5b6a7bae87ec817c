/* Finds commands that are spelled right, but cheat or can do nothing just then. */
#ifndef GBTAPE_LINT_CHEAT_RULES_H
#define GBTAPE_LINT_CHEAT_RULES_H

#include "lib/lint/findings.h"
#include "lib/protocol/types.h"
#include "lib/util/buffer.h"

/* Zeroed at the start of a connection. */
struct conduct {
    struct buffer self; /* the last SLF, unless something since may have changed its ammo */
    double game_time;
    bool has_dodged;
    double dodge_time;
};

void conduct_note_message(struct conduct *conduct, enum message_type type, struct span text);

void conduct_check(struct conduct *conduct, enum message_type type, const struct line *command,
                   unsigned int connections, lint_finding_list *findings);

void conduct_free(struct conduct *conduct);

#endif

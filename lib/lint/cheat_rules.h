/* Finds commands that are spelled right, but cheat or can do nothing just then. */
#ifndef GBTAPE_LINT_CHEAT_RULES_H
#define GBTAPE_LINT_CHEAT_RULES_H

#include "lib/lint/findings.h"
#include "lib/protocol/types.h"
#include "lib/util/buffer.h"

/* Zeroed at the start of a connection. */
struct cheat_rules {
    struct buffer self; /* the last SLF, unless something since may have changed its ammo */
    double game_time;
    bool has_dodged;
    double dodge_time;
};

void cheat_rules_note_message(struct cheat_rules *cheat_rules, enum message_type type,
                              struct span text);

void cheat_rules_check(struct cheat_rules *cheat_rules, enum message_type type,
                       const struct line *command, unsigned int connections,
                       lint_finding_list *findings);

void cheat_rules_free(struct cheat_rules *cheat_rules);

#endif

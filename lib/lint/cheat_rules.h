/* Finds commands that are spelled right, but cheat or can do nothing just then. */
#ifndef GBTAPE_LINT_CHEAT_RULES_H
#define GBTAPE_LINT_CHEAT_RULES_H

#include "lib/lint/findings.h"
#include "lib/protocol/types.h"
#include "lib/tape/typed_line.h"
#include "lib/util/buffer.h"

/* Zeroed at the start of a connection. */
struct cheat_rules {
    /* These are of the last SLF, unless something since may have changed its ammo. */
    struct buffer weapon;
    bool has_weapon;
    double ammo[2];            /* for each way to fire */
    struct buffer unread_self; /* that line, if it came as text and nobody has asked yet */

    double game_time;
    bool has_dodged;
    double dodge_time;
};

void cheat_rules_note_message(struct cheat_rules *cheat_rules, struct typed_line *typed);

/* Its id; empty if it is not known. */
struct span cheat_rules_held_weapon(struct cheat_rules *cheat_rules);
void cheat_rules_forget_weapon(struct cheat_rules *cheat_rules);

void cheat_rules_check(struct cheat_rules *cheat_rules, enum message_type type,
                       const struct line *command, unsigned int connections,
                       lint_finding_list *findings);

void cheat_rules_free(struct cheat_rules *cheat_rules);

#endif

/* Finds commands that are spelled right, but that the server ignores or misreads all the same. */
#ifndef GBTAPE_LINT_EFFECTS_H
#define GBTAPE_LINT_EFFECTS_H

#include "lib/lint/findings.h"

/* What the server has shown of a connection. Zeroed at its start, and after a gap. */
struct effects {
    enum { STAGE_UNKNOWN, STAGE_BEFORE_INIT, STAGE_INIT_SENT, STAGE_PLAYING } stage; /* of a bot */
    bool is_deathmatch;
};

void effects_note_message(struct effects *effects, enum message_type type, struct span text);

/* `connections` has the ON_ bits of the kinds that this connection may be. */
void effects_check(struct effects *effects, enum message_type type, const struct line *command,
                   unsigned int connections, lint_finding_list *findings);

#endif

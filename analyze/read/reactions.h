/* How soon a bot's commands follow its batches. */
#ifndef GBTAPE_ANALYZE_READ_REACTIONS_H
#define GBTAPE_ANALYZE_READ_REACTIONS_H

#include "analyze/read/connection_facts.h"
#include "lib/util/clock.h"

/* Begin with NO_REACTIONS. */
struct reactions {
    int64_t unanswered_us; /* the end of a batch that no command has followed, or NEVER */
    int64_t batch_end_us;  /* of the latest batch, or NEVER */
    int64_t command_us;
    bool is_after_death;      /* and no batch has ended since */
    int64_t overrun_us;       /* how long commands went on after the last life's batches */
    int64_t life_start_us;    /* the end of a life's first batch, until a command; or NEVER */
    int64_t first_startup_us; /* from the very first batch to a command, or NEVER */
};

#define NO_REACTIONS                                                                               \
    ((struct reactions){.unanswered_us = NEVER,                                                    \
                        .batch_end_us = NEVER,                                                     \
                        .overrun_us = NEVER,                                                       \
                        .life_start_us = NEVER,                                                    \
                        .first_startup_us = NEVER})

void reactions_note(struct reactions *reactions, struct connection_facts *facts,
                    enum message_type type, const struct line *line);

/* Call it when the connection has ended. */
void reactions_finish(const struct reactions *reactions, struct connection_facts *facts);

#endif

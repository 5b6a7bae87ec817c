/* What the analysis needs of a run's events. */
#ifndef GBTAPE_ANALYZE_READ_RUN_FACTS_H
#define GBTAPE_ANALYZE_READ_RUN_FACTS_H

#include "lib/tape/read/tape.h"
#include "lib/tape/run.h"
#include "lib/util/array.h"

/* A read whose oldest bytes had waited that long, for gbtape or for the bot, when it was recorded.
 */
struct read_delay {
    int64_t time_us;
    int64_t amount_us;
};

struct run_facts {
    struct run run;
    int64_t events_read;
    bool is_simulated;
    ARRAY(struct read_delay) delays; /* in order of time */
};

/* Takes in what is new of the run. The facts are zeroed at first. */
void run_facts_update(struct run_facts *facts, struct tape *tape, const struct run *run);
void run_facts_free(struct run_facts *facts);

/* Of the server's lines that were recorded at that time. It is 0 if `facts` is NULL. */
int64_t run_facts_delay_us(const struct run_facts *facts, int64_t time_us);

static inline bool run_facts_is_simulated(const struct run_facts *facts)
{
    return facts != NULL && facts->is_simulated;
}

#endif

/* Reads a tape's runs and their events. */
#ifndef GBTAPE_TAPE_READ_RUNS_H
#define GBTAPE_TAPE_READ_RUNS_H

#include "lib/tape/read/tape.h"
#include "lib/tape/run_setup.h"

/* Their ids go from 1 to the count. The pointer lasts until tape_refresh. */
int64_t tape_run_count(const struct tape *tape);
const struct run *tape_run(const struct tape *tape, int64_t id);

/* Gives event number `*next` of the run, from 0, and steps on. It goes past damaged ones. */
bool run_next_event(struct tape *tape, const struct run *run, int64_t *next,
                    struct run_event *event);

/* Quicker than reading the whole setup, since the settings are a run's first events. */
struct run_settings run_read_settings(struct tape *tape, const struct run *run);

/* Also for a run that was made up, with id 0. What is damaged is a flaw of the tape. */
struct run_setup run_read_setup(struct tape *tape, const struct run *run);

#endif

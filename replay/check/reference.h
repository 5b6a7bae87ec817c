/* What a bot is held to on a group: a baseline for each connection, or else the tape itself. */
#ifndef GBTAPE_REPLAY_CHECK_REFERENCE_H
#define GBTAPE_REPLAY_CHECK_REFERENCE_H

#include "replay/check/baseline.h"
#include "replay/check/differences.h"
#include "replay/server/bot_run.h"

struct reference {
    const struct tape *tape;
    const struct connection_group *group;
    ARRAY(struct baseline) baselines; /* one for each connection, or none */
    int64_t seed;
    bool is_of_release_1;
};

/* It is the tape until baselines are loaded. */
void reference_open(struct reference *reference, const struct tape *tape,
                    const struct connection_group *group);

/* Having none is no error; having some of them is, or having them under another name. */
bool reference_load_baselines(struct reference *reference, struct error *error);

/*
 * For baselines that are about to be replaced, so that the new ones keep their seed and settings.
 * Those that store no settings, or cannot be read, are left unloaded.
 */
void reference_load_baselines_to_replace(struct reference *reference);

/* Saves the run's commands as the baselines, and names the files. */
bool reference_save(const struct reference *reference, const struct bot_run *run, int64_t seed,
                    struct buffer *names, struct error *error);

/* "the tape" or "the baseline". */
const char *reference_name(const struct reference *reference);

/* `index` is a connection's in the group, and `run` is of playing that group. */
const struct command_log *reference_commands(const struct reference *reference, size_t index,
                                             const struct bot_run *run);
difference_list reference_compare(const struct reference *reference, size_t index,
                                  const struct match_rules *rules, const struct bot_run *run);

/* From when on an unchanged bot may differ from the reference, and why. */
struct doubt {
    int64_t from_us; /* a tape time, or NEVER */
    const char *reason;
};

struct doubt reference_doubt(const struct reference *reference, const struct run_setup *setup,
                             const struct bot_run *run);

void reference_free(struct reference *reference);

#endif

/* The playlists that a check covers, examined side by side. */
#ifndef GBTAPE_REPLAY_CHECK_CASES_H
#define GBTAPE_REPLAY_CHECK_CASES_H

#include "replay/check/group_check.h"

struct check_case {
    const char *tape_path;
    struct connection_group group;
    struct verdict verdict;
    bool is_done;
};

typedef ARRAY(struct check_case) case_list;

/* Without a choice it adds the connections that suit a bot or have a baseline. */
bool cases_add_tape(case_list *cases, const char *tape_path, const struct choice *choice,
                    struct error *error);

/* Keeps every `count`th case, starting with number `number`, from 1. */
void cases_keep_shard(case_list *cases, int64_t number, int64_t count);

/*
 * Calls `report` with each case, in order, as soon as it and those before it are done. With
 * `chosen_jobs` 0 it uses every core, until a case fails that another one may have disturbed.
 */
void cases_run(case_list *cases, const struct check_options *check, size_t chosen_jobs,
               void (*report)(const struct check_case *done));

void cases_free(case_list *cases);

#endif

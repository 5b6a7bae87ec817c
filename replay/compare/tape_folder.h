/*
 * Where a comparison's tapes go: base/seed-N.db and new/seed-N.db in the user's folder. Without
 * one, they go to a temporary folder, in which only the tape of a failure stays.
 */
#ifndef GBTAPE_REPLAY_COMPARE_TAPE_FOLDER_H
#define GBTAPE_REPLAY_COMPARE_TAPE_FOLDER_H

#include "replay/compare/pairs.h"

struct tape_folder {
    const struct compare_options *options;
    char *path;
};

/* Fails if a tape is in the way. */
bool tape_folder_open(struct tape_folder *folder, const struct compare_options *options,
                      struct error *error);

/* For the caller to free. */
char *tape_folder_path_of(const struct tape_folder *folder, size_t pair, enum compared_bot bot);

/* Writes a report on the first pairs, and on `failed_pair`. Returns its path, to be freed. */
char *tape_folder_write_report(const struct tape_folder *folder, const struct pairs *pairs,
                               size_t failed_pair, struct error *error);

/* Removes what is not to stay, such as matches that were begun beyond the last pair. */
void tape_folder_close(struct tape_folder *folder, size_t pair_count, size_t failed_pair);

#endif

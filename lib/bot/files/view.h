/*
 * A private view of the user's files, for one start of a bot outside a live match. The bot sees its
 * working folder and the home folder under their usual names, but what it changes there goes to a
 * scratch folder, which also holds its $TMPDIR. Nothing is copied until it is changed.
 *
 * The view is a mount namespace with an overlay on each folder. For a user other than root it lies
 * in a user namespace. Some systems forbid those, and a folder that has another mount inside can
 * only be covered subfolder by subfolder. The preloaded library refuses a change to whatever is
 * left uncovered, and the run then counts as one that could not be made.
 */
#ifndef GBTAPE_BOT_FILES_VIEW_H
#define GBTAPE_BOT_FILES_VIEW_H

#include "lib/preload/user_files.h"
#include "lib/preload/view_entrance.h"
#include "lib/tape/run_setup.h"
#include "lib/util/error.h"

struct view {
    char *scratch_folder; /* NULL for no view */
    int namespaces[NAMESPACE_KINDS];
    struct view_entrance entrance;
};

/* Makes a view in which the run's stored files are as they were. Free it in any case. */
bool view_create(struct view *view, struct user_files *files, const struct run_setup *setup,
                 struct error *error);

/* For the caller to free. */
char *view_tmpdir(const struct view *view);

/* False if a change was refused. */
bool view_check(const struct user_files *files, struct error *error);

/* Removes the scratch folder, unless the caller has taken that and left NULL. */
void view_free(struct view *view);

#endif

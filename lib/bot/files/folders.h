/* The user's folders, and those that gbtape makes for one start of a bot. */
#ifndef GBTAPE_BOT_FILES_FOLDERS_H
#define GBTAPE_BOT_FILES_FOLDERS_H

#include "lib/preload/user_files.h"
#include "lib/util/error.h"

/* Fills in the working folder of that process, and the home folder, which may be NULL. */
void folders_find_user_folders(struct user_files *files, pid_t process, const char *home);

enum folder_purpose { FOLDER_FOR_LIBRARY, FOLDER_FOR_OVERLAY, FOLDER_FOR_TAPES };

/* A new one outside the user's folders, for the caller to free. NULL if there is no place. */
char *folder_make_temporary(const struct user_files *files, enum folder_purpose purpose,
                            struct error *error);

/* With the folders above it. It may exist. */
bool folder_make(const char *path);

/* With all that it holds. The path may be NULL. */
void folder_remove(const char *path);

#endif

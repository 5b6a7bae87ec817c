/*
 * What gbtape and the preloaded library agree on about the user's files, which are those in the
 * bot's working folder and in the home folder.
 */
#ifndef GBTAPE_PRELOAD_USER_FILES_H
#define GBTAPE_PRELOAD_USER_FILES_H

#include <limits.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/types.h>

enum { WORKING_FOLDER, HOME_FOLDER, USER_FOLDERS };
enum { MOST_VIEW_MOUNTS = 512, READ_FILE_WORDS = 1 << 14 };

/* A part of the shared page. */
struct user_files {
    char folders[USER_FOLDERS][PATH_MAX]; /* without links; empty for one that does not count */

    /* Live, each file gets a `file_note` in this folder before it first changes. */
    char note_folder[PATH_MAX];
    _Atomic int64_t bytes_left;                   /* for earlier contents */
    _Atomic int64_t notes_left;                   /* below 0 once one had to be left out */
    _Atomic bool has_waiting_notes;               /* which get contents if their file is read */
    _Atomic uint64_t read_files[READ_FILE_WORDS]; /* a bit for each, by a hash of its inode */

    /* In a replay, a change that would not go to the private view is refused. */
    bool is_guarded;
    bool is_tmpdir_nearby; /* without the view, it is on the working folder's file system */
    size_t view_mount_count;
    dev_t view_mounts[MOST_VIEW_MOUNTS];
    char refused_path[PATH_MAX]; /* the first */
};

/* The start of a note. The file's earlier contents follow, if they are needed and fit. */
struct file_note {
    char path[PATH_MAX];
    pid_t process;
    bool existed;
    bool is_needed; /* the bot has read what the file held */
    struct stat status;
};

/* What follows the folder's name and a slash; "" for the folder itself; NULL if it lies outside. */
static inline const char *path_inside(const char *path, const char *folder)
{
    const size_t size = strlen(folder);

    if (size == 0 || strncmp(path, folder, size) != 0 || (path[size] != '/' && path[size] != '\0'))
        return NULL;
    return path + size + (path[size] == '/');
}

/* The same for the first of the user's folders that holds it. */
static inline const char *user_files_find(const struct user_files *files, const char *path)
{
    const char *const inside = path_inside(path, files->folders[WORKING_FOLDER]);

    return inside != NULL ? inside : path_inside(path, files->folders[HOME_FOLDER]);
}

#endif

/*
 * Sees the bot read and change the user's files. Live, it keeps what a file held before, so that a
 * replay can start from that. In a replay, it refuses a change that the private view would miss.
 */
#ifndef GBTAPE_PRELOAD_FILE_CHANGES_H
#define GBTAPE_PRELOAD_FILE_CHANGES_H

#include <stdbool.h>

/* What a call does to a file that exists. */
enum file_fate {
    FILE_STAYS,
    FILE_KEEPS_CONTENTS, /* it is appended to, or moved */
    FILE_LOSES_CONTENTS,
    FILE_IS_EDITED, /* it is opened for both reading and writing */
};

struct file_change {
    enum file_fate fate;
    bool may_create;
    bool follows_link;
};

/* Call it before the real call. False, with errno set, if that must not be made. */
bool file_changes_allow(int folder_fd, const char *path, struct file_change change);

/* For a file that has been opened for reading. */
void file_changes_note_read(int fd);

/* Does what rename would have done had the private view not been a file system of its own. */
bool file_changes_move_by_copy(int from_fd, const char *from, int to_fd, const char *to);

#endif

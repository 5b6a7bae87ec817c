/*
 * Named pipes and Unix sockets among the user's files, through which a bot talks to a program that
 * runs beside it. Under an overlay each would be another one, which leads nowhere.
 */
#ifndef GBTAPE_BOT_FILES_CHANNELS_H
#define GBTAPE_BOT_FILES_CHANNELS_H

#include "lib/preload/user_files.h"
#include "lib/util/array.h"

struct channel {
    char *path;
    int fd;
};
typedef ARRAY(struct channel) channel_list;

/* Those in the working folder itself, and the sockets that were bound by their whole path. */
channel_list channels_find(const struct user_files *files);

/* Mounts each over its own path, and frees the list. */
void channels_uncover(channel_list *channels);

#endif

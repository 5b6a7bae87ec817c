#include "lib/bot/files/channels.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/mount.h>
#include <unistd.h>

#include "lib/util/file.h"

/* Takes the path over. */
static void add(channel_list *channels, const struct user_files *files, char *path)
{
    struct stat status;

    if (user_files_find(files, path) != NULL && lstat(path, &status) == 0 &&
        (S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode)))
        ARRAY_PUSH(channels, (struct channel){path, open(path, O_PATH | O_CLOEXEC)});
    else
        free(path);
}

static void add_bound_sockets(channel_list *channels, const struct user_files *files)
{
    struct buffer table = {0};
    struct error unused;

    file_read("/proc/net/unix", &table, &unused);
    for (struct span rest = buffer_span(&table), line, before; span_cut(&rest, '\n', &line);)
        if (span_cut(&line, '/', &before))
            add(channels, files, xasprintf("/%.*s", SPAN_ARGS(line)));
    buffer_free(&table);
}

channel_list channels_find(const struct user_files *files)
{
    const char *const working = files->folders[WORKING_FOLDER];
    DIR *const listing = opendir(working);
    channel_list channels = {0};

    for (const struct dirent *entry = NULL; listing != NULL && (entry = readdir(listing)) != NULL;)
        if (entry->d_type != DT_REG && entry->d_type != DT_DIR)
            add(&channels, files, xasprintf("%s/%s", working, entry->d_name));
    if (listing != NULL)
        closedir(listing);
    add_bound_sockets(&channels, files);
    return channels;
}

void channels_uncover(channel_list *channels)
{
    for (size_t i = 0; i < channels->count; i++) {
        char source[32];

        snprintf(source, sizeof source, "/proc/self/fd/%d", channels->items[i].fd);
        mount(source, channels->items[i].path, NULL, MS_BIND, NULL);
        close(channels->items[i].fd);
        free(channels->items[i].path);
    }
    free(channels->items);
}

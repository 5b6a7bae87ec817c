/* How a process that is about to become the bot gets into its private view of the user's files. */
#ifndef GBTAPE_PRELOAD_VIEW_ENTRANCE_H
#define GBTAPE_PRELOAD_VIEW_ENTRANCE_H

#include <fcntl.h>
#include <limits.h>
#include <sched.h>
#include <stdbool.h>
#include <unistd.h>

enum { USER_NAMESPACE, MOUNT_NAMESPACE, NAMESPACE_KINDS };

struct view_entrance {
    char namespaces[NAMESPACE_KINDS][64]; /* their paths; empty for one that stays as it is */
};

/* False, with errno set, if it cannot. */
static inline bool view_enter(const struct view_entrance *entrance)
{
    char folder[PATH_MAX];
    int fds[NAMESPACE_KINDS];

    if (entrance->namespaces[MOUNT_NAMESPACE][0] == '\0')
        return true;
    if (getcwd(folder, sizeof folder) == NULL)
        return false;
    for (int kind = 0; kind < NAMESPACE_KINDS; kind++)
        fds[kind] = open(entrance->namespaces[kind], O_RDONLY | O_CLOEXEC);
    for (int kind = 0; kind < NAMESPACE_KINDS; kind++)
        if (entrance->namespaces[kind][0] != '\0' && setns(fds[kind], 0) != 0)
            return false;
    return chdir(folder) == 0;
}

#endif

#include "lib/bot/files/folders.h"

#include <errno.h>
#include <fts.h>
#include <linux/magic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/statfs.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "lib/util/alloc.h"

void folders_find_user_folders(struct user_files *files, pid_t process, const char *home)
{
    char working[32];

    snprintf(working, sizeof working, "/proc/%d/cwd", process);
    const char *const given[] = {[WORKING_FOLDER] = working, [HOME_FOLDER] = home};
    /* The root holds the whole system, and is only where a container starts. */
    for (size_t i = 0; i < USER_FOLDERS; i++)
        if (given[i] == NULL || realpath(given[i], files->folders[i]) == NULL ||
            strcmp(files->folders[i], "/") == 0)
            files->folders[i][0] = '\0';
}

/* Not TMPDIR, which may be private, or have a name that LD_PRELOAD cannot hold. */
static const char *find_parent(const struct user_files *files, enum folder_purpose purpose)
{
    static const char *const parents[] = {"/tmp", "/var/tmp", "/dev/shm"};
    const char *found = NULL;
    struct statfs status;

    for (size_t i = 0; i < COUNT_OF(parents); i++) {
        if (statfs(parents[i], &status) != 0 || access(parents[i], W_OK) != 0 ||
            user_files_find(files, parents[i]) != NULL ||
            (purpose == FOLDER_FOR_LIBRARY && (status.f_flags & ST_NOEXEC)))
            continue;
        /* An overlay cannot keep its changes on another, which is what a container's root is. */
        if (purpose != FOLDER_FOR_OVERLAY || status.f_type != OVERLAYFS_SUPER_MAGIC)
            return parents[i];
        found = found != NULL ? found : parents[i];
    }
    return found;
}

char *folder_make_temporary(const struct user_files *files, enum folder_purpose purpose,
                            struct error *error)
{
    static const char *const prefixes[] = {
        [FOLDER_FOR_LIBRARY] = "", [FOLDER_FOR_OVERLAY] = "files-", [FOLDER_FOR_TAPES] = "tapes-"};
    const char *const parent = find_parent(files, purpose);

    if (parent == NULL) {
        error_set(error, "gbtape needs one of /tmp, /var/tmp and /dev/shm, but each is read-only, "
                         "mounted noexec, or the bot's working folder");
        return NULL;
    }
    char *const path = xasprintf("%s/gbtape-%sXXXXXX", parent, prefixes[purpose]);
    /* Only root can start a bot that becomes another user. */
    if (mkdtemp(path) != NULL && chmod(path, geteuid() == 0 ? 0711 : 0700) == 0)
        return path;
    (void)FAIL_ERRNO(error, "cannot make a folder in %s", parent);
    free(path);
    return NULL;
}

bool folder_make(const char *path)
{
    char *const parts = xasprintf("%s/", path);
    bool ok = true;

    for (char *slash = parts; ok && (slash = strchr(slash + 1, '/')) != NULL;) {
        *slash = '\0';
        ok = mkdir(parts, 0700) == 0 || errno == EEXIST;
        *slash = '/';
    }
    free(parts);
    return ok;
}

void folder_remove(const char *path)
{
    char *roots[] = {path != NULL ? xstrdup(path) : NULL, NULL};
    FTS *const walk = path != NULL ? fts_open(roots, FTS_PHYSICAL | FTS_NOCHDIR, NULL) : NULL;

    for (const FTSENT *entry = NULL; walk != NULL && (entry = fts_read(walk)) != NULL;) {
        if (entry->fts_info == FTS_D)
            chmod(entry->fts_path, 0700);
        else
            remove(entry->fts_path);
    }
    if (walk != NULL)
        fts_close(walk);
    free(roots[0]);
}

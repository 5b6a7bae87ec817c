/* Notes when a launcher starts a program without what gbtape has put in the environment. */
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "lib/preload/preload.h"

static bool has_setting(char *const *variables, const char *start, const char *part)
{
    for (; variables != NULL && *variables != NULL; variables++)
        if (strncmp(*variables, start, strlen(start)) == 0 && strstr(*variables, part) != NULL)
            return true;
    return false;
}

static void note_start(const char *path, char *const *variables)
{
    struct shared_page *const page = preload_page();
    const char *const lost = !has_setting(variables, SHARED_PAGE_VARIABLE "=", "")
                                 ? "the environment"
                             : !has_setting(variables, "LD_PRELOAD=", "/preload.so") ? "LD_PRELOAD"
                                                                                     : NULL;

    if (lost != NULL && page->socket_count == 0)
        snprintf(page->launcher_fault, sizeof page->launcher_fault,
                 "a launcher replaced %s when it started %.60s", lost, basename(path));
}

#define WRAP(name, parameters, arguments, variables)                                               \
    EXPORT int name parameters                                                                     \
    {                                                                                              \
        FIND_REAL(name);                                                                           \
        note_start(path, variables);                                                               \
        return real arguments;                                                                     \
    }

#define WRAP_SPAWN(name)                                                                           \
    WRAP(name,                                                                                     \
         (pid_t *restrict child, const char *restrict path,                                        \
          const posix_spawn_file_actions_t *restrict actions,                                      \
          const posix_spawnattr_t *restrict attributes, char *const words[restrict],               \
          char *const variables[restrict]),                                                        \
         (child, path, actions, attributes, words, variables), variables)

WRAP(execv, (const char *path, char *const words[]), (path, words), environ)
WRAP(execvp, (const char *path, char *const words[]), (path, words), environ)
WRAP(execve, (const char *path, char *const words[], char *const variables[]),
     (path, words, variables), variables)
WRAP(execvpe, (const char *path, char *const words[], char *const variables[]),
     (path, words, variables), variables)
WRAP_SPAWN(posix_spawn)
WRAP_SPAWN(posix_spawnp)

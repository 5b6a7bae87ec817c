/* The library that `gbtape env` names. It wraps nothing, and does nothing unless gbtape is waiting.
 */
#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/personality.h>
#include <sys/stat.h>
#include <sys/un.h>

#include "lib/preload/attach/protocol.h"
#include "lib/preload/debuggers.h"
#include "lib/preload/shared_page.h"
#include "lib/preload/view_entrance.h"

static bool connect_to_gbtape(int fd)
{
    static const char inside = 0;
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    Dl_info self;

    if (dladdr(&inside, &self) == 0)
        return false;
    snprintf(address.sun_path, sizeof address.sun_path, "%.*s" ATTACH_SOCKET,
             (int)(basename(self.dli_fname) - self.dli_fname), self.dli_fname);
    return connect(fd, (const struct sockaddr *)&address, sizeof address) == 0 &&
           attach_peer(fd) != 0;
}

static _Noreturn void start_again(const int fds[static ATTACH_REPLY_FDS])
{
    char path[PATH_MAX] = "";
    struct view_entrance entrance;
    struct stat status = {0};

    fstat(fds[2], &status);
    const size_t size = (size_t)status.st_size;
    char *const strings = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE, fds[2], 0);
    char **const words = calloc(size + 1, sizeof *words);
    if (strings != MAP_FAILED && words != NULL &&
        readlink("/proc/self/exe", path, sizeof path - 1) > 0) {
        size_t at = strlen(strings) + 1;

        if (strcmp(strings, "1") == 0)
            personality((unsigned int)personality(UINT_MAX) | ADDR_NO_RANDOMIZE);
        for (size_t kind = 0; kind < NAMESPACE_KINDS; kind++, at += strlen(strings + at) + 1)
            snprintf(entrance.namespaces[kind], sizeof entrance.namespaces[kind], "%s",
                     strings + at);
        for (; strings[at] != '\0'; at += strlen(strings + at) + 1)
            putenv(strings + at);
        for (size_t count = 0; ++at < size; at += strlen(strings + at))
            words[count++] = strings + at;
        dup2(fds[0], STDOUT_FILENO);
        dup2(fds[1], STDERR_FILENO);
        if (view_enter(&entrance))
            execv(path, words);
    }
    perror("gbtape: cannot start the program again");
    _exit(127);
}

__attribute__((constructor)) static void attach(int count, char **words)
{
    const int saved_errno = errno;
    int fds[ATTACH_REPLY_FDS];

    if (count < 1 || getenv(SHARED_PAGE_VARIABLE) != NULL || is_debugger(words[0]) ||
        strcmp(basename(words[0]), "gbtape") == 0)
        return;
    const int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (connect_to_gbtape(fd) &&
        attach_send(fd, (const int[]){STDOUT_FILENO, STDERR_FILENO}, ATTACH_REQUEST_FDS) &&
        attach_receive(fd, fds, ATTACH_REPLY_FDS))
        start_again(fds);
    close(fd);
    errno = saved_errno;
}

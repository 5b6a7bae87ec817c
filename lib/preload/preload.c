#include "lib/preload/preload.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "lib/preload/debuggers.h"
#include "lib/util/clock.h"

#define STARTED_VARIABLE "GBTAPE_STARTED_AGAIN"

/* gbtape must be able to name this process's threads, and to signal them. */
static bool can_be_woken(const struct shared_page *page)
{
    struct stat namespace;

    return (page->owner == 0 || page->owner == getuid()) &&
           stat("/proc/self/ns/pid", &namespace) == 0 && namespace.st_ino == page->pid_namespace;
}

/* By system calls: an allocator may read the clock under its lock, and sanitizers wrap mmap. */
static struct shared_page *map_page(const char *path)
{
    FIND_REAL(syscall);
    const long fd = real(SYS_openat, AT_FDCWD, path, O_RDWR | O_CLOEXEC);
    struct shared_page *page = NULL;

    if (fd < 0)
        return NULL;
    const long size = real(SYS_lseek, fd, 0L, SEEK_END);
    const long address = real(SYS_mmap, NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0L);
    real(SYS_close, fd);
    if (address != -1)
        memcpy((void *)&page, &address, sizeof address);
    return page != NULL && (!page->has_virtual_time || can_be_woken(page)) ? page : NULL;
}

const char *preload_program_path(void)
{
    const unsigned long address = getauxval(AT_EXECFN);
    const char *path = NULL;

    memcpy((void *)&path, &address, sizeof address);
    return path;
}

void preload_start_again(char *const *words, char *const *options, size_t replaced)
{
    size_t count = 0;
    size_t option_count = 0;

    while (words[count] != NULL)
        count++;
    while (options[option_count] != NULL)
        option_count++;
    char **const all = calloc(count + option_count + 1, sizeof *all);
    if (all == NULL)
        return;
    all[0] = words[0];
    memcpy((void *)(all + 1), (const void *)options, option_count * sizeof *all);
    memcpy((void *)(all + 1 + option_count), (const void *)(words + 1 + replaced),
           (count - 1 - replaced) * sizeof *all);
    execv(preload_program_path(), all);
    free((void *)all);
}

bool preload_is_first_start(void)
{
    const char *const last = getenv(STARTED_VARIABLE);
    char process[16];

    snprintf(process, sizeof process, "%d", getpid());
    if (last != NULL && strcmp(last, process) == 0)
        return false;
    return setenv(STARTED_VARIABLE, process, true) == 0;
}

/* On first use, because other libraries' constructors can run before this one's. */
struct shared_page *preload_page(void)
{
    static struct shared_page inert;
    static _Atomic(struct shared_page *) known;
    struct shared_page *page = known;

    if (page != NULL || environ == NULL)
        return page != NULL ? page : &inert;
    const int saved_errno = errno;
    const char *const path = getenv(SHARED_PAGE_VARIABLE);
    page = path != NULL ? map_page(path) : NULL;
    if (page != NULL && is_debugger(preload_program_path())) {
        page->has_debugger = true;
        page = NULL;
    }
    errno = saved_errno;
    known = page != NULL ? page : &inert;
    return known;
}

/* Before the program can clear its environment. */
__attribute__((constructor(101))) static void map_early(void)
{
    preload_page();
}

any_function preload_find(_Atomic(any_function) *cache, const char *name)
{
    any_function function = *cache;

    if (function != NULL)
        return function;
    /* Before glibc 2.36, dlsym gives the ancient versions of these, which have another layout. */
    void *symbol = strncmp(name, "pthread_cond_", strlen("pthread_cond_")) == 0
                       ? dlvsym(RTLD_NEXT, name, "GLIBC_2.3.2")
                       : NULL;
    if (symbol == NULL)
        symbol = dlsym(RTLD_NEXT, name);
    memcpy(&function, &symbol, sizeof function);
    *cache = function;
    return function;
}

int64_t preload_real_time_us(clockid_t clock)
{
    FIND_REAL(clock_gettime);
    struct timespec now;

    real(clock, &now);
    return (int64_t)now.tv_sec * SECOND + now.tv_nsec / 1000;
}

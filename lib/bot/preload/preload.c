#include "lib/bot/preload/preload.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static const struct shared_page *map_page(void)
{
    static const struct shared_page untouched;
    const int saved_errno = errno;
    const char *const path = getenv(SHARED_PAGE_VARIABLE);
    const int fd = path ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    const void *page = MAP_FAILED;

    if (fd >= 0) {
        page = mmap(NULL, sizeof(struct shared_page), PROT_READ, MAP_SHARED, fd, 0);
        close(fd);
    }
    errno = saved_errno;
    return page == MAP_FAILED ? &untouched : page;
}

/* On first use, because other libraries' constructors can run before this one's. */
const struct shared_page *preload_page(void)
{
    static _Atomic(const struct shared_page *) page;

    if (page == NULL)
        page = map_page();
    return page;
}

/* Before the program can clear its environment. */
__attribute__((constructor)) static void map_early(void)
{
    preload_page();
}

any_function preload_find(_Atomic(any_function) *cache, const char *name)
{
    any_function function = *cache;

    if (function != NULL)
        return function;
    /* Before glibc 2.36, dlsym gives this one's ancient version, which has another layout. */
    void *symbol =
        strcmp(name, "pthread_cond_timedwait") == 0 ? dlvsym(RTLD_NEXT, name, "GLIBC_2.3.2") : NULL;
    if (symbol == NULL)
        symbol = dlsym(RTLD_NEXT, name);
    memcpy(&function, &symbol, sizeof function);
    *cache = function;
    return function;
}

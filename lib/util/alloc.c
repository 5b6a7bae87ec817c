#include "lib/util/alloc.h"

#include <malloc.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static void (*on_failure)(void);

void alloc_keep_freed_memory(void)
{
    mallopt(M_MMAP_THRESHOLD, 16 << 20);
    mallopt(M_TRIM_THRESHOLD, 32 << 20);
}

void alloc_on_failure(void (*action)(void))
{
    on_failure = action;
}

void *or_die(void *memory)
{
    if (memory != NULL)
        return memory;
    fputs("gbtape: out of memory\n", stderr);
    if (on_failure != NULL)
        on_failure();
    _exit(2);
}

void *xmalloc(size_t size)
{
    return or_die(malloc(size > 0 ? size : 1));
}

void *xcalloc(size_t count, size_t size)
{
    return or_die(calloc(count > 0 ? count : 1, size));
}

void *xreallocarray(void *old, size_t count, size_t size)
{
    return or_die(reallocarray(old, count > 0 ? count : 1, size));
}

char *xstrdup(const char *text)
{
    return or_die(strdup(text));
}

char *xasprintf(const char *format, ...)
{
    char *text = NULL;
    va_list arguments;

    va_start(arguments, format);
    const int size = vasprintf(&text, format, arguments);
    va_end(arguments);
    return or_die(size < 0 ? NULL : text);
}

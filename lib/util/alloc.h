/* Allocation that cannot fail: running out of memory ends the program with status 2. */
#ifndef GBTAPE_UTIL_ALLOC_H
#define GBTAPE_UTIL_ALLOC_H

#include <stddef.h>
#include <stdlib.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

void *xmalloc(size_t size) __attribute__((returns_nonnull));
void *xcalloc(size_t count, size_t size) __attribute__((returns_nonnull));
void *xreallocarray(void *old, size_t count, size_t size) __attribute__((returns_nonnull));
char *xstrdup(const char *text) __attribute__((returns_nonnull));
char *xasprintf(const char *format, ...) __attribute__((format(printf, 1, 2), returns_nonnull));

/* Likewise, for what a library has allocated. */
void *or_die(void *memory) __attribute__((returns_nonnull));

/* Keeps freed memory for the next block, since fresh pages cost more than filling them does. */
void alloc_keep_freed_memory(void);

/* Sets what to do just before that exit. The action must not allocate. */
void alloc_on_failure(void (*action)(void));

#endif

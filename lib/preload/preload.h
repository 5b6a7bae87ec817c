/* This library runs inside the bot, in front of glibc, and gives it the tape's time and seed. */
#ifndef GBTAPE_PRELOAD_PRELOAD_H
#define GBTAPE_PRELOAD_PRELOAD_H

#include <time.h>

#include "lib/preload/shared_page.h"

#define EXPORT __attribute__((visibility("default")))

/* Other models can call malloc, and an allocator may be what called us. */
#define THREAD_LOCAL _Thread_local __attribute__((tls_model("initial-exec")))

#define CALLER __builtin_return_address(0)

/* Never NULL: without gbtape's page, it is one that sets nothing. */
struct shared_page *preload_page(void);

static inline bool preload_is_virtual(void)
{
    return preload_page()->has_virtual_time;
}

/* As it was given to exec. */
const char *preload_program_path(void);

/*
 * Some runtimes take options only on their command line. These start the program again in the same
 * process, with `options` in place of that many of its first arguments. The first tells whether
 * that is still to be done.
 */
bool preload_is_first_start(void);
void preload_start_again(char *const *words, char *const *options, size_t replaced);

typedef void (*any_function)(void);

any_function preload_find(_Atomic(any_function) *cache, const char *name);

/* Declares `real` as the function of that name which this library hides. */
#define FIND_REAL(name)                                                                            \
    static _Atomic(any_function) cache;                                                            \
    __typeof__(name) *const real = (__typeof__(name) *)preload_find(&cache, #name)

/* What that clock really shows. */
int64_t preload_real_time_us(clockid_t clock);

#endif

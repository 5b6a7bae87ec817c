/* This library runs inside the bot, in front of glibc, and gives it the tape's clock and seed. */
#ifndef GBTAPE_BOT_PRELOAD_PRELOAD_H
#define GBTAPE_BOT_PRELOAD_PRELOAD_H

#include "lib/bot/shared_page.h"

#define EXPORT __attribute__((visibility("default")))

/* Never NULL: without gbtape's page, it is a page that sets nothing. */
const struct shared_page *preload_page(void);

typedef void (*any_function)(void);

any_function preload_find(_Atomic(any_function) *cache, const char *name);

/* Declares `real` as the function of that name which this library hides. */
#define FIND_REAL(name)                                                                            \
    static _Atomic(any_function) cache;                                                            \
    __typeof__(name) *const real = (__typeof__(name) *)preload_find(&cache, #name)

#endif

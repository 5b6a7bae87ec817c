#include "lib/preload/python.h"

#include <dlfcn.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/preload/preload.h"

static uintptr_t runtime_start;
static uintptr_t runtime_size;

static int announce_uncaught(const char *event, void *arguments, void *unused)
{
    (void)arguments, (void)unused;
    if (strcmp(event, "sys.excepthook") == 0)
        dprintf(STDERR_FILENO, "Exception in thread MainThread:\n");
    return 0;
}

/* Python prints an uncaught exception as it does a logged one, except in its other threads. */
__attribute__((constructor)) static void watch_python(void)
{
    void *const symbol = dlsym(RTLD_DEFAULT, "PySys_AddAuditHook");
    int (*add_hook)(int (*)(const char *, void *, void *), void *) = NULL;

    memcpy((void *)&add_hook, &symbol, sizeof symbol);
    if (add_hook != NULL && preload_page()->pid_namespace != 0)
        add_hook(announce_uncaught, NULL);
}

/* The lock's condition variables are fields of this one large struct. */
__attribute__((constructor)) static void find_runtime(void)
{
    const void *const runtime = dlsym(RTLD_DEFAULT, "_PyRuntime");
    const ElfW(Sym) *symbol = NULL;
    Dl_info unused;

    if (runtime != NULL && dladdr1(runtime, &unused, (void **)&symbol, RTLD_DL_SYMENT) != 0 &&
        symbol != NULL) {
        runtime_start = (uintptr_t)runtime;
        runtime_size = symbol->st_size;
    }
}

bool python_is_interpreter_lock(const void *condition)
{
    return (uintptr_t)condition - runtime_start < runtime_size;
}

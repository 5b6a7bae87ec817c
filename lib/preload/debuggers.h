/* Programs that start or watch a bot, and are no part of it. Both preloaded libraries use this. */
#ifndef GBTAPE_PRELOAD_DEBUGGERS_H
#define GBTAPE_PRELOAD_DEBUGGERS_H

#include <stdbool.h>
#include <string.h>

/* Under gbtape's control, one would take the random stream that is the bot's. */
static inline bool is_debugger(const char *path)
{
    static const char *const names[] = {"gdb",  "gdbserver",   "gdb-multiarch", "cgdb",
                                        "lldb", "lldb-server", "lldb-dap",      "strace"};

    for (size_t i = 0; path != NULL && i < sizeof names / sizeof names[0]; i++)
        if (strcmp(basename(path), names[i]) == 0)
            return true;
    return false;
}

#endif

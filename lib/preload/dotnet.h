/* .NET times some instructions as it starts, in loops that would not end on a clock that stands. */
#ifndef GBTAPE_PRELOAD_DOTNET_H
#define GBTAPE_PRELOAD_DOTNET_H

#include <stdbool.h>

/* The name, which may be NULL, of a library that is being loaded. */
void dotnet_note_library(const char *name);

/* Whether this is the thread that runs those loops, or the one that compiles in the background.
 * Neither runs anything of the bot's that needs a clock. */
bool dotnet_is_inner_thread(void);

#endif

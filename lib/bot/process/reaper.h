/*
 * A small process between gbtape and the bot. It adopts whatever the bot orphans, collects the
 * bot's output, and kills everything below it when gbtape lets go of it, even by being killed.
 */
#ifndef GBTAPE_BOT_PROCESS_REAPER_H
#define GBTAPE_BOT_PROCESS_REAPER_H

#include <stdbool.h>

#include "lib/bot/files/view.h"
#include "lib/bot/process/attachment.h"
#include "lib/bot/process/shared_files.h"

enum { REAPER_MOST_BYTES = 16384 };

/* One packet on the control socket. It is as long as its bytes need. */
struct reaper_message {
    enum {
        REAPER_STARTED, /* with an errno value, or 0 */
        REAPER_ENDED,   /* with a wait status: the command failed, or all of it is gone */
        REAPER_OUTPUT,  /* with 0 for standard output or 1 for error; no bytes at its end */
        REAPER_HELD_UP, /* with whether it now waits for the reader of gbtape's own output */
    } kind;
    int value;
    char bytes[REAPER_MOST_BYTES];
};

struct reaper_job {
    char *const *words;
    char *const *variables; /* NAME=VALUE, added to the environment; ended by NULL */
    bool shows_output;
    bool fixes_addresses;
    bool shares_terminal;
    const struct attachment *attachment; /* of a program that starts itself again; or NULL */
    const struct shared_files *files;    /* these two it removes, if gbtape is no longer there to */
    const struct view *view;
    int control_fd; /* shutting the other end down ends everything */
};

/* Call it in a new process. */
_Noreturn void reaper_run(const struct reaper_job *job);

#endif

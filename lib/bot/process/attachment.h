/* gbtape's side of --attach: it waits for a program that somebody else starts. */
#ifndef GBTAPE_BOT_PROCESS_ATTACHMENT_H
#define GBTAPE_BOT_PROCESS_ATTACHMENT_H

#include "lib/preload/attach/protocol.h"
#include "lib/util/array.h"
#include "lib/util/buffer.h"
#include "lib/util/error.h"

struct attachment {
    char *socket_path;
    int folder_fd; /* locked while gbtape waits */
    int listener;

    /* Once a program has come. */
    pid_t process;
    int fd;
    int outputs[ATTACH_REQUEST_FDS];
    struct buffer texts[2];
    ARRAY(char *) lists[2]; /* its words and its variables, each ended by NULL */
};

enum { ATTACHMENT_WORDS, ATTACHMENT_VARIABLES };

/* Puts the library in a folder that only this user can enter. Returns its path, for the caller to
 * free. */
char *attachment_install_library(struct error *error);

/* From now on a program that is started with the library waits for gbtape. Free it in any case. */
bool attachment_open(struct attachment *attachment, struct error *error);

/* Waits for one such program, and takes no other. False at a stop request. */
bool attachment_await(struct attachment *attachment, struct error *error);

void attachment_free(struct attachment *attachment);

#endif

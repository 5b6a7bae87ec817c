/*
 * A Java thread at a breakpoint looks idle. So this follows the JVM's talk with its debugger, and
 * keeps count in the page of the suspensions that have not been resumed.
 */
#ifndef GBTAPE_PRELOAD_JDWP_H
#define GBTAPE_PRELOAD_JDWP_H

#include <sys/types.h>

/* The name, which may be NULL, of a library that is being loaded. */
void jdwp_note_library(const char *name);

/* A JVM with a debugging agent is taken to wait for its debugger, until Java code is seen to run.
 */
void jdwp_note_java_runs(void);

/* Passes the call's result through. */
ssize_t jdwp_note_received(int fd, const void *bytes, ssize_t result);

/* Call it first, since the answer can come before the call returns. Such a socket blocks. */
void jdwp_note_sending(int fd, const void *bytes, size_t size);

void jdwp_note_close(int fd);

#endif

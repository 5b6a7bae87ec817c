/*
 * Descriptors of tapes. Closing any descriptor of a file drops all the locks that SQLite holds on
 * it in this process, so one is kept, and used again, for as long as the file is locked.
 */
#ifndef GBTAPE_TAPE_DESCRIPTOR_H
#define GBTAPE_TAPE_DESCRIPTOR_H

/* For reading. Returns -1 with errno set if it cannot. */
int descriptor_open(const char *path);

/* Takes any descriptor, or -1. */
void descriptor_close(int fd);

#endif

/* Whole files and whole writes. */
#ifndef GBTAPE_UTIL_FILE_H
#define GBTAPE_UTIL_FILE_H

#include "lib/util/buffer.h"
#include "lib/util/error.h"

/* Appends the file's contents. On failure errno tells why, too. */
bool file_read(const char *path, struct buffer *contents, struct error *error);

/* Writes a file whole or not at all: what stood there survives a failure. */
bool file_replace(const char *path, struct span contents, struct error *error);

/* It is no error if the folder is there already. */
bool file_make_folder(const char *path, struct error *error);

/* Writes everything to a blocking descriptor. False, with errno set, if it cannot. */
bool file_write_all(int fd, struct span bytes);

/* Lets the process have as many files open as thousands of connections need, if it may. */
void file_raise_descriptor_limit(void);

bool file_exists(const char *path);

/* Whether it exists, and is anything but an empty regular file. */
bool file_has_contents(const char *path);

/* Whether both paths lead to one existing file. */
bool file_is_same(const char *path, const char *other);

#endif

/* /dev/urandom and /dev/random, known by what they are, so by any name and however opened. */
#ifndef GBTAPE_PRELOAD_RANDOM_DEVICES_H
#define GBTAPE_PRELOAD_RANDOM_DEVICES_H

#include <stdio.h>
#include <sys/uio.h>

/* Call it after a read, with its result, which it returns. It overwrites what a device gave. */
ssize_t random_devices_replace(int fd, const struct iovec *parts, int count, ssize_t result,
                               const void *caller);

/* For a stream that fopen or freopen has returned, which may be NULL. They return the one to use.
 */
FILE *random_devices_seed_stream(FILE *original, const char *mode);
FILE *random_devices_seed_reopened(FILE *stream);

#endif

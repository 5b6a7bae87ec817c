#include "lib/preload/random_devices.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "lib/preload/preload.h"
#include "lib/preload/random.h"

static bool is_seeded_device(int fd)
{
    struct stat status;

    return preload_page()->sets_random && fstat(fd, &status) == 0 && S_ISCHR(status.st_mode) &&
           (status.st_rdev == makedev(1, 8) || status.st_rdev == makedev(1, 9));
}

ssize_t random_devices_replace(int fd, const struct iovec *parts, int count, ssize_t result,
                               const void *caller)
{
    size_t asked = 0;

    for (int i = 0; result > 0 && i < count; i++)
        asked += parts[i].iov_len;
    /* A device gives all that is asked for, which spares most other reads the look. */
    if (result > 0 && (size_t)result == asked && is_seeded_device(fd))
        for (int i = 0; i < count; i++)
            random_fill(parts[i].iov_base, parts[i].iov_len, caller);
    return result;
}

enum { MOST_STREAMS = 64 };

/* The streams that stand in front of a device's own. */
static struct {
    _Atomic(FILE *) original;
    _Atomic(FILE *) seeded;
} streams[MOST_STREAMS];

static ssize_t read_stream(void *original, char *bytes, size_t size)
{
    return read(fileno(original), bytes, size);
}

static ssize_t write_stream(void *original, const char *bytes, size_t size)
{
    return write(fileno(original), bytes, size);
}

static int close_stream(void *original)
{
    for (size_t i = 0; i < MOST_STREAMS; i++)
        if (streams[i].original == original) {
            streams[i].seeded = NULL;
            streams[i].original = NULL;
        }
    return fclose(original);
}

/* std::ifstream reads from its stream's descriptor, and a stream of ours has none. */
EXPORT int fileno(FILE *stream)
{
    FIND_REAL(fileno);
    const int saved_errno = errno;
    const int fd = real(stream);

    for (size_t i = 0; fd < 0 && i < MOST_STREAMS; i++) {
        if (streams[i].seeded == stream) {
            errno = saved_errno;
            return real(streams[i].original);
        }
    }
    return fd;
}

/* glibc's own streams read past this library, so one of ours stands in front. */
FILE *random_devices_seed_stream(FILE *original, const char *mode)
{
    static const cookie_io_functions_t functions = {
        .read = read_stream, .write = write_stream, .close = close_stream};

    if (original == NULL || !is_seeded_device(fileno(original)))
        return original;
    FILE *const stream = fopencookie(original, mode, functions);
    if (stream == NULL)
        return original;
    for (size_t i = 0; i < MOST_STREAMS; i++) {
        if (atomic_compare_exchange_strong(&streams[i].original, &(FILE *){NULL}, original)) {
            streams[i].seeded = stream;
            break;
        }
    }
    return stream;
}

EXPORT FILE *fdopen(int fd, const char *mode)
{
    FIND_REAL(fdopen);

    return random_devices_seed_stream(real(fd, mode), mode);
}

FILE *random_devices_seed_reopened(FILE *stream)
{
    return stream == stdin ? stdin = random_devices_seed_stream(stream, "r")
                           : random_devices_seed_stream(stream, "r");
}

/* For `bot </dev/urandom`. */
__attribute__((constructor)) static void seed_standard_input(void)
{
    random_devices_seed_reopened(stdin);
}

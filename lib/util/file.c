#include "lib/util/file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/util/alloc.h"

enum { READ_SIZE = 16384, ENOUGH_DESCRIPTORS = 65536 };

bool file_read(const char *path, struct buffer *contents, struct error *error)
{
    const int fd = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t size = 0;

    if (fd < 0)
        return FAIL_ERRNO(error, "cannot open %s", path);
    while ((size = read(fd, buffer_reserve(contents, READ_SIZE), READ_SIZE)) > 0)
        contents->size += (size_t)size;
    const bool ok = size == 0 || FAIL_ERRNO(error, "cannot read %s", path);
    close(fd);
    return ok;
}

bool file_write_all(int fd, struct span bytes)
{
    while (bytes.size > 0) {
        const ssize_t written = write(fd, bytes.data, bytes.size);

        if (written < 0 && errno != EINTR)
            return false;
        if (written > 0)
            bytes = span_skip(bytes, (size_t)written);
    }
    return true;
}

static bool write_file(const char *path, struct span contents)
{
    const int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);

    if (fd < 0)
        return false;
    const bool is_written = file_write_all(fd, contents);
    return close(fd) == 0 && is_written;
}

bool file_replace(const char *path, struct span contents, struct error *error)
{
    struct stat status;

    /* Renaming over /dev/stdout or a link would replace the wrong thing. */
    if (lstat(path, &status) == 0 && !S_ISREG(status.st_mode))
        return write_file(path, contents) || FAIL_ERRNO(error, "cannot write %s", path);

    char *const draft = xasprintf("%s.%d.tmp", path, getpid());
    const bool ok = (write_file(draft, contents) && rename(draft, path) == 0) ||
                    FAIL_ERRNO(error, "cannot write %s", path);
    if (!ok)
        unlink(draft);
    free(draft);
    return ok;
}

void file_raise_descriptor_limit(void)
{
    struct rlimit limit;

    if (getrlimit(RLIMIT_NOFILE, &limit) != 0 || limit.rlim_cur >= ENOUGH_DESCRIPTORS)
        return;
    limit.rlim_cur = limit.rlim_max < ENOUGH_DESCRIPTORS ? limit.rlim_max : ENOUGH_DESCRIPTORS;
    setrlimit(RLIMIT_NOFILE, &limit);
}

bool file_exists(const char *path)
{
    return access(path, F_OK) == 0;
}

bool file_is_same(const char *path, const char *other)
{
    struct stat a;
    struct stat b;

    return stat(path, &a) == 0 && stat(other, &b) == 0 && a.st_dev == b.st_dev &&
           a.st_ino == b.st_ino;
}

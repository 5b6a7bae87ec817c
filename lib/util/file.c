#include "lib/util/file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/util/draft.h"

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

bool file_make_folder(const char *path, struct error *error)
{
    return mkdir(path, 0777) == 0 || errno == EEXIST ||
           FAIL_ERRNO(error, "cannot make the folder %s", path);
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

static bool write_in_place(const char *path, struct span contents, struct error *error)
{
    const int fd = open(path, O_WRONLY | O_TRUNC | O_CLOEXEC);
    const bool ok = (fd >= 0 && file_write_all(fd, contents)) || FAIL(error, "%s", strerror(errno));

    if (fd >= 0)
        close(fd);
    return ok;
}

static bool write_as_draft(const char *path, struct span contents, struct error *error)
{
    struct draft draft;

    if (!draft_begin(&draft, path, error))
        return false;
    if (file_write_all(draft.fd, contents))
        return draft_finish(&draft, error);
    error_set(error, "%s", strerror(errno));
    draft_discard(&draft);
    return false;
}

bool file_replace(const char *path, struct span contents, struct error *error)
{
    struct stat status;
    /* The file behind /dev/stdout is held open by whoever started gbtape. */
    const bool is_stream =
        stat(path, &status) == 0 && (!S_ISREG(status.st_mode) || file_is_same(path, "/dev/stdout"));

    return (is_stream ? write_in_place : write_as_draft)(path, contents, error) ||
           FAIL_WRAP(error, "cannot write %s", path);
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

bool file_has_contents(const char *path)
{
    struct stat status;

    return stat(path, &status) == 0 && (!S_ISREG(status.st_mode) || status.st_size > 0);
}

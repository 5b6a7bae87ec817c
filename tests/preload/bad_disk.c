/*
 * Preloaded into gbtape to make its disk fail. BAD_DISK_CALL=N fails the Nth write or sync and
 * creates the file "disk-failed". While a file "disk-full" exists no file can grow, beyond what
 * closing a preallocated file has given back. While "disk-hung" exists, writes do not return.
 */
#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#define EXPORT __attribute__((visibility("default")))

static atomic_int reserve_fd = -1;
static _Atomic off_t reserve_bytes;
static _Atomic off_t free_bytes;

static bool must_fail(void)
{
    static atomic_long calls;
    const char *const chosen = getenv("BAD_DISK_CALL");

    while (access("disk-hung", F_OK) == 0)
        usleep(1000);
    if (chosen == NULL || ++calls != strtol(chosen, NULL, 10))
        return false;
    mknod("disk-failed", S_IFREG | 0600, 0);
    errno = EIO;
    return true;
}

static bool has_room(int fd, off_t end)
{
    struct stat status;

    if (access("disk-full", F_OK) != 0 || fstat(fd, &status) != 0 || end <= status.st_size)
        return true;
    errno = ENOSPC;
    if (end - status.st_size > free_bytes)
        return false;
    free_bytes -= end - status.st_size;
    return true;
}

EXPORT ssize_t pwrite64(int fd, const void *bytes, size_t size, off64_t offset)
{
    if (must_fail() || !has_room(fd, offset + (off_t)size))
        return -1;
    return syscall(SYS_pwrite64, fd, bytes, size, offset);
}

EXPORT ssize_t pwrite(int fd, const void *bytes, size_t size, off_t offset)
{
    return pwrite64(fd, bytes, size, offset);
}

EXPORT int fdatasync(int fd)
{
    return must_fail() ? -1 : (int)syscall(SYS_fdatasync, fd);
}

EXPORT int fsync(int fd)
{
    return fdatasync(fd);
}

EXPORT int posix_fallocate(int fd, off_t offset, off_t size)
{
    reserve_fd = fd;
    reserve_bytes = offset + size;
    return ftruncate(fd, offset + size) == 0 ? 0 : errno;
}

EXPORT int close(int fd)
{
    if (fd == reserve_fd) {
        reserve_fd = -1;
        free_bytes += reserve_bytes;
    }
    return (int)syscall(SYS_close, fd);
}

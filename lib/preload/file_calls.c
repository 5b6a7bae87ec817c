/* Wraps the calls that open, create, move and remove files. */
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

#include "lib/preload/file_changes.h"
#include "lib/preload/preload.h"
#include "lib/preload/random_devices.h"

static const struct file_change CREATION = {FILE_STAYS, .may_create = true};
static const struct file_change REMOVAL = {.fate = FILE_LOSES_CONTENTS};

static bool allow_open(int folder_fd, const char *path, int flags)
{
    struct file_change change = {FILE_LOSES_CONTENTS, flags & O_CREAT, !(flags & O_NOFOLLOW)};

    if ((flags & O_EXCL) || ((flags & O_ACCMODE) == O_RDONLY && !(flags & O_TRUNC)))
        change.fate = FILE_STAYS;
    else if (!(flags & O_TRUNC) && (flags & O_APPEND))
        change.fate = FILE_KEEPS_CONTENTS;
    else if (!(flags & O_TRUNC) && (flags & O_ACCMODE) == O_RDWR)
        change.fate = FILE_IS_EDITED;
    return (change.fate == FILE_STAYS && !change.may_create) || (flags & (O_PATH | O_DIRECTORY)) ||
           file_changes_allow(folder_fd, path, change);
}

static int note_open(int fd, int flags)
{
    if ((flags & O_ACCMODE) != O_WRONLY && !(flags & O_PATH))
        file_changes_note_read(fd);
    return fd;
}

/* The mode is passed only with some flags. */
#define TAKE_MODE(flags)                                                                           \
    va_list arguments;                                                                             \
    va_start(arguments, flags);                                                                    \
    const mode_t mode =                                                                            \
        ((flags)&O_CREAT) || ((flags)&O_TMPFILE) == O_TMPFILE ? va_arg(arguments, mode_t) : 0;     \
    va_end(arguments)

/* With the forms that _FORTIFY_SOURCE calls. */
#define WRAP_OPEN(name, name_at, fortified, fortified_at)                                          \
    EXPORT int name(const char *path, int flags, ...)                                              \
    {                                                                                              \
        FIND_REAL(name);                                                                           \
        TAKE_MODE(flags);                                                                          \
        return allow_open(AT_FDCWD, path, flags) ? note_open(real(path, flags, mode), flags) : -1; \
    }                                                                                              \
    EXPORT int name_at(int folder_fd, const char *path, int flags, ...)                            \
    {                                                                                              \
        FIND_REAL(name_at);                                                                        \
        TAKE_MODE(flags);                                                                          \
        return allow_open(folder_fd, path, flags)                                                  \
                   ? note_open(real(folder_fd, path, flags, mode), flags)                          \
                   : -1;                                                                           \
    }                                                                                              \
    int fortified(const char *path, int flags);                                                    \
    int fortified_at(int folder_fd, const char *path, int flags);                                  \
    EXPORT int fortified(const char *path, int flags)                                              \
    {                                                                                              \
        return name(path, flags);                                                                  \
    }                                                                                              \
    EXPORT int fortified_at(int folder_fd, const char *path, int flags)                            \
    {                                                                                              \
        return name_at(folder_fd, path, flags);                                                    \
    }

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): these are glibc's names.
 */
WRAP_OPEN(open, openat, __open_2, __openat_2)
WRAP_OPEN(open64, openat64, __open64_2, __openat64_2)
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

static int flags_of(const char *mode)
{
    const int access = strchr(mode, '+') != NULL ? O_RDWR : mode[0] == 'r' ? O_RDONLY : O_WRONLY;

    return access | (mode[0] == 'w' ? O_CREAT | O_TRUNC : 0) |
           (mode[0] == 'a' ? O_CREAT | O_APPEND : 0) | (strchr(mode, 'x') != NULL ? O_EXCL : 0);
}

static FILE *note_stream(FILE *stream, const char *mode)
{
    if (stream != NULL)
        note_open(fileno(stream), flags_of(mode));
    return stream;
}

#define WRAP_STREAMS(open_name, reopen_name, create_name, truncate_name, offset_type)              \
    EXPORT FILE *open_name(const char *restrict path, const char *restrict mode)                   \
    {                                                                                              \
        FIND_REAL(open_name);                                                                      \
        return allow_open(AT_FDCWD, path, flags_of(mode))                                          \
                   ? random_devices_seed_stream(note_stream(real(path, mode), mode), mode)         \
                   : NULL;                                                                         \
    }                                                                                              \
    EXPORT FILE *reopen_name(const char *restrict path, const char *restrict mode,                 \
                             FILE *restrict stream)                                                \
    {                                                                                              \
        FIND_REAL(reopen_name);                                                                    \
        return allow_open(AT_FDCWD, path, flags_of(mode))                                          \
                   ? random_devices_seed_reopened(note_stream(real(path, mode, stream), mode))     \
                   : NULL;                                                                         \
    }                                                                                              \
    EXPORT int create_name(const char *path, mode_t mode)                                          \
    {                                                                                              \
        return open64(path, O_WRONLY | O_CREAT | O_TRUNC, mode);                                   \
    }                                                                                              \
    EXPORT int truncate_name(const char *path, offset_type size)                                   \
    {                                                                                              \
        FIND_REAL(truncate_name);                                                                  \
        return allow_open(AT_FDCWD, path, O_RDWR) ? real(path, size) : -1;                         \
    }

WRAP_STREAMS(fopen, freopen, creat, truncate, off_t)
WRAP_STREAMS(fopen64, freopen64, creat64, truncate64, off64_t)

EXPORT int renameat2(int from_fd, const char *from, int to_fd, const char *to, unsigned int flags)
{
    FIND_REAL(renameat2);
    const struct file_change target = {flags & RENAME_NOREPLACE ? FILE_STAYS : FILE_LOSES_CONTENTS,
                                       .may_create = true};

    if (!file_changes_allow(from_fd, from, (struct file_change){.fate = FILE_KEEPS_CONTENTS}) ||
        !file_changes_allow(to_fd, to, target))
        return -1;
    const int result = real(from_fd, from, to_fd, to, flags);
    return result != 0 && errno == EXDEV && flags == 0 &&
                   file_changes_move_by_copy(from_fd, from, to_fd, to)
               ? 0
               : result;
}

EXPORT int renameat(int from_fd, const char *from, int to_fd, const char *to)
{
    return renameat2(from_fd, from, to_fd, to, 0);
}

EXPORT int rename(const char *from, const char *to)
{
    return renameat2(AT_FDCWD, from, AT_FDCWD, to, 0);
}

/* `arguments` are the parameters' names, in brackets. */
#define WRAP(name, parameters, arguments, folder_fd, change)                                       \
    EXPORT int name parameters                                                                     \
    {                                                                                              \
        FIND_REAL(name);                                                                           \
        return file_changes_allow(folder_fd, path, change) ? real arguments : -1;                  \
    }

WRAP(unlink, (const char *path), (path), AT_FDCWD, REMOVAL)
WRAP(remove, (const char *path), (path), AT_FDCWD, REMOVAL)
WRAP(rmdir, (const char *path), (path), AT_FDCWD, REMOVAL)
WRAP(unlinkat, (int fd, const char *path, int flags), (fd, path, flags), fd, REMOVAL)
WRAP(mkdir, (const char *path, mode_t mode), (path, mode), AT_FDCWD, CREATION)
WRAP(mkdirat, (int fd, const char *path, mode_t mode), (fd, path, mode), fd, CREATION)
WRAP(link, (const char *from, const char *path), (from, path), AT_FDCWD, CREATION)
WRAP(linkat, (int from_fd, const char *from, int fd, const char *path, int flags),
     (from_fd, from, fd, path, flags), fd, CREATION)
WRAP(symlink, (const char *to, const char *path), (to, path), AT_FDCWD, CREATION)
WRAP(symlinkat, (const char *to, int fd, const char *path), (to, fd, path), fd, CREATION)

#include "lib/preload/file_changes.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/sendfile.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "lib/preload/file_names.h"
#include "lib/preload/preload.h"
#include "lib/util/rng.h"

/* Past this library's own wrappers, which would count these calls as the bot's. */
static long call_kernel(long number, long a, const void *b, long c, long d)
{
    FIND_REAL(syscall);

    return real(number, a, b, c, d);
}

static int open_at(int folder_fd, const char *path, int flags)
{
    return (int)call_kernel(SYS_openat, folder_fd, path, flags | O_CLOEXEC, 0666);
}

static void close_fd(int fd)
{
    call_kernel(SYS_close, fd, NULL, 0, 0);
}

static bool copy(int to_fd, int from_fd, off_t size)
{
    for (off_t at = 0; at < size;)
        if (sendfile(to_fd, from_fd, &at, (size_t)(size - at)) <= 0)
            return false;
    return true;
}

/* Appends the path that the kernel knows the file by, which has no links and no "..". */
static bool find_real_path(int folder_fd, const char *path, int flags, struct file_note *note)
{
    const int fd = open_at(folder_fd, path, O_PATH | flags);
    char link[32];

    if (fd < 0)
        return false;
    snprintf(link, sizeof link, "/proc/self/fd/%d", fd);
    const ssize_t size = readlink(link, note->path, sizeof note->path - 1);
    const bool is_found = size > 0 && fstat(fd, &note->status) == 0;
    note->path[size > 0 ? size : 0] = '\0';
    close_fd(fd);
    return is_found;
}

/* Splits the path in place. Returns its last part, and leaves the folder that holds that. */
static const char *cut_last_part(char *path, const char **folder)
{
    for (size_t size = strlen(path); size > 1 && path[size - 1] == '/'; size--)
        path[size - 1] = '\0';
    char *const slash = strrchr(path, '/');
    *folder = slash == NULL ? "." : slash == path ? "/" : path;
    if (slash == NULL)
        return path;
    *slash = '\0';
    return slash + 1;
}

/* For a file that does not exist, `status` is its folder's. */
static bool describe(int folder_fd, const char *path, struct file_change change,
                     struct file_note *note)
{
    char parts[PATH_MAX];
    const char *folder = NULL;

    note->existed = find_real_path(folder_fd, path, change.follows_link ? 0 : O_NOFOLLOW, note);
    if (note->existed)
        return change.fate != FILE_STAYS;
    snprintf(parts, sizeof parts, "%s", path);
    const char *const name = cut_last_part(parts, &folder);
    if (!change.may_create || !find_real_path(folder_fd, folder, O_DIRECTORY, note))
        return false;
    const size_t size = strlen(note->path);
    return (size_t)snprintf(note->path + size, sizeof note->path - size, "/%s", name) <
           sizeof note->path - size;
}

static uint64_t hash_of_inode(const struct stat *status)
{
    return rng_next(&(struct rng){status->st_ino ^ (uint64_t)status->st_dev << 40});
}

static uint64_t hash_of_path(const char *path)
{
    struct rng rng = {0};

    for (; *path != '\0'; path++)
        rng = (struct rng){rng_next(&rng) + (unsigned char)*path};
    return rng_next(&rng);
}

static _Atomic uint64_t *read_word(uint64_t inode)
{
    return &preload_page()->files.read_files[inode / 64 % READ_FILE_WORDS];
}

/* A note is named 'p' and a hash of its path. One that waits is also named 'i' and its inode. */
static const char *name_note(char name[static PATH_MAX], char kind, uint64_t hash)
{
    snprintf(name, PATH_MAX, "%.4000s/%c%016" PRIx64, preload_page()->files.note_folder, kind,
             hash);
    return name;
}

static void write_note(int note_fd, const struct file_note *note, int contents_fd)
{
    call_kernel(SYS_pwrite64, note_fd, note, sizeof *note, 0);
    if (!note->is_needed || note->status.st_size > preload_page()->files.bytes_left)
        return;
    preload_page()->files.bytes_left -= note->status.st_size;
    lseek(note_fd, sizeof *note, SEEK_SET);
    copy(note_fd, contents_fd, note->status.st_size);
}

static void keep_earlier_state(struct file_note *note, enum file_fate fate)
{
    struct user_files *const files = &preload_page()->files;
    const uint64_t inode = hash_of_inode(&note->status);
    char name[PATH_MAX];
    char other_name[PATH_MAX];

    if ((note->existed && !S_ISREG(note->status.st_mode)) || files->notes_left < 0)
        return;
    const int note_fd = open_at(AT_FDCWD, name_note(name, 'p', hash_of_path(note->path)),
                                O_RDWR | O_CREAT | O_EXCL);
    if (note_fd < 0)
        return;
    files->notes_left--;
    note->process = getpid();
    /* All that an empty file tells is that it exists, and no read is needed for that. */
    note->is_needed = note->existed && (fate == FILE_IS_EDITED || note->status.st_size == 0 ||
                                        (*read_word(inode) >> inode % 64 & 1));
    const int contents_fd = note->is_needed ? open_at(AT_FDCWD, note->path, O_RDONLY) : -1;
    write_note(note_fd, note, contents_fd);
    if (note->existed && !note->is_needed && fate == FILE_KEEPS_CONTENTS) {
        files->has_waiting_notes = true;
        FIND_REAL(link);
        if (real(name, name_note(other_name, 'i', inode)) != 0)
            files->notes_left = -1;
    }
    close_fd(contents_fd);
    close_fd(note_fd);
}

/* The file was appended to or moved before it was read, so what it held is still at its start. */
static void complete_waiting_note(int fd, uint64_t inode)
{
    char name[PATH_MAX];
    struct file_note note;
    const int note_fd = open_at(AT_FDCWD, name_note(name, 'i', inode), O_RDWR);

    if (note_fd < 0)
        return;
    if (call_kernel(SYS_unlinkat, AT_FDCWD, name, 0, 0) == 0 &&
        call_kernel(SYS_pread64, note_fd, &note, sizeof note, 0) == sizeof note) {
        note.is_needed = true;
        write_note(note_fd, &note, fd);
    }
    close_fd(note_fd);
}

void file_changes_note_read(int fd)
{
    const struct user_files *const files = &preload_page()->files;
    const int saved_errno = errno;
    struct stat status;

    if (files->note_folder[0] != '\0' && fd >= 0 && fstat(fd, &status) == 0) {
        const uint64_t inode = hash_of_inode(&status);

        *read_word(inode) |= UINT64_C(1) << inode % 64;
        if (files->has_waiting_notes)
            complete_waiting_note(fd, inode);
    }
    errno = saved_errno;
}

static bool must_refuse(const struct file_note *note)
{
    const struct user_files *const files = &preload_page()->files;
    char parts[PATH_MAX];
    const char *folder = NULL;
    struct stat status;

    memcpy(parts, note->path, sizeof parts);
    cut_last_part(parts, &folder);
    if (stat(folder, &status) != 0 || S_ISCHR(note->status.st_mode) ||
        S_ISFIFO(note->status.st_mode))
        return false;
    for (size_t i = 0; i < files->view_mount_count; i++)
        if (files->view_mounts[i] == status.st_dev)
            return false;
    /* A call that fails anyway should fail as it did live. */
    return access(folder, W_OK) == 0 || access(note->path, W_OK) == 0;
}

bool file_changes_allow(int folder_fd, const char *path, struct file_change change)
{
    struct user_files *const files = &preload_page()->files;
    const int saved_errno = errno;

    if (path == NULL || (!files->is_guarded && files->note_folder[0] == '\0'))
        return true;
    struct file_note note = {0};
    const char *const inside =
        describe(folder_fd, path, change, &note) ? user_files_find(files, note.path) : NULL;
    if (inside != NULL && files->is_guarded && must_refuse(&note)) {
        if (files->refused_path[0] == '\0' && !file_name_is_of_cache(inside))
            memcpy(files->refused_path, note.path, sizeof note.path);
        errno = EROFS;
        return false;
    }
    if (inside != NULL && !files->is_guarded && file_name_is_of_data(inside))
        keep_earlier_state(&note, change.fate);
    errno = saved_errno;
    return true;
}

bool file_changes_move_by_copy(int from_fd, const char *from, int to_fd, const char *to)
{
    struct stat status;

    if (!preload_page()->files.is_tmpdir_nearby ||
        fstatat(from_fd, from, &status, AT_SYMLINK_NOFOLLOW) != 0 || !S_ISREG(status.st_mode))
        return false;
    call_kernel(SYS_unlinkat, to_fd, to, 0, 0);
    const int source = open_at(from_fd, from, O_RDONLY);
    const int target = open_at(to_fd, to, O_WRONLY | O_CREAT | O_EXCL);
    const bool is_moved = fchmod(target, status.st_mode) == 0 &&
                          copy(target, source, status.st_size) &&
                          call_kernel(SYS_unlinkat, from_fd, from, 0, 0) == 0;
    close_fd(source);
    close_fd(target);
    return is_moved;
}

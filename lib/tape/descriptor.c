#include "lib/tape/descriptor.h"

#include <fcntl.h>
#include <pthread.h>
#include <stdbool.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/util/array.h"

/* The bytes that SQLite's file format sets aside for locks. */
enum { LOCK_BYTES_START = 1 << 30, LOCK_BYTES = 512 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static ARRAY(int) kept;

int descriptor_open(const char *path)
{
    struct stat wanted;
    int fd = -1;

    if (stat(path, &wanted) != 0)
        return -1;
    pthread_mutex_lock(&lock);
    for (size_t i = 0; i < kept.count && fd < 0; i++) {
        struct stat status;

        if (fstat(kept.items[i], &status) == 0 && status.st_dev == wanted.st_dev &&
            status.st_ino == wanted.st_ino) {
            fd = kept.items[i];
            ARRAY_REMOVE(&kept, i, 1);
        }
    }
    pthread_mutex_unlock(&lock);
    return fd >= 0 ? fd : open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
}

/* Linux names only one holder of a lock, so anybody's counts. */
static bool is_locked(int fd)
{
    struct flock query = {.l_type = F_WRLCK, .l_start = LOCK_BYTES_START, .l_len = LOCK_BYTES};

    return fcntl(fd, F_OFD_GETLK, &query) == 0 && query.l_type != F_UNLCK;
}

void descriptor_close(int fd)
{
    if (fd < 0)
        return;
    /* The descriptor's own locks, which closing it would end. */
    fcntl(fd, F_OFD_SETLK, &(struct flock){.l_type = F_UNLCK});
    pthread_mutex_lock(&lock);
    ARRAY_PUSH(&kept, fd);
    for (size_t i = kept.count; i-- > 0;) {
        if (!is_locked(kept.items[i])) {
            close(kept.items[i]);
            ARRAY_REMOVE(&kept, i, 1);
        }
    }
    pthread_mutex_unlock(&lock);
}

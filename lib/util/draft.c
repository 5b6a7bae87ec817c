#include "lib/util/draft.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/util/alloc.h"
#include "lib/util/clock.h"
#include "lib/util/interrupt.h"

enum { MOST_DRAFTS = 8, MOST_LINKS = 40, LONGEST_NAME = 200 };

static const int64_t LOCK_RETRY_US = 5 * MILLISECOND;

/* The drafts to remove at a sudden end. A forked child leaves those of its parent alone. */
static struct {
    _Atomic(const char *) path;
    pid_t owner;
} unfinished[MOST_DRAFTS];

static void remove_unfinished(void)
{
    for (size_t i = 0; i < MOST_DRAFTS; i++) {
        const char *const path = unfinished[i].path;

        if (path != NULL && unfinished[i].owner == getpid())
            unlink(path);
    }
}

static void remove_and_end(int signal_number)
{
    remove_unfinished();
    signal(signal_number, SIG_DFL);
    raise(signal_number);
}

static void remove_at_sudden_end(const char *path)
{
    static const int signals[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGPIPE};
    size_t slot = 0;

    while (slot < MOST_DRAFTS - 1 && unfinished[slot].path != NULL)
        slot++;
    unfinished[slot].owner = getpid();
    unfinished[slot].path = path;
    alloc_on_failure(remove_unfinished);
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        struct sigaction action;

        if (sigaction(signals[i], NULL, &action) == 0 && action.sa_handler == SIG_DFL)
            signal(signals[i], remove_and_end);
    }
}

/* Unlike realpath(3), also to a file that is not there yet. */
static char *follow_links(const char *start)
{
    char *path = xstrdup(start);
    char link[PATH_MAX];
    ssize_t size = 0;

    for (int i = 0; i < MOST_LINKS && (size = readlink(path, link, sizeof link)) > 0; i++) {
        const char *const slash = link[0] == '/' ? NULL : strrchr(path, '/');
        char *const next =
            xasprintf("%.*s%.*s", slash ? (int)(slash + 1 - path) : 0, path, (int)size, link);

        free(path);
        path = next;
    }
    return path;
}

static struct draft name_draft(const char *target)
{
    struct draft draft = {.target = follow_links(target), .fd = -1};
    const char *const slash = strrchr(draft.target, '/');
    const char *const name = slash ? slash + 1 : draft.target;

    draft.path = xasprintf("%.*s.%.*s.gbtape-draft", (int)(name - draft.target), draft.target,
                           LONGEST_NAME, name);
    return draft;
}

static void release(struct draft *draft)
{
    for (size_t i = 0; i < MOST_DRAFTS; i++)
        if (unfinished[i].path == draft->path)
            unfinished[i].path = NULL;
    if (draft->fd >= 0)
        close(draft->fd);
    free(draft->target);
    free(draft->path);
    *draft = (struct draft){.fd = -1};
}

/* One byte, apart from those that a tape's writer and SQLite lock. */
static struct flock draft_lock(void)
{
    return (struct flock){.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = 1, .l_len = 1};
}

/* Returns 0, or an errno value: EAGAIN if another process has the draft, or just had it. */
static int claim(struct draft *draft)
{
    const struct flock lock = draft_lock();
    struct stat held;
    struct stat named;

    if (draft->fd >= 0)
        close(draft->fd);
    draft->fd = open(draft->path, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666);
    if (draft->fd < 0 || fcntl(draft->fd, F_OFD_SETLK, &lock) != 0 || fstat(draft->fd, &held) != 0)
        return errno;
    if (stat(draft->path, &named) != 0 || named.st_ino != held.st_ino)
        return EAGAIN;
    if (held.st_size == 0 && held.st_nlink == 1)
        return 0;
    return unlink(draft->path) == 0 ? EAGAIN : errno;
}

bool draft_begin(struct draft *draft, const char *target, struct error *error)
{
    struct stat status;
    int cause = 0;

    *draft = name_draft(target);
    while ((cause = claim(draft)) == EAGAIN && !interrupt_requested())
        clock_sleep(LOCK_RETRY_US);
    if (cause != 0) {
        release(draft);
        return FAIL(error, "%s", cause == EAGAIN ? "interrupted" : strerror(cause));
    }
    remove_at_sudden_end(draft->path);
    if (stat(draft->target, &status) == 0)
        fchmod(draft->fd, (status.st_mode & ACCESSPERMS) | S_IRUSR | S_IWUSR);
    return true;
}

bool draft_finish(struct draft *draft, struct error *error)
{
    if (fdatasync(draft->fd) == 0 && rename(draft->path, draft->target) == 0) {
        release(draft);
        return true;
    }
    error_set(error, "%s", strerror(errno));
    draft_discard(draft);
    return false;
}

void draft_discard(struct draft *draft)
{
    if (draft->path == NULL)
        return;
    unlink(draft->path);
    release(draft);
}

bool draft_is_being_written(const char *target)
{
    struct draft draft = name_draft(target);
    struct flock lock = draft_lock();

    draft.fd = open(draft.path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    const bool is_locked =
        draft.fd >= 0 && fcntl(draft.fd, F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
    release(&draft);
    return is_locked;
}

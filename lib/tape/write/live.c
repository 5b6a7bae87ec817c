#include "lib/tape/write/live.h"

#include <fcntl.h>
#include <libgen.h>
#include <sys/resource.h>
#include <unistd.h>

#include "lib/tape/scan.h"
#include "lib/tape/schema.h"
#include "lib/util/alloc.h"
#include "lib/util/clock.h"

enum { RESERVE_BYTES = 512 << 10, LARGEST_REPACKED_BYTES = 4 << 20, ATTEMPTS_TO_END = 50 };

/* The most that a power cut can cost, and that a copy made without the log can lack. */
static const int64_t CHECKPOINT_INTERVAL_US = SECOND;
static const int64_t END_RETRY_US = 15 * MILLISECOND;

/* Sets disk space aside, in a file without a name so that nothing is left of it after a kill. */
static int take_reserve(const char *path)
{
    char *const copy = xstrdup(path);
    const int fd = open(dirname(copy), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0600);

    free(copy);
    if (fd >= 0 && posix_fallocate(fd, 0, RESERVE_BYTES) != 0) {
        close(fd);
        return -1;
    }
    return fd;
}

/* Under a file size limit, stop short of `share` of it, so that the log can still be copied in. */
static void respect_size_limit(const struct database *database, double share)
{
    struct rlimit limit;

    if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY)
        sql_runf(database->db, "PRAGMA max_page_count = %lld",
                 (long long)((double)limit.rlim_cur * share) / database->page_size);
}

bool live_begin(struct live_file *live, const struct database *database, const char *path,
                struct error *error)
{
    *live = (struct live_file){.reserve_fd = take_reserve(path)};
    respect_size_limit(database, 0.9);
    return database_run(
        database,
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA secure_delete = OFF;"
        "PRAGMA wal_autocheckpoint = 16384; PRAGMA journal_size_limit = 33554432",
        error);
}

/* A failed checkpoint loses nothing: the log keeps the data until one succeeds. */
void live_checkpoint(struct live_file *live, const struct database *database, bool is_urgent)
{
    if (!is_urgent && clock_monotonic_us() < live->next_checkpoint_us)
        return;
    sqlite3_wal_checkpoint_v2(database->db, NULL, SQLITE_CHECKPOINT_PASSIVE, NULL, NULL);
    live->next_checkpoint_us = clock_monotonic_us() + CHECKPOINT_INTERVAL_US;
}

void live_release_reserve(struct live_file *live, const struct database *database)
{
    if (live->reserve_fd >= 0)
        close(live->reserve_fd);
    live->reserve_fd = -1;
    respect_size_limit(database, 1);
}

/* Switching modes does it in one linear pass; incremental_vacuum takes quadratic time. */
void live_give_back_pages(const struct database *database)
{
    int64_t free_pages = 0;

    if (!sql_integer(database->db, "PRAGMA freelist_count", &free_pages) || free_pages == 0)
        return;
    sql_run(database->db, "PRAGMA auto_vacuum = FULL");
    sql_run(database->db, "PRAGMA auto_vacuum = INCREMENTAL");
}

/* Large pages waste little of a large file, and copying one would hold up the next commit. */
static void repack_if_small(const struct database *database)
{
    if (database->page_size != SMALL_PAGE_SIZE &&
        scan_file_bytes(database->db) <= LARGEST_REPACKED_BYTES)
        sql_runf(database->db, "PRAGMA temp_store = MEMORY; PRAGMA page_size = %d; VACUUM",
                 SMALL_PAGE_SIZE);
}

bool live_end(const struct database *database, struct error *error)
{
    sqlite3_busy_timeout(database->db, 0);
    for (int attempt = 1; !database_run(database, "PRAGMA journal_mode = DELETE", error);
         attempt++) {
        const bool is_being_read = sqlite3_errcode(database->db) == SQLITE_BUSY;

        if (attempt == (is_being_read ? ATTEMPTS_TO_END : 3)) {
            sqlite3_wal_checkpoint_v2(database->db, NULL, SQLITE_CHECKPOINT_TRUNCATE, NULL, NULL);
            return is_being_read ? FAIL(error, "another program is reading it") : false;
        }
        clock_sleep(END_RETRY_US);
    }
    repack_if_small(database);
    return true;
}

#include "lib/tape/database.h"

#include <endian.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/tape/block.h"
#include "lib/tape/descriptor.h"
#include "lib/tape/rows.h"
#include "lib/tape/schema.h"
#include "lib/util/clock.h"
#include "lib/util/file.h"
#include "lib/util/interrupt.h"
#include "lib/util/log.h"

enum {
    APPLICATION_ID_OFFSET = 68,
    BUSY_TIMEOUT_MS = 5000,
    LONGEST_SQL = 100000,
    ATTEMPTS_WORTH_MENTIONING = 100
};

static const int64_t LOCK_RETRY_US = 5 * MILLISECOND;

static sqlite3_mem_methods usual_memory;

static void *allocate(int size)
{
    return or_die(usual_memory.xMalloc(size));
}

static void *reallocate(void *old, int size)
{
    return or_die(usual_memory.xRealloc(old, size));
}

void database_exit_when_out_of_memory(void)
{
    sqlite3_config(SQLITE_CONFIG_GETMALLOC, &usual_memory);
    sqlite3_mem_methods methods = usual_memory;
    methods.xMalloc = allocate;
    methods.xRealloc = reallocate;
    sqlite3_config(SQLITE_CONFIG_MALLOC, &methods);
}

/* One byte, far from those that SQLite locks. */
static struct flock writer_lock(void)
{
    return (struct flock){.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = 0, .l_len = 1};
}

bool database_has_writer(const struct database *database)
{
    struct flock lock = writer_lock();

    return fcntl(database->fd, F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
}

bool database_has_signature(int fd)
{
    static const char magic[] = "SQLite format 3";
    char header[APPLICATION_ID_OFFSET + sizeof(uint32_t)];
    const uint32_t id = htobe32(TAPE_APPLICATION_ID);

    return pread(fd, header, sizeof header, 0) == (ssize_t)sizeof header &&
           memcmp(header, magic, sizeof magic) == 0 &&
           memcmp(header + APPLICATION_ID_OFFSET, &id, sizeof id) == 0;
}

void database_explain(const struct database *database, struct error *error)
{
    const int code = sqlite3_errcode(database->db);
    const int cause = sqlite3_system_errno(database->db);

    if ((code == SQLITE_IOERR || code == SQLITE_CANTOPEN) && cause != 0)
        error_set(error, "%s (%s)", sqlite3_errmsg(database->db), strerror(cause));
    else
        error_set(error, "%s", sqlite3_errmsg(database->db));
}

bool database_run(const struct database *database, const char *sql, struct error *error)
{
    if (sql_run(database->db, sql))
        return true;
    database_explain(database, error);
    return false;
}

static void distrust_contents(sqlite3 *db, bool is_reader)
{
    sqlite3_db_config(db, SQLITE_DBCONFIG_ENABLE_TRIGGER, 0, NULL);
    sqlite3_db_config(db, SQLITE_DBCONFIG_ENABLE_VIEW, 0, NULL);
    sqlite3_db_config(db, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, NULL);
    sqlite3_limit(db, SQLITE_LIMIT_LENGTH, 4 * BLOCK_MOST_BYTES);
    sqlite3_limit(db, SQLITE_LIMIT_SQL_LENGTH, LONGEST_SQL);
    /* Despite its name, this is what lets SQLite read the rest of a file that was cut short. */
    sqlite3_db_config(db, SQLITE_DBCONFIG_WRITABLE_SCHEMA, is_reader, NULL);
    sqlite3_db_config(db, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, is_reader, NULL);
}

/* An import locks the tape until it is done. Giving up on a block would make it look damaged. */
static int wait_for_lock(void *unused, int attempts)
{
    (void)unused;
    if (attempts == ATTEMPTS_WORTH_MENTIONING)
        log_note("waiting for another program to unlock the tape");
    clock_sleep(LOCK_RETRY_US);
    return !interrupt_requested();
}

/* As a URI, so that no file name has a meaning of its own to SQLite, as ":memory:" does. */
static int connect_to(struct database *database, const char *path, int flags, const char *query,
                      const char *setup)
{
    struct buffer uri = {0};

    buffer_printf(&uri, "file:%s", path[0] == '/' ? "//" : "./");
    for (const char *c = path; *c != '\0'; c++)
        buffer_printf(&uri, strchr("%?#", *c) ? "%%%02X" : "%c", (unsigned char)*c);
    buffer_printf(&uri, "?%s", query);
    sqlite3_close(database->db);
    const int status = sqlite3_open_v2(buffer_text(&uri), &database->db,
                                       flags | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX, NULL);
    buffer_free(&uri);
    if (status != SQLITE_OK)
        return status;
    if (setup != NULL)
        sqlite3_busy_handler(database->db, wait_for_lock, NULL);
    else
        sqlite3_busy_timeout(database->db, BUSY_TIMEOUT_MS);
    distrust_contents(database->db, setup != NULL);
    sql_run(database->db, setup ? setup : "");
    sqlite3_exec(database->db, "PRAGMA cell_size_check = ON; PRAGMA user_version", NULL, NULL,
                 NULL);
    return sqlite3_extended_errcode(database->db);
}

/* SQLite keeps its other files beside the one that a link leads to. */
static char *sibling_path(const char *path, const char *suffix)
{
    char resolved[PATH_MAX];

    return xasprintf("%s%s", realpath(path, resolved) ? resolved : path, suffix);
}

static bool has_sibling(const char *path, const char *suffix)
{
    char *const sibling = sibling_path(path, suffix);
    const bool exists = file_exists(sibling);

    free(sibling);
    return exists;
}

static int connect_to_read(struct database *database, const char *path)
{
    const int status = connect_to(database, path, SQLITE_OPEN_READONLY, "", "");
    const int kind = status & 0xff;

    /* An import was killed, and only a connection that may write can undo it. */
    if (status == SQLITE_READONLY_ROLLBACK)
        return connect_to(database, path, SQLITE_OPEN_READWRITE, "", "PRAGMA query_only = ON");
    if ((kind != SQLITE_CANTOPEN && kind != SQLITE_READONLY) || database_has_writer(database))
        return status;
    /* An unclosed tape in a read-only folder: nobody is writing, so it needs no shared index. */
    if (has_sibling(path, "-wal"))
        return connect_to(database, path, SQLITE_OPEN_READONLY, "vfs=unix-none",
                          "PRAGMA locking_mode = EXCLUSIVE");
    return connect_to(database, path, SQLITE_OPEN_READONLY, "immutable=1", "");
}

static bool check_file(int fd, struct stat *status, struct error *error)
{
    if (fd < 0 || fstat(fd, status) != 0)
        return FAIL(error, "%s", strerror(errno));
    return S_ISREG(status->st_mode) || FAIL(error, "it is not a regular file");
}

static bool check_signature(int fd, struct error *error)
{
    return database_has_signature(fd) ||
           FAIL(error, "it is not a tape ('gbtape import' makes one from a log or a capture)");
}

static bool check_connection(struct database *database, int status, struct error *error)
{
    if (status == SQLITE_OK && sql_integer(database->db, "PRAGMA page_size", &database->page_size))
        return schema_check(database->db, &database->version, error);
    database_explain(database, error);
    return false;
}

bool database_open_to_read(struct database *database, const char *path, struct error *error)
{
    struct stat status;

    for (int attempts = 0;
         !file_has_contents(path) && draft_is_being_written(path) && wait_for_lock(NULL, attempts);)
        attempts++;
    *database = (struct database){.fd = descriptor_open(path)};
    if (check_file(database->fd, &status, error) && check_signature(database->fd, error) &&
        check_connection(database, connect_to_read(database, path), error))
        return true;
    database_close(database);
    return FAIL_WRAP(error, "cannot read %s", path);
}

static void remove_siblings(const char *path)
{
    static const char *const suffixes[] = {"-wal", "-shm", "-journal"};

    for (size_t i = 0; i < COUNT_OF(suffixes); i++) {
        char *const sibling = sibling_path(path, suffixes[i]);

        unlink(sibling);
        free(sibling);
    }
}

/* One write makes the tape, so that a kill cannot leave half of one. */
static bool fill_empty_file(struct database *database, const char *path, struct span image,
                            struct error *error)
{
    /* The log of a deleted tape of this name would be played into the new one. */
    remove_siblings(path);
    return file_write_all(database->fd, image) || FAIL(error, "%s", strerror(errno));
}

static bool claim_file(struct database *database, const char *path, bool must_be_new,
                       struct span image, struct error *error)
{
    const struct flock lock = writer_lock();
    struct stat status;

    database->fd = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    const bool is_created = database->fd >= 0;
    if (!is_created && errno == EEXIST)
        database->fd = open(path, O_RDWR | O_CLOEXEC);
    if (database->fd >= 0 && fcntl(database->fd, F_OFD_SETLK, &lock) != 0)
        return errno == EAGAIN || errno == EACCES ? FAIL(error, "another gbtape is recording to it")
                                                  : FAIL_ERRNO(error, "cannot lock it");
    if (!check_file(database->fd, &status, error))
        return false;
    if (status.st_size > 0)
        return must_be_new ? FAIL(error, "it exists already")
                           : check_signature(database->fd, error);
    database->origin = is_created ? FILE_WAS_ABSENT : FILE_WAS_EMPTY;
    return fill_empty_file(database, path, image, error);
}

/* Another gbtape may have been making the same tape, and have finished meanwhile. */
static bool begin_draft_if_new(struct database *database, const char *path,
                               struct writer_options options, struct error *error)
{
    if (options.is_live || (file_has_contents(path) && !options.replaces))
        return true;
    if (!draft_begin(&database->draft, path, error))
        return false;
    if (file_has_contents(path) && !options.replaces)
        draft_discard(&database->draft);
    return true;
}

bool database_open_to_write(struct database *database, const char *path,
                            struct writer_options options, struct error *error)
{
    struct buffer image = {0};

    *database = (struct database){.fd = -1};
    bool ok =
        schema_empty_tape(options.is_live ? LIVE_PAGE_SIZE : SMALL_PAGE_SIZE, &image, error) &&
        begin_draft_if_new(database, path, options, error);
    const char *const file = database->draft.path ? database->draft.path : path;
    ok = ok && claim_file(database, file, options.must_be_new, buffer_span(&image), error) &&
         check_connection(database, connect_to(database, file, SQLITE_OPEN_READWRITE, "", NULL),
                          error) &&
         (file == path || database_run(database, "PRAGMA journal_mode = MEMORY", error));
    buffer_free(&image);
    database->may_replace = options.replaces;
    if (ok)
        return true;
    database_discard(database, path);
    return FAIL_WRAP(error, "cannot write to %s", path);
}

void database_close(struct database *database)
{
    sqlite3_close(database->db);
    descriptor_close(database->fd);
    draft_discard(&database->draft);
    *database = (struct database){.fd = -1};
}

bool database_finish(struct database *database, const char *path, struct error *error)
{
    struct draft draft = database->draft;
    const bool is_taken = !database->may_replace && file_has_contents(path);

    database->draft = (struct draft){0};
    database_close(database);
    if (draft.path == NULL)
        return true;
    if (is_taken) {
        draft_discard(&draft);
        return FAIL(error, "cannot write to %s: another program has made it meanwhile", path);
    }
    remove_siblings(draft.target);
    return draft_finish(&draft, error) || FAIL_WRAP(error, "cannot write to %s", path);
}

void database_discard(struct database *database, const char *path)
{
    sqlite3_close(database->db);
    database->db = NULL;
    if (database->origin != FILE_EXISTED && database->draft.path == NULL) {
        remove_siblings(path);
        if (database->origin == FILE_WAS_ABSENT || ftruncate(database->fd, 0) != 0)
            unlink(path);
    }
    database_close(database);
}

#include "capture/import/source.h"

#include <fcntl.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "lib/util/alloc.h"
#include "lib/util/clock.h"
#include "lib/util/file.h"
#include "lib/util/interrupt.h"
#include "lib/util/log.h"
#include "lib/util/text.h"

enum { CHUNK_SIZE = 64 << 10 };

#define GZIP_MAGIC SPAN("\x1f\x8b")

/* Reads up to CHUNK_SIZE bytes. Returns how many: 0 at the end, and -1 on failure. */
typedef ssize_t chunk_reader(void *input, char *chunk, struct error *error);

static ssize_t read_stream(void *fd, char *chunk, struct error *error)
{
    struct pollfd input = {.fd = *(const int *)fd, .events = POLLIN};

    while (input.revents == 0) {
        interrupt_poll(&input, 1, NEVER);
        if (!interrupt_check(error))
            return -1;
    }

    const ssize_t size = read(input.fd, chunk, CHUNK_SIZE);

    if (size < 0)
        error_set_errno(error, "cannot read");
    return size;
}

static ssize_t read_gzip(void *packed, char *chunk, struct error *error)
{
    const int size = gzread(packed, chunk, CHUNK_SIZE);
    int status = Z_OK;

    gzerror(packed, &status);
    if (status == Z_OK)
        return size;
    error_set(error, "the gzip data is %s", status == Z_BUF_ERROR ? "cut off" : "damaged");
    return -1;
}

/* Sets `is_wanted` to whether the rest of a copy is worth making. */
static bool check_start(const struct source *source, bool *is_wanted, struct error *error)
{
    struct buffer head = {0};
    const bool is_ok = source_read_head(source, &head, error);
    const struct span start = buffer_span(&head);
    size_t zeros = 0;

    while (zeros < start.size && start.data[zeros] == '\0')
        zeros++;
    *is_wanted = source->is_wanted == NULL || span_starts_with(start, GZIP_MAGIC) ||
                 source->is_wanted(start);
    buffer_free(&head);
    return is_ok && (zeros < CHUNK_SIZE ||
                     FAIL(error, "its first 64 KiB are all zero bytes, so it is no recording"));
}

static bool copy_chunks(struct source *source, int fd, chunk_reader *read_chunk, void *input,
                        struct error *error)
{
    char chunk[CHUNK_SIZE];

    for (bool is_wanted = true; is_wanted;) {
        const bool lacked_head = source->size < CHUNK_SIZE;
        const ssize_t size = read_chunk(input, chunk, error);

        if (size <= 0)
            return size == 0;
        if (!file_write_all(fd, (struct span){chunk, (size_t)size}))
            return FAIL_ERRNO(error, "cannot write %s (TMPDIR chooses the folder)", source->path);
        source->size += size;
        log_progress("reading %s: %s", source->name, text_size((uint64_t)source->size).text);
        if (!interrupt_check(error) ||
            (lacked_head && source->size >= CHUNK_SIZE && !check_start(source, &is_wanted, error)))
            return false;
    }
    return true;
}

/* Makes the source a temporary file that holds what is read from `input`. */
static bool replace_with_copy(struct source *source, chunk_reader *read_chunk, void *input,
                              struct error *error)
{
    const char *folder = getenv("TMPDIR");

    if (folder == NULL || folder[0] == '\0')
        folder = "/tmp";
    source_close(source);
    source->path = xasprintf("%s/gbtape-import-XXXXXX", folder);

    const int fd = mkostemp(source->path, O_CLOEXEC);

    if (fd < 0)
        return FAIL_ERRNO(error, "cannot make a temporary file in %s", folder);
    source->is_temporary = true;

    const bool is_ok = copy_chunks(source, fd, read_chunk, input, error);

    close(fd);
    return is_ok;
}

static bool copy_pipe(struct source *source, const char *path, struct error *error)
{
    /* A named pipe would block here, ignoring Ctrl-C, until it had a writer. */
    int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);

    if (fd < 0)
        return FAIL_ERRNO(error, "cannot open");

    const bool is_ok = replace_with_copy(source, read_stream, &fd, error);

    close(fd);
    return is_ok;
}

static bool unpack_gzip(struct source *source, struct error *error)
{
    gzFile packed = gzopen(source->path, "rbe");

    if (packed == NULL)
        return FAIL_ERRNO(error, "cannot open");

    const bool is_ok = replace_with_copy(source, read_gzip, packed, error);

    gzclose(packed);
    return is_ok;
}

static bool make_rereadable(struct source *source, const char *path, struct error *error)
{
    struct stat status;

    if (strcmp(path, "-") == 0) {
        source->name = "standard input";
        return replace_with_copy(source, read_stream, &(int){STDIN_FILENO}, error);
    }
    if (stat(path, &status) != 0)
        return FAIL_ERRNO(error, "cannot open");
    if (S_ISDIR(status.st_mode))
        return FAIL(error, "it is a folder; name the files in it");
    source->path = xstrdup(path);
    source->size = status.st_size;
    return S_ISREG(status.st_mode) || copy_pipe(source, path, error);
}

bool source_open(struct source *source, const char *path, struct error *error)
{
    struct buffer head = {0};

    source->name = path;

    const bool is_ok =
        make_rereadable(source, path, error) && source_read_head(source, &head, error) &&
        (!span_starts_with(buffer_span(&head), GZIP_MAGIC) || unpack_gzip(source, error));

    buffer_free(&head);
    return is_ok;
}

void source_close(struct source *source)
{
    if (source->is_temporary)
        unlink(source->path);
    free(source->path);
    *source = (struct source){.is_wanted = source->is_wanted, .name = source->name};
}

bool source_read_head(const struct source *source, struct buffer *head, struct error *error)
{
    struct text_file file = {.path = source->path};

    head->size = 0;
    buffer_append(head, text_file_head(&file));
    return text_file_close(&file, error);
}

/* It stops at the source's first size, so that each pass over a growing file reads the same. */
bool source_read_lines(const struct source *source, const char *activity, text_line_handler *handle,
                       void *context, struct error *error)
{
    struct text_file file = {.path = source->path, .stop_at = source->size};
    int64_t shown = 0;
    bool is_ok = true;

    for (struct text_line line; is_ok && text_file_next(&file, &line); shown = file.offset)
        is_ok = (handle(&line, context, error) || FAIL_WRAP(error, "row %" PRId64, line.number)) &&
                (file.offset == shown ||
                 source_progress(source, activity, file.offset, source->size, error));
    return text_file_close(&file, error) && is_ok &&
           (file.offset == source->size || FAIL(error, "it changed while it was read"));
}

bool source_progress(const struct source *source, const char *activity, int64_t done, int64_t total,
                     struct error *error)
{
    log_progress("%s %s: %.0f%%", activity, source->name,
                 done < total ? 100 * (double)done / (double)total : 100);
    return interrupt_check(error);
}

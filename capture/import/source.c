#include "capture/import/source.h"

#include <errno.h>
#include <fcntl.h>
#include <iconv.h>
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

/* A temporary file that will take the source's place. */
struct copy {
    const struct source *source;
    char *path;
    int fd;
    int64_t size;
};

typedef bool filter(int fd, struct copy *copy, struct error *error);

static bool check_interrupt(struct error *error)
{
    return !interrupt_requested() || FAIL(error, "interrupted");
}

static bool copy_write(struct copy *copy, struct span bytes, struct error *error)
{
    if (!file_write_all(copy->fd, bytes))
        return FAIL_ERRNO(error, "cannot write %s (TMPDIR chooses the folder)", copy->path);
    copy->size += (int64_t)bytes.size;
    log_progress("reading %s: %s", copy->source->name, text_size((uint64_t)copy->size).text);
    return check_interrupt(error);
}

static bool copy_stream(int fd, struct copy *copy, struct error *error)
{
    char chunk[CHUNK_SIZE];

    for (;;) {
        struct pollfd input = {.fd = fd, .events = POLLIN};

        interrupt_poll(&input, 1, NEVER);
        if (!check_interrupt(error))
            return false;
        if (input.revents == 0)
            continue;
        const ssize_t size = read(fd, chunk, sizeof chunk);
        if (size <= 0)
            return size == 0 || FAIL_ERRNO(error, "cannot read");
        if (!copy_write(copy, (struct span){chunk, (size_t)size}, error))
            return false;
    }
}

static bool copy_gunzipped(int fd, struct copy *copy, struct error *error)
{
    char chunk[CHUNK_SIZE];
    gzFile packed = gzdopen(dup(fd), "rb");
    bool is_ok = true;
    int size = 0;

    if (packed == NULL)
        return FAIL_ERRNO(error, "cannot read");
    while (is_ok && (size = gzread(packed, chunk, sizeof chunk)) > 0)
        is_ok = copy_write(copy, (struct span){chunk, (size_t)size}, error);
    const bool is_whole = gzclose(packed) == Z_OK;
    if (is_ok && (size < 0 || !is_whole))
        return FAIL(error, "the gzip data is %s", size < 0 ? "damaged" : "cut off");
    return is_ok;
}

/* The name of the encoding, or NULL. Without a byte order mark, ASCII's zero bytes show it. */
static const char *find_utf16(struct span head)
{
    if (span_starts_with(head, SPAN("\xff\xfe")))
        return "UTF-16LE";
    if (span_starts_with(head, SPAN("\xfe\xff")))
        return "UTF-16BE";
    if (head.size < 16)
        return NULL;
    const bool is_big_endian = head.data[0] == '\0';
    for (size_t i = 0; i < 16; i++)
        if ((head.data[i] == '\0') != (i % 2 != is_big_endian))
            return NULL;
    return is_big_endian ? "UTF-16BE" : "UTF-16LE";
}

static bool copy_converted(int fd, iconv_t converter, struct copy *copy, struct error *error)
{
    char chunk[CHUNK_SIZE];
    char converted[CHUNK_SIZE / 2 * 3];

    /* A character that a chunk cuts in two is read again with the next. */
    for (off_t offset = 0;;) {
        const ssize_t size = pread(fd, chunk, sizeof chunk, offset);
        if (size <= 0)
            return size == 0 || FAIL_ERRNO(error, "cannot read");

        char *in = chunk;
        char *out = converted;
        size_t in_left = (size_t)size;
        size_t out_left = sizeof converted;
        iconv(converter, &in, &in_left, &out, &out_left);
        if (in == chunk)
            return FAIL(error, "the UTF-16 text is %s at byte %jd",
                        errno == EINVAL ? "cut off" : "damaged", (intmax_t)offset);
        offset += in - chunk;
        if (!copy_write(copy, (struct span){converted, (size_t)(out - converted)}, error))
            return false;
    }
}

static bool copy_as_utf8(int fd, struct copy *copy, struct error *error)
{
    char head[16];
    const ssize_t size = pread(fd, head, sizeof head, 0);
    const char *const encoding = size > 0 ? find_utf16((struct span){head, (size_t)size}) : NULL;

    if (encoding == NULL)
        return FAIL(error, "it changed while it was read");
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return FAIL_ERRNO(error, "cannot convert from %s", encoding);
    const bool is_ok = copy_converted(fd, converter, copy, error);
    iconv_close(converter);
    return is_ok;
}

/* Makes the source a temporary file that holds what the filter makes of `fd`. */
static bool replace_from(struct source *source, int fd, filter *run, struct error *error)
{
    const char *folder = getenv("TMPDIR");

    if (folder == NULL || folder[0] == '\0')
        folder = "/tmp";
    struct copy copy = {.source = source, .path = xasprintf("%s/gbtape-import-XXXXXX", folder)};
    copy.fd = mkostemp(copy.path, O_CLOEXEC);
    if (copy.fd < 0) {
        error_set_errno(error, "cannot make a temporary file in %s", folder);
        free(copy.path);
        return false;
    }
    const bool is_ok = run(fd, &copy, error);
    close(copy.fd);
    source_close(source);
    source->path = copy.path;
    source->size = copy.size;
    source->is_temporary = true;
    return is_ok;
}

static bool replace(struct source *source, filter *run, struct error *error)
{
    /* A named pipe would block here, ignoring Ctrl-C, until it had a writer. */
    const int fd = open(source->path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);

    if (fd < 0)
        return FAIL_ERRNO(error, "cannot open");
    const bool is_ok = replace_from(source, fd, run, error);
    close(fd);
    return is_ok;
}

static bool make_rereadable(struct source *source, const char *path, struct error *error)
{
    struct stat status;

    if (strcmp(path, "-") == 0) {
        source->name = "standard input";
        return replace_from(source, STDIN_FILENO, copy_stream, error);
    }
    if (stat(path, &status) != 0)
        return FAIL_ERRNO(error, "cannot open");
    if (S_ISDIR(status.st_mode))
        return FAIL(error, "it is a folder; name the files in it");
    source->path = xstrdup(path);
    source->size = status.st_size;
    return S_ISREG(status.st_mode) || replace(source, copy_stream, error);
}

bool source_open(struct source *source, const char *path, struct error *error)
{
    struct buffer head = {0};

    *source = (struct source){.name = path};
    bool is_ok = make_rereadable(source, path, error) && source_read_head(source, &head, error);
    if (is_ok && span_starts_with(buffer_span(&head), SPAN("\x1f\x8b")))
        is_ok = replace(source, copy_gunzipped, error) && source_read_head(source, &head, error);
    if (is_ok && find_utf16(buffer_span(&head)) != NULL)
        is_ok = replace(source, copy_as_utf8, error);
    buffer_free(&head);
    return is_ok;
}

void source_close(struct source *source)
{
    if (source->is_temporary)
        unlink(source->path);
    free(source->path);
    *source = (struct source){.name = source->name};
}

bool source_read_head(const struct source *source, struct buffer *head, struct error *error)
{
    const int fd = open(source->path, O_RDONLY | O_CLOEXEC);

    if (fd < 0)
        return FAIL_ERRNO(error, "cannot open");
    head->size = 0;
    const ssize_t size = read(fd, buffer_reserve(head, CHUNK_SIZE), CHUNK_SIZE);
    if (size < 0)
        error_set_errno(error, "cannot read");
    else
        head->size = (size_t)size;
    close(fd);
    return size >= 0;
}

bool source_progress(const struct source *source, const char *activity, int64_t done, int64_t total,
                     struct error *error)
{
    log_progress("%s %s: %.0f%%", activity, source->name,
                 done < total ? 100 * (double)done / (double)total : 100);
    return check_interrupt(error);
}

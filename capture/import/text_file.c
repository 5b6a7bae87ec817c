#include "capture/import/text_file.h"

#include <fcntl.h>
#include <inttypes.h>
#include <unistd.h>

#include "lib/protocol/splitter.h"

#define BYTE_ORDER_MARK SPAN("\xef\xbb\xbf")

enum {
    CHUNK_SIZE = 256 << 10,
    LONGEST_LINE =
        5 * SPLITTER_LONGEST_LINE, /* room for a tape's longest with every byte escaped */
};

struct text_file {
    int fd;
    int64_t offset;
    struct buffer window; /* starts at the start of a line */
    char separator;
    struct text_line line;
    text_line_handler *handle;
    void *context;
};

static struct span skip_byte_order_mark(struct span text)
{
    return span_starts_with(text, BYTE_ORDER_MARK) ? span_skip(text, BYTE_ORDER_MARK.size) : text;
}

/* A lone CR ends lines only in a file that has no LF. */
static char find_separator(struct span head)
{
    return span_contains(head, SPAN("\r")) && !span_contains(head, SPAN("\n")) ? '\r' : '\n';
}

static struct span without_line_end(struct span line)
{
    while (line.size > 0 && (line.data[line.size - 1] == '\n' || line.data[line.size - 1] == '\r'))
        line.size--;
    return line;
}

static bool handle_line(struct text_file *file, struct span whole, struct error *error)
{
    if (++file->line.number == 1)
        whole = skip_byte_order_mark(whole);
    file->line.text = without_line_end(whole);
    file->line.end = span_skip(whole, file->line.text.size);
    return file->handle(&file->line, file->context, error) ||
           FAIL_WRAP(error, "row %" PRId64, file->line.number);
}

/* Only the window's last `fresh` bytes can hold a line's end. */
static bool handle_whole_lines(struct text_file *file, size_t fresh, struct error *error)
{
    const char *const limit = file->window.data + file->window.size;
    const char *start = file->window.data;

    for (const char *end = limit - fresh;
         (end = memchr(end, file->separator, (size_t)(limit - end))) != NULL; start = end) {
        end++;
        if (!handle_line(file, (struct span){start, (size_t)(end - start)}, error))
            return false;
    }
    if (start > file->window.data)
        buffer_drop_front(&file->window, (size_t)(start - file->window.data));
    return file->window.size <= LONGEST_LINE || FAIL(error, "row %" PRId64 " is longer than %d MiB",
                                                     file->line.number + 1, LONGEST_LINE >> 20);
}

/* Stops at the size that the source had when it was opened, so that a growing file reads alike. */
static bool read_lines(struct text_file *file, const struct source *source, const char *activity,
                       struct error *error)
{
    while (file->offset < source->size) {
        const int64_t left = source->size - file->offset;
        const ssize_t size = read(file->fd, buffer_reserve(&file->window, CHUNK_SIZE),
                                  left < CHUNK_SIZE ? (size_t)left : CHUNK_SIZE);

        if (size < 0)
            return FAIL_ERRNO(error, "cannot read");
        if (size == 0)
            return FAIL(error, "it changed while it was read");
        file->window.size += (size_t)size;
        if (file->offset == 0)
            file->separator = find_separator(buffer_span(&file->window));
        file->offset += size;
        if (!handle_whole_lines(file, (size_t)size, error) ||
            !source_progress(source, activity, file->offset, source->size, error))
            return false;
    }
    return file->window.size == 0 || handle_line(file, buffer_span(&file->window), error);
}

bool text_file_read(const struct source *source, const char *activity, text_line_handler *handle,
                    void *context, struct error *error)
{
    struct text_file file = {
        .fd = open(source->path, O_RDONLY | O_CLOEXEC), .handle = handle, .context = context};

    if (file.fd < 0)
        return FAIL_ERRNO(error, "cannot open");
    const bool is_ok = read_lines(&file, source, activity, error);
    buffer_free(&file.window);
    close(file.fd);
    return is_ok;
}

bool text_head_next(struct span *head, struct span *text)
{
    *head = skip_byte_order_mark(*head);
    while (head->size > 0) {
        size_t size = 0;

        while (size < head->size && head->data[size] != '\n' && head->data[size] != '\r')
            size++;
        *text = span_head(*head, size);
        *head = span_skip(*head, size < head->size ? size + 1 : size);
        if (span_trim(*text).size > 0)
            return true;
    }
    return false;
}

#include "lib/util/text_file.h"

#include <errno.h>
#include <inttypes.h>
#include <sys/stat.h>

#include "lib/util/text.h"

#define UTF8_MARK SPAN("\xef\xbb\xbf")

enum {
    CHUNK_SIZE = 64 << 10,
    SEARCH_SIZE = 512,
    LONGEST_LINE = 80 << 20, /* room for a tape's longest line with every byte escaped */
};

/* The offset of the first CR or LF, or the size. Short searches keep a file of CRs linear. */
static size_t find_line_end(struct span text)
{
    for (size_t at = 0; at < text.size; at += SEARCH_SIZE) {
        const struct span part = span_head(span_skip(text, at), SEARCH_SIZE);
        const char *const lf = memchr(part.data, '\n', part.size);
        const char *const cr = memchr(part.data, '\r', lf ? (size_t)(lf - part.data) : part.size);

        if (cr != NULL || lf != NULL)
            return (size_t)((cr ? cr : lf) - text.data);
    }
    return text.size;
}

static void split_line(struct span text, size_t size, struct text_line *line)
{
    const struct span rest = span_skip(text, size);

    line->text = span_head(text, size);
    line->end = span_head(rest, span_starts_with(rest, SPAN("\r\n")) ? 2 : 1);
}

bool text_take_line(struct span *rest, struct text_line *line)
{
    split_line(*rest, find_line_end(*rest), line);
    *rest = span_skip(*rest, line->text.size + line->end.size);
    return line->text.size + line->end.size > 0;
}

static bool check_size(struct text_file *file, int64_t size)
{
    return file->most_bytes == 0 || size <= file->most_bytes ||
           FAIL(&file->error, "it is larger than the limit of %s",
                text_size((uint64_t)file->most_bytes).text);
}

static bool open_stream(struct text_file *file)
{
    struct stat status;

    file->stream = fopen(file->path, "rbe");
    if (file->stream == NULL || fstat(fileno(file->stream), &status) != 0)
        return FAIL_ERRNO(&file->error, "cannot open");
    return check_size(file, status.st_size);
}

static bool read_byte_order_mark(struct text_file *file)
{
    const struct span start = buffer_span(&file->raw);

    if (span_starts_with(start, UTF8_MARK))
        buffer_drop_front(&file->raw, UTF8_MARK.size);
    else if (span_starts_with(start, SPAN("\xff\xfe")) || span_starts_with(start, SPAN("\xfe\xff")))
        file->from_utf16 = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)file->from_utf16 != -1)
        return true;
    file->from_utf16 = NULL;
    return FAIL_ERRNO(&file->error, "cannot convert from UTF-16");
}

/* Moves `raw` to `text`. A character that the chunk cuts in two stays, to wait for the next. */
static bool decode(struct text_file *file)
{
    if (file->from_utf16 == NULL) {
        buffer_append(&file->text, buffer_span(&file->raw));
        file->raw.size = 0;
        return true;
    }

    size_t left = file->raw.size;
    size_t room = 2 * left;
    char *in = file->raw.data;
    char *out = buffer_reserve(&file->text, room);
    const bool is_damaged =
        iconv(file->from_utf16, &in, &left, &out, &room) == (size_t)-1 && errno != EINVAL;

    file->text.size = (size_t)(out - file->text.data);
    buffer_drop_front(&file->raw, file->raw.size - left);
    return !(is_damaged || (file->is_at_end && left > 0)) ||
           FAIL(&file->error, "the UTF-16 text is %s at byte %" PRId64,
                is_damaged ? "damaged" : "cut off", file->offset - (int64_t)left);
}

static bool read_chunk(struct text_file *file)
{
    const bool is_first = file->stream == NULL;
    const int64_t left = file->stop_at > 0 ? file->stop_at - file->offset : CHUNK_SIZE;

    if (file->error.text[0] != '\0' || (is_first && !open_stream(file)))
        return false;

    const size_t size = fread(buffer_reserve(&file->raw, CHUNK_SIZE), 1,
                              left < CHUNK_SIZE ? (size_t)left : CHUNK_SIZE, file->stream);

    if (ferror(file->stream))
        return FAIL_ERRNO(&file->error, "cannot read");
    file->raw.size += size;
    file->offset += (int64_t)size;
    file->is_at_end = size < CHUNK_SIZE;
    buffer_drop_front(&file->text, file->taken);
    file->taken = 0;
    return check_size(file, file->offset) && (!is_first || read_byte_order_mark(file)) &&
           decode(file);
}

bool text_file_next(struct text_file *file, struct text_line *line)
{
    size_t size = 0;

    do {
        const struct span rest = span_skip(buffer_span(&file->text), file->taken);

        size += find_line_end(span_skip(rest, size));
        /* A CR that ends the chunk may be the first half of a CRLF. */
        if (size + 1 < rest.size || file->is_at_end) {
            split_line(rest, size, line);
            line->number = ++file->line_count;
            file->taken += line->text.size + line->end.size;
            return rest.size > 0 && file->error.text[0] == '\0';
        }
        if (size > LONGEST_LINE)
            return FAIL(&file->error, "row %" PRId64 " is longer than %d MiB", file->line_count + 1,
                        LONGEST_LINE >> 20);
    } while (read_chunk(file));
    return false;
}

struct span text_file_head(struct text_file *file)
{
    read_chunk(file);
    return buffer_span(&file->text);
}

bool text_file_close(struct text_file *file, struct error *error)
{
    if (file->stream != NULL)
        fclose(file->stream);
    if (file->from_utf16 != NULL)
        iconv_close(file->from_utf16);
    buffer_free(&file->raw);
    buffer_free(&file->text);
    return file->error.text[0] == '\0' || FAIL(error, "%s", file->error.text);
}

bool text_file_load(const char *path, int64_t most_bytes, struct buffer *text, struct error *error)
{
    struct text_file file = {.path = path, .most_bytes = most_bytes};

    for (struct text_line line; text_file_next(&file, &line);) {
        if (span_contains(line.text, SPAN("\0")))
            error_set(&file.error, "row %" PRId64 " has " TEXT_ZERO_BYTE_HELP, line.number);
        text_append_utf8(text, line.text);
        buffer_push(text, '\n');
    }
    return text_file_close(&file, error);
}

#include "tests/support/test.h"

#include <limits.h>
#include <stdarg.h>
#include <unistd.h>

#include "lib/util/array.h"
#include "lib/util/file.h"
#include "lib/util/text.h"

/* Reachable from here, so the leak checker reports only the product's leaks. */
static ARRAY(char *) kept;

struct span keep(struct buffer *buffer)
{
    const struct span bytes = {buffer_text(buffer), buffer->size};

    ARRAY_PUSH(&kept, buffer->data);
    *buffer = (struct buffer){0};
    return bytes;
}

const char *format(const char *pattern, ...)
{
    char *text = NULL;
    va_list arguments;

    va_start(arguments, pattern);
    if (vasprintf(&text, pattern, arguments) < 0)
        abort();
    va_end(arguments);
    ARRAY_PUSH(&kept, text);
    return text;
}

const char *working_folder(void)
{
    char path[PATH_MAX];

    ck_assert_ptr_nonnull(getcwd(path, sizeof path));
    return format("%s", path);
}

void write_file(const char *path, struct span contents)
{
    struct error error;

    assert_ok(file_replace(path, contents, &error), error);
}

struct span read_file(const char *path)
{
    struct buffer contents = {0};
    struct error error;

    assert_ok(file_read(path, &contents, &error), error);
    return keep(&contents);
}

size_t count_occurrences(const char *text, const char *part)
{
    const char *const end = strchr(text, '\0');
    const size_t size = strlen(part);
    size_t count = 0;

    for (; (text = memmem(text, (size_t)(end - text), part, size)) != NULL; text += size)
        count++;
    return count;
}

static const char *describe_difference(struct span actual, struct span expected)
{
    struct buffer text = {0};
    size_t at = 0;

    while (at < actual.size && at < expected.size && actual.data[at] == expected.data[at])
        at++;
    buffer_printf(&text, "%zu bytes for %zu; at %zu \"", actual.size, expected.size, at);
    text_append_printable(&text, span_head(span_skip(actual, at), 100));
    buffer_printf(&text, "\" for \"");
    text_append_printable(&text, span_head(span_skip(expected, at), 100));
    buffer_push(&text, '"');
    return keep(&text).data;
}

void assert_bytes_at(struct span actual, struct span expected, const char *file, int line)
{
    if (!span_equal(actual, expected))
        ck_abort_msg("%s:%d: %s", file, line, describe_difference(actual, expected));
}

void assert_part_at(const char *text, const char *part, bool is_wanted, const char *file, int line)
{
    if (text == NULL || (strstr(text, part) != NULL) != is_wanted)
        ck_abort_msg("%s:%d: %s \"%.300s\" in:\n%.3000s", file, line, is_wanted ? "no" : "found",
                     part, text ? text : "(nothing)");
}

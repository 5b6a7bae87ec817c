#include "lib/bot/failure/exception.h"

#include <ctype.h>
#include <zlib.h>

#include "lib/util/text.h"

enum { LONGEST_TEXT = 300, FRAMES_OF_IDENTITY = 3 };

static void set_text(struct buffer *text, struct span bytes)
{
    text->size = 0;
    text_append_printable(text, span_head(span_trim(bytes), LONGEST_TEXT));
}

void exception_set_title(struct exception *exception, struct span title)
{
    set_text(&exception->title, title);
}

void exception_add_outer_frame(struct exception *exception, struct span frame)
{
    if (exception->frame_count < EXCEPTION_FRAMES)
        set_text(&exception->frames[exception->frame_count++], frame);
}

void exception_add_inner_frame(struct exception *exception, struct span frame)
{
    const struct buffer spare = exception->frames[EXCEPTION_FRAMES - 1];

    memmove(&exception->frames[1], &exception->frames[0], (EXCEPTION_FRAMES - 1) * sizeof spare);
    exception->frames[0] = spare;
    set_text(&exception->frames[0], frame);
    exception->frame_count += exception->frame_count < EXCEPTION_FRAMES;
}

static uLong add_without_addresses(uLong sum, struct span text)
{
    while (text.size > 0) {
        size_t size = 1;

        if (span_starts_with(text, SPAN("0x")))
            for (size = 2; size < text.size && isxdigit((unsigned char)text.data[size]);)
                size++;
        else
            sum = crc32(sum, (const Bytef *)text.data, 1);
        text = span_skip(text, size);
    }
    return sum;
}

uint32_t exception_identity(const struct exception *exception)
{
    const struct span title = buffer_span(&exception->title);
    const char *const message = memmem(title.data, title.size, ": ", 2);
    uLong sum = add_without_addresses(
        0, message != NULL ? span_head(title, (size_t)(message - title.data)) : title);

    for (size_t i = 0; i < exception->frame_count && i < FRAMES_OF_IDENTITY; i++)
        sum = add_without_addresses(sum, buffer_span(&exception->frames[i]));
    return (uint32_t)sum;
}

void exception_append(const struct exception *exception, struct buffer *out)
{
    buffer_printf(out, "  %.*s\n", SPAN_ARGS(buffer_span(&exception->title)));
    for (size_t i = 0; i < exception->frame_count; i++)
        buffer_printf(out, "      %.*s\n", SPAN_ARGS(buffer_span(&exception->frames[i])));
}

void exception_free(struct exception *exception)
{
    buffer_free(&exception->title);
    for (size_t i = 0; i < EXCEPTION_FRAMES; i++)
        buffer_free(&exception->frames[i]);
    *exception = (struct exception){0};
}

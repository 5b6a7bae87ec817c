/* Numbers are written digit by digit: with printf they take most of a simulated match's time. */
#include "lib/protocol/line_writer.h"

#include <math.h>
#include <stdint.h>
#include <stdlib.h>

static void append_digits(struct buffer *out, int64_t magnitude)
{
    char digits[20];
    size_t first = sizeof digits;

    do {
        digits[--first] = (char)('0' + magnitude % 10);
        magnitude /= 10;
    } while (magnitude > 0);
    buffer_append(out, (struct span){&digits[first], sizeof digits - first});
}

static void append_number(struct buffer *out, double value)
{
    const int64_t hundredths = llrint(fabs(value) * 100);

    if (value < 0 && hundredths > 0)
        buffer_push(out, '-');
    append_digits(out, hundredths / 100);
    buffer_push(out, '.');
    buffer_push(out, (char)('0' + hundredths / 10 % 10));
    buffer_push(out, (char)('0' + hundredths % 10));
}

static void open_attribute(struct buffer *out, const char *name)
{
    buffer_append(out, SPAN(" {"));
    buffer_append(out, span_of(name));
    buffer_push(out, ' ');
}

void line_start(struct buffer *out, const char *type)
{
    buffer_append(out, span_of(type));
}

void line_end(struct buffer *out)
{
    buffer_append(out, SPAN("\r\n"));
}

void line_whole(struct buffer *out, const char *text)
{
    line_start(out, text);
    line_end(out);
}

void line_time(struct buffer *out, const char *type, double game_time)
{
    line_start(out, type);
    line_number(out, "Time", game_time);
    line_end(out);
}

void line_fixed(struct buffer *out, const char *attributes)
{
    buffer_push(out, ' ');
    buffer_append(out, span_of(attributes));
}

void line_span(struct buffer *out, const char *name, struct span value)
{
    open_attribute(out, name);
    buffer_append(out, value);
    buffer_push(out, '}');
}

void line_text(struct buffer *out, const char *name, const char *value)
{
    line_span(out, name, span_of(value));
}

void line_flag(struct buffer *out, const char *name, bool value)
{
    line_span(out, name, value ? SPAN("True") : SPAN("False"));
}

void line_integer(struct buffer *out, const char *name, int value)
{
    open_attribute(out, name);
    if (value < 0)
        buffer_push(out, '-');
    append_digits(out, llabs(value));
    buffer_push(out, '}');
}

void line_number(struct buffer *out, const char *name, double value)
{
    open_attribute(out, name);
    append_number(out, value);
    buffer_push(out, '}');
}

void line_vector(struct buffer *out, const char *name, struct vector value)
{
    open_attribute(out, name);
    append_number(out, value.x);
    buffer_push(out, ',');
    append_number(out, value.y);
    buffer_push(out, ',');
    append_number(out, value.z);
    buffer_push(out, '}');
}

void line_yaw(struct buffer *out, const char *name, int yaw)
{
    open_attribute(out, name);
    buffer_append(out, SPAN("0,"));
    append_digits(out, yaw);
    buffer_append(out, SPAN(",0}"));
}

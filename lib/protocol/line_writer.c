/* Numbers are written digit by digit: with printf they take most of a simulated match's time. */
#include "lib/protocol/line_writer.h"

#include <math.h>

enum { LONGEST_INTEGER = 20 };

/* Returns the end of what it wrote. */
static char *write_digits(char *to, uint64_t magnitude)
{
    size_t count = 1;

    for (uint64_t rest = magnitude; rest >= 10; rest /= 10)
        count++;
    for (size_t i = count; i-- > 0; magnitude /= 10)
        to[i] = (char)('0' + magnitude % 10);
    return to + count;
}

void line_append_integer(struct buffer *out, int64_t value)
{
    char *to = buffer_reserve(out, LONGEST_INTEGER + 1);

    if (value < 0)
        *to++ = '-';
    to = write_digits(to, value < 0 ? -(uint64_t)value : (uint64_t)value);
    out->size = (size_t)(to - out->data);
}

void line_append_number(struct buffer *out, double value)
{
    if (!(fabs(value) < 1e15)) {
        buffer_printf(out, "%.2f", value);
        return;
    }
    const uint64_t hundredths = (uint64_t)llrint(fabs(value) * 100);
    char *to = buffer_reserve(out, LONGEST_INTEGER + 4);

    if (value < 0 && hundredths > 0)
        *to++ = '-';
    to = write_digits(to, hundredths / 100);
    *to++ = '.';
    *to++ = (char)('0' + hundredths / 10 % 10);
    *to++ = (char)('0' + hundredths % 10);
    out->size = (size_t)(to - out->data);
}

void line_append_vector(struct buffer *out, struct vector value)
{
    line_append_number(out, value.x);
    buffer_push(out, ',');
    line_append_number(out, value.y);
    buffer_push(out, ',');
    line_append_number(out, value.z);
}

void line_append_rotation(struct buffer *out, struct rotation value)
{
    line_append_integer(out, value.pitch);
    buffer_push(out, ',');
    line_append_integer(out, value.yaw);
    buffer_push(out, ',');
    line_append_integer(out, value.roll);
}

void line_time(struct buffer *out, const char *type, double game_time)
{
    line_start(out, type);
    line_number(out, "Time", game_time);
    line_end(out);
}

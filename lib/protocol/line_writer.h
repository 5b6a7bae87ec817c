/*
 * Writes a line as the game prints it: line_start, some attributes, line_end.
 *
 * The protocol escapes nothing, so a value is written as it is. It must hold no line end.
 */
#ifndef GBTAPE_PROTOCOL_LINE_WRITER_H
#define GBTAPE_PROTOCOL_LINE_WRITER_H

#include <stdint.h>

#include "lib/protocol/message.h"
#include "lib/util/buffer.h"

/* Each part of a value. The functions below are inline so that a name's length is a constant. */
void line_append_integer(struct buffer *out, int64_t value);
void line_append_number(struct buffer *out, double value);
void line_append_vector(struct buffer *out, struct vector value);
void line_append_rotation(struct buffer *out, struct rotation value);

static inline void line_start(struct buffer *out, const char *type)
{
    buffer_append(out, span_of(type));
}

static inline void line_end(struct buffer *out)
{
    buffer_append(out, SPAN("\r\n"));
}

/* A whole line, for a message that is always the same. */
static inline void line_whole(struct buffer *out, const char *text)
{
    line_start(out, text);
    line_end(out);
}

/* Attributes that are always the same, as in "{Team 255} {Crouched False}". */
static inline void line_fixed(struct buffer *out, const char *attributes)
{
    buffer_push(out, ' ');
    buffer_append(out, span_of(attributes));
}

/* For a value that is put together from several pieces: open, append them, close. */
static inline void line_open_attribute(struct buffer *out, const char *name)
{
    const size_t size = strlen(name);
    char *const to = buffer_reserve(out, size + 3);

    to[0] = ' ';
    to[1] = '{';
    memcpy(to + 2, name, size); /* NOLINT(bugprone-not-null-terminated-result): no C string. */
    to[size + 2] = ' ';
    out->size += size + 3;
}

static inline void line_close_attribute(struct buffer *out)
{
    buffer_push(out, '}');
}

static inline void line_span(struct buffer *out, const char *name, struct span value)
{
    line_open_attribute(out, name);
    buffer_append(out, value);
    line_close_attribute(out);
}

/* NULL is written as None. */
static inline void line_text(struct buffer *out, const char *name, const char *value)
{
    line_span(out, name, value ? span_of(value) : SPAN("None"));
}

static inline void line_flag(struct buffer *out, const char *name, bool value)
{
    line_span(out, name, value ? SPAN("True") : SPAN("False"));
}

static inline void line_integer(struct buffer *out, const char *name, int64_t value)
{
    line_open_attribute(out, name);
    line_append_integer(out, value);
    line_close_attribute(out);
}

/* With two decimals. */
static inline void line_number(struct buffer *out, const char *name, double value)
{
    line_open_attribute(out, name);
    line_append_number(out, value);
    line_close_attribute(out);
}

static inline void line_vector(struct buffer *out, const char *name, struct vector value)
{
    line_open_attribute(out, name);
    line_append_vector(out, value);
    line_close_attribute(out);
}

static inline void line_rotation(struct buffer *out, const char *name, struct rotation value)
{
    line_open_attribute(out, name);
    line_append_rotation(out, value);
    line_close_attribute(out);
}

/* A whole line with nothing but a Time. */
void line_time(struct buffer *out, const char *type, double game_time);

#endif

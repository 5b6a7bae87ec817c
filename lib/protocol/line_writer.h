/* Writes messages as the game prints them: line_start, some attributes, line_end. */
#ifndef GBTAPE_PROTOCOL_LINE_WRITER_H
#define GBTAPE_PROTOCOL_LINE_WRITER_H

#include "lib/protocol/message.h"
#include "lib/util/buffer.h"

void line_start(struct buffer *out, const char *type);
void line_end(struct buffer *out);

/* A whole line, for a message that is always the same. */
void line_whole(struct buffer *out, const char *text);

/* A whole line with nothing but a Time. */
void line_time(struct buffer *out, const char *type, double game_time);

/* Attributes that are always the same, as in "{Team 255} {Crouched False}". */
void line_fixed(struct buffer *out, const char *attributes);

void line_span(struct buffer *out, const char *name, struct span value);
void line_text(struct buffer *out, const char *name, const char *value);
void line_flag(struct buffer *out, const char *name, bool value);
void line_integer(struct buffer *out, const char *name, int value);
void line_number(struct buffer *out, const char *name, double value);
void line_vector(struct buffer *out, const char *name, struct vector value);

/* A rotation with no pitch or roll. */
void line_yaw(struct buffer *out, const char *name, int yaw);

#endif

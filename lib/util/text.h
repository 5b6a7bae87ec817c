/* Bytes of unknown encoding and intent, made safe for each place they can end up in. */
#ifndef GBTAPE_UTIL_TEXT_H
#define GBTAPE_UTIL_TEXT_H

#include <stdint.h>

#include "lib/util/buffer.h"
#include "lib/util/error.h"

/* Control bytes and the backslash as \xNN; every other byte as it is. */
void text_append_escaped(struct buffer *out, struct span bytes);

/* Undoes text_append_escaped. False at a backslash that starts no \xNN. */
bool text_append_unescaped(struct buffer *out, struct span escaped);

/* For a terminal: \xNN for controls, direction overrides and whatever is not UTF-8. */
void text_append_printable(struct buffer *out, struct span bytes);

/* Writes it to the stream in that way. */
void text_print(FILE *stream, const char *text);

/* As valid UTF-8: a byte that is no part of a UTF-8 sequence is read as Latin-1. */
void text_append_utf8(struct buffer *out, struct span bytes);

/* As a JSON string, with its quotes, that is also safe inside an HTML script element. */
void text_append_json(struct buffer *out, struct span bytes);

/* As XML or HTML character data or attribute value. */
void text_append_xml(struct buffer *out, struct span bytes);

/* As one word of a shell command, quoted only if it needs to be. */
void text_append_shell(struct buffer *out, struct span bytes);

/* As much of valid UTF-8 as fits in that many bytes. */
struct span text_whole_characters(struct span text, size_t most_bytes);

/* "" for one and "s" for any other count. */
const char *text_plural(uint64_t count);

struct size_text {
    char text[24];
};

/* As in 812 B or 47.9 MB. */
struct size_text text_size(uint64_t bytes);

#endif

#include "lib/util/text.h"

#include <ctype.h>
#include <inttypes.h>

#include "lib/util/alloc.h"

/* The length of the UTF-8 sequence that starts `bytes`, or 0 if none does. */
static size_t decode_utf8(struct span bytes, uint32_t *code)
{
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    const uint8_t lead = (uint8_t)bytes.data[0];

    *code = lead;
    if (lead < 0x80)
        return 1;
    const size_t size = 2U + (lead >= 0xe0) + (lead >= 0xf0);
    if (lead < 0xc0 || lead > 0xf4 || size > bytes.size)
        return 0;
    uint32_t value = lead & (0x7fU >> size);
    for (size_t i = 1; i < size; i++) {
        if (((uint8_t)bytes.data[i] & 0xc0) != 0x80)
            return 0;
        value = value << 6 | ((uint8_t)bytes.data[i] & 0x3f);
    }
    if (value < smallest[size] || value > 0x10ffff || (value >= 0xd800 && value <= 0xdfff))
        return 0;
    *code = value;
    return size;
}

struct character {
    uint32_t code;
    struct span bytes;
    bool is_utf8;
};

static bool take_character(struct span *rest, struct character *character)
{
    if (rest->size == 0)
        return false;
    const size_t size = decode_utf8(*rest, &character->code);
    character->is_utf8 = size > 0;
    character->bytes = span_head(*rest, size > 0 ? size : 1);
    *rest = span_skip(*rest, character->bytes.size);
    return true;
}

static void append_character(struct buffer *out, const struct character *character)
{
    if (character->is_utf8) {
        buffer_append(out, character->bytes);
    } else {
        buffer_push(out, (char)(0xc0 | character->code >> 6));
        buffer_push(out, (char)(0x80 | (character->code & 0x3f)));
    }
}

/* Controls, line separators, and the marks that reorder the text around them. */
static bool is_control(uint32_t code)
{
    return code < 0x20 || (code >= 0x7f && code < 0xa0) || (code >= 0x2028 && code <= 0x202e) ||
           (code >= 0x2066 && code <= 0x2069);
}

static void append_hex(struct buffer *out, struct span bytes)
{
    for (size_t i = 0; i < bytes.size; i++)
        buffer_printf(out, "\\x%02x", (uint8_t)bytes.data[i]);
}

static bool needs_escape(char c)
{
    return (uint8_t)c < 0x20 || c == 0x7f || c == '\\';
}

void text_append_escaped(struct buffer *out, struct span bytes)
{
    while (bytes.size > 0) {
        size_t plain = 0;

        while (plain < bytes.size && !needs_escape(bytes.data[plain]))
            plain++;
        buffer_append(out, span_head(bytes, plain));
        bytes = span_skip(bytes, plain);
        const struct span special = span_head(bytes, 1);
        append_hex(out, special);
        bytes = span_skip(bytes, special.size);
    }
}

bool text_append_unescaped(struct buffer *out, struct span escaped)
{
    for (;;) {
        struct span plain;
        const bool has_escape = span_cut(&escaped, '\\', &plain);

        buffer_append(out, plain);
        if (!has_escape)
            return true;
        if (escaped.size < 3 || escaped.data[0] != 'x' || !isxdigit((uint8_t)escaped.data[1]) ||
            !isxdigit((uint8_t)escaped.data[2]))
            return false;
        const char digits[] = {escaped.data[1], escaped.data[2], '\0'};
        buffer_push(out, (char)strtoul(digits, NULL, 16));
        escaped = span_skip(escaped, 3);
    }
}

/* Moves the printable ASCII that the bytes start with, which no format here needs to change. */
static void append_plain(struct buffer *out, struct span *bytes)
{
    size_t size = 0;

    while (size < bytes->size && bytes->data[size] >= ' ' && bytes->data[size] <= '~' &&
           bytes->data[size] != '"' && bytes->data[size] != '\\' && bytes->data[size] != '<')
        size++;
    buffer_append(out, span_head(*bytes, size));
    *bytes = span_skip(*bytes, size);
}

/* Appends what is plain, and takes the character after that. */
static bool take_special(struct buffer *out, struct span *bytes, struct character *character)
{
    append_plain(out, bytes);
    return take_character(bytes, character);
}

void text_append_printable(struct buffer *out, struct span bytes)
{
    for (struct character c; take_special(out, &bytes, &c);) {
        if (!c.is_utf8 || is_control(c.code))
            append_hex(out, c.bytes);
        else
            buffer_append(out, c.bytes);
    }
}

void text_print(FILE *stream, const char *text)
{
    struct buffer printable = {0};

    text_append_printable(&printable, span_of(text));
    buffer_flush(&printable, stream);
    buffer_free(&printable);
}

void text_append_utf8(struct buffer *out, struct span bytes)
{
    for (struct character c; take_special(out, &bytes, &c);)
        append_character(out, &c);
}

void text_append_json(struct buffer *out, struct span bytes)
{
    buffer_push(out, '"');
    for (struct character c; take_special(out, &bytes, &c);) {
        if (c.code == '"' || c.code == '\\')
            buffer_printf(out, "\\%c", (char)c.code);
        else if (is_control(c.code) || c.code == '<')
            buffer_printf(out, "\\u%04" PRIx32, c.code);
        else
            append_character(out, &c);
    }
    buffer_push(out, '"');
}

void text_append_xml(struct buffer *out, struct span bytes)
{
    for (struct character c; take_character(&bytes, &c);) {
        if (c.code != '\n' && (is_control(c.code) || c.code == 0xfffe || c.code == 0xffff))
            append_hex(out, c.bytes);
        else if (c.code < 0x80 && strchr("<>&\"'", (int)c.code) != NULL)
            buffer_printf(out, "&#%" PRIu32 ";", c.code);
        else
            append_character(out, &c);
    }
}

void text_append_shell(struct buffer *out, struct span bytes)
{
    bool is_plain = bytes.size > 0;

    for (size_t i = 0; i < bytes.size && is_plain; i++)
        is_plain = isalnum((uint8_t)bytes.data[i]) ||
                   span_contains(SPAN("%+,-./:=@_"), (struct span){&bytes.data[i], 1});
    if (is_plain) {
        buffer_append(out, bytes);
        return;
    }
    buffer_push(out, '\'');
    for (struct character c; take_character(&bytes, &c);) {
        if (c.code == '\n' && c.is_utf8) {
            /* The shell would drop a line end from what printf prints. */
            buffer_printf(out, "'\"${IFS#??}\"'");
        } else if (!c.is_utf8 || is_control(c.code)) {
            buffer_printf(out, "'\"$(printf '");
            for (size_t i = 0; i < c.bytes.size; i++)
                buffer_printf(out, "\\%03o", (uint8_t)c.bytes.data[i]);
            buffer_printf(out, "')\"'");
        } else {
            buffer_append(out, c.code == '\'' ? SPAN("'\\''") : c.bytes);
        }
    }
    buffer_push(out, '\'');
}

struct span text_whole_characters(struct span text, size_t most_bytes)
{
    while (most_bytes > 0 && most_bytes < text.size && (text.data[most_bytes] & 0xc0) == 0x80)
        most_bytes--;
    return span_head(text, most_bytes);
}

const char *text_plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

struct size_text text_size(uint64_t bytes)
{
    static const char *const units[] = {"B", "kB", "MB", "GB", "TB"};
    struct size_text size;
    double amount = (double)bytes;
    size_t unit = 0;

    for (; amount >= 1000 && unit + 1 < COUNT_OF(units); unit++)
        amount /= 1000;
    snprintf(size.text, sizeof size.text, "%.*f %s", unit > 0 ? 1 : 0, amount, units[unit]);
    return size;
}

/* Any bytes through the splitter, the message parser, the password mask and the escapers. */
#include <assert.h>
#include <iconv.h>
#include <math.h>

#include "lib/protocol/message.h"
#include "lib/protocol/password.h"
#include "lib/protocol/splitter.h"
#include "lib/protocol/transcript.h"
#include "lib/util/alloc.h"
#include "lib/util/parse.h"
#include "lib/util/rng.h"
#include "lib/util/text.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static bool has_any(struct span text, const char *bytes)
{
    for (; *bytes != '\0'; bytes++)
        if (span_contains(text, (struct span){bytes, 1}))
            return true;
    return false;
}

static bool has_control(struct span text)
{
    for (size_t i = 0; i < text.size; i++)
        if ((uint8_t)text.data[i] < 0x20 || text.data[i] == 0x7f)
            return true;
    return false;
}

/* By the C library's judgement, not by the decoder under test. */
static bool is_utf8(struct span text)
{
    static iconv_t converter;
    size_t room = 4 * text.size;
    char *const wide = xmalloc(room);
    char *in = (char *)text.data;
    char *out = wide;

    if (converter == NULL)
        converter = iconv_open("UTF-32LE", "UTF-8");
    iconv(converter, &in, &text.size, &out, &room);
    free(wide);
    return text.size == 0;
}

static struct span rewrite(struct buffer *out, void (*append)(struct buffer *, struct span),
                           struct span bytes)
{
    out->size = 0;
    append(out, bytes);
    return buffer_span(out);
}

static void check_json(struct span json)
{
    size_t at = 1;

    assert(is_utf8(json) && !has_control(json) && !has_any(json, "<") && json.data[0] == '"');
    while (at < json.size && json.data[at] != '"')
        at += json.data[at] == '\\' ? 2 : 1;
    assert(at == json.size - 1);
}

static bool take(struct span *word, struct span prefix)
{
    if (!span_starts_with(*word, prefix))
        return false;
    *word = span_skip(*word, prefix.size);
    return true;
}

/* Takes what stands between two quoted parts: a line end, bytes that printf spells, or a quote. */
static void take_unquoted(struct span *word, struct buffer *read)
{
    if (take(word, SPAN("\"${IFS#??}\""))) {
        buffer_push(read, '\n');
    } else if (take(word, SPAN("\"$(printf '"))) {
        for (; take(word, SPAN("\\")); *word = span_skip(*word, 3)) {
            assert(word->size > 3);
            const char digits[] = {word->data[0], word->data[1], word->data[2], '\0'};

            buffer_push(read, (char)strtol(digits, NULL, 8));
        }
        const bool is_closed = take(word, SPAN("')\""));

        assert(is_closed);
    } else if (take(word, SPAN("\\'"))) {
        buffer_push(read, '\'');
    } else {
        assert(!has_any(span_head(*word, 1), " \t\n\\\"$`;&|<>()*?[#~{!"));
        buffer_push(read, word->data[0]);
        *word = span_skip(*word, 1);
    }
}

/* Undoes the quoting as a shell would. */
static void check_shell(struct span word, struct span bytes)
{
    struct buffer read = {0};
    bool is_quoted = false;

    assert(word.size > 0 && is_utf8(word) && !has_control(word));
    while (word.size > 0) {
        if (take(&word, SPAN("'"))) {
            is_quoted = !is_quoted;
        } else if (is_quoted) {
            buffer_push(&read, word.data[0]);
            word = span_skip(word, 1);
        } else {
            take_unquoted(&word, &read);
        }
    }
    assert(!is_quoted && span_equal(buffer_span(&read), bytes));
    buffer_free(&read);
}

static void check_escapers(struct span bytes)
{
    struct buffer out = {0};

    const struct span printable = rewrite(&out, text_append_printable, bytes);
    assert(is_utf8(printable) && !has_control(printable));
    const struct span utf8 = rewrite(&out, text_append_utf8, bytes);
    assert(is_utf8(utf8) && span_equal(utf8, bytes) == is_utf8(bytes));
    const struct span xml = rewrite(&out, text_append_xml, bytes);
    assert(is_utf8(xml) && !has_any(xml, "<>\"'"));
    check_json(rewrite(&out, text_append_json, bytes));
    check_shell(rewrite(&out, text_append_shell, bytes), bytes);
    buffer_free(&out);
}

static void check_row_round_trip(struct span line, struct rng *rng)
{
    const int64_t time_us = (int64_t)(rng_next(rng) >> (8 + rng_below(rng, 56)));
    struct buffer text = {0};
    struct buffer unescaped = {0};
    struct transcript_row row;
    struct error error;

    transcript_append_row(&text, time_us, 12, SIDE_CLIENT, line);
    text.size--;
    const bool is_read = transcript_parse_row(buffer_span(&text), &row, &error);
    assert(is_read && row.time_us == time_us && row.connection == 12 && row.side == SIDE_CLIENT);
    transcript_append_line(&unescaped, &row);
    assert(!has_control(row.escaped_line) && span_equal(buffer_span(&unescaped), line));
    buffer_free(&unescaped);
    buffer_free(&text);
}

static void check_value(struct span value)
{
    struct vector vector;
    double number = 0;

    if (value_vector(value, &vector))
        assert(isfinite(vector.x) && isfinite(vector.y) && isfinite(vector.z));
    if (parse_number(value, &number)) {
        char *const text = span_dup(value);

        assert(number == strtod(text, NULL));
        free(text);
    }
}

static void check_message(struct span line)
{
    const enum message_type type = message_type(line);
    struct span rest = line;

    assert(type == GB_UNKNOWN ||
           span_equal_nocase(message_word(line), span_of(message_type_name(type))));
    for (struct attribute attribute; message_next_attribute(&rest, &attribute);) {
        struct span first;
        const bool is_found = message_find(line, attribute.name, &first);

        assert(attribute.name.data[-1] == '{' && attribute.value.data[attribute.value.size] == '}');
        assert(!has_any(attribute.name, " }") && !has_any(attribute.value, "}"));
        assert(is_found && first.data <= attribute.value.data);
        check_value(attribute.value);
    }
}

static struct span take_read(struct span *rest, struct rng *rng)
{
    const struct span read = rng ? span_head(*rest, 1 + rng_below(rng, 9)) : *rest;

    *rest = span_skip(*rest, read.size);
    return read;
}

/* The lines, each ended by LF. With no `rng` the bytes come in one read. */
static struct buffer split(struct span bytes, enum side side, struct rng *rng)
{
    struct splitter splitter = {.side = side};
    struct buffer lines = {0};
    struct span line;

    while (bytes.size > 0) {
        for (struct span read = take_read(&bytes, rng); splitter_next(&splitter, &read, &line);) {
            assert(!has_any(line, side == SIDE_SERVER ? "\n" : "\r\n"));
            buffer_append(&lines, line);
            buffer_push(&lines, '\n');
        }
    }
    if (splitter_finish(&splitter, &line))
        buffer_append(&lines, line);
    splitter_free(&splitter);
    return lines;
}

/* However the reads fall, all that splitting does is to make each line end an LF. */
static void check_splitter(struct span bytes, enum side side, struct rng *rng)
{
    struct buffer whole = split(bytes, side, NULL);
    struct buffer pieces = split(bytes, side, rng);
    struct buffer expected = {0};

    for (size_t i = 0; i < bytes.size; i++) {
        if (span_starts_with(span_skip(bytes, i), SPAN("\r\n")))
            continue;
        const bool ends_command = side == SIDE_CLIENT && bytes.data[i] == '\r';
        buffer_append(&expected, ends_command ? SPAN("\n") : (struct span){bytes.data + i, 1});
    }
    assert(span_equal(buffer_span(&whole), buffer_span(&expected)));
    assert(span_equal(buffer_span(&pieces), buffer_span(&expected)));
    buffer_free(&expected);
    buffer_free(&pieces);
    buffer_free(&whole);
}

static char *mask(struct span bytes, struct rng *rng)
{
    struct password_mask state = {0};
    char *const masked = span_dup(bytes);

    for (struct span rest = bytes; rest.size > 0;) {
        const struct span read = take_read(&rest, rng);

        password_mask(&state, masked + (read.data - bytes.data), read.size);
    }
    return masked;
}

/* No password that the parser can find is left, and no command of another type is touched. */
static void check_masked_line(struct span line, struct span masked)
{
    const enum message_type type = message_type(line);
    struct span secret;

    if (type != GB_PASSWORD && type != GB_SETPASS)
        assert(span_equal(masked, line) || message_word(line).size == 0);
    else if (message_find(masked, SPAN("Password"), &secret))
        for (size_t i = 0; i < secret.size; i++)
            assert(secret.data[i] == '*');
}

static void check_mask(struct span bytes, struct rng *rng)
{
    char *const whole = mask(bytes, NULL);
    char *const pieces = mask(bytes, rng);
    size_t start = 0;

    assert(memcmp(whole, pieces, bytes.size) == 0);
    for (size_t i = 0; i <= bytes.size; i++) {
        assert(i == bytes.size || whole[i] == bytes.data[i] || whole[i] == '*');
        if (i < bytes.size && bytes.data[i] != '\r' && bytes.data[i] != '\n')
            continue;
        check_masked_line((struct span){bytes.data + start, i - start},
                          (struct span){whole + start, i - start});
        start = i + 1;
    }
    free(pieces);
    free(whole);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const struct span bytes = {(const char *)data, size};
    struct rng rng = {size};

    check_splitter(bytes, SIDE_SERVER, &rng);
    check_splitter(bytes, SIDE_CLIENT, &rng);
    check_message(bytes);
    check_mask(bytes, &rng);
    check_escapers(bytes);
    check_row_round_trip(bytes, &rng);
    return 0;
}

#include "lib/protocol/transcript.h"

#include <math.h>

#include "lib/util/clock.h"
#include "lib/util/parse.h"
#include "lib/util/text.h"

#define MOST_SECONDS INT64_C(100000000000)

enum { DECIMALS = 6, LONGEST_QUOTE = 40 };

#define QUOTED(field) SPAN_ARGS(span_head(field, LONGEST_QUOTE))

/* A double cannot hold every time to the microsecond, so the usual spelling is read as integers. */
static bool parse_plain_seconds(struct span text, int64_t *time_us)
{
    struct span whole;
    int64_t seconds = 0;

    span_cut(&text, '.', &whole);
    if (text.size > DECIMALS || !parse_integer(whole, &seconds) || whole.data[0] == '-' ||
        seconds >= MOST_SECONDS)
        return false;
    *time_us = seconds;
    for (size_t i = 0; i < DECIMALS; i++) {
        const int digit = i < text.size ? text.data[i] - '0' : 0;

        if (digit < 0 || digit > 9)
            return false;
        *time_us = *time_us * 10 + digit;
    }
    return true;
}

static bool parse_seconds(struct span text, int64_t *time_us, struct error *error)
{
    double seconds = 0;

    if (parse_plain_seconds(text, time_us))
        return true;
    if (!parse_number(text, &seconds))
        return FAIL(error, "SECONDS is '%.*s', not a number such as 12.5", QUOTED(text));
    if (seconds < 0 || seconds >= (double)MOST_SECONDS)
        return FAIL(error, "SECONDS is %.*s, which is %s", QUOTED(text),
                    seconds < 0 ? "negative" : "too large");
    *time_us = llround(seconds * (double)SECOND);
    return true;
}

static bool parse_side(struct span text, enum side *side, struct error *error)
{
    if (span_equal_nocase(text, SPAN("S")))
        *side = SIDE_SERVER;
    else if (span_equal_nocase(text, SPAN("C")))
        *side = SIDE_CLIENT;
    else
        return FAIL(error, "the direction is '%.*s', not S or C", QUOTED(text));
    return true;
}

/* Whether it is in quotes, and those inside are doubled. */
static bool is_quoted(struct span field)
{
    size_t at = 1;

    if (field.size < 2 || field.data[0] != '"')
        return false;
    while (at + 1 < field.size && (field.data[at] != '"' || field.data[at + 1] == '"'))
        at += field.data[at] == '"' ? 2 : 1;
    return at + 1 == field.size && field.data[at] == '"';
}

static struct span without_quotes(struct span field)
{
    return is_quoted(field) ? (struct span){field.data + 1, field.size - 2} : field;
}

/* Unless they quote every field, spreadsheets quote those that have a quote in them. */
static bool is_quoted_for_its_quotes(struct span field)
{
    return is_quoted(field) && span_contains(without_quotes(field), SPAN("\""));
}

/* A tab that belongs to the line is escaped, so those at its end are a spreadsheet's empty cells.
 */
static bool parse_line(struct span text, bool quotes_every_field, struct transcript_row *row,
                       struct error *error)
{
    while (text.size > 0 && text.data[text.size - 1] == '\t')
        text.size--;
    row->doubles_quotes = quotes_every_field ? is_quoted(text) : is_quoted_for_its_quotes(text);
    row->escaped_line = row->doubles_quotes ? without_quotes(text) : text;
    if (memchr(text.data, '\t', text.size) != NULL)
        return FAIL(error, "more than four fields; write a tab in LINE as \\x09");
    if (memchr(text.data, '\\', text.size) == NULL)
        return true;

    struct buffer unescaped = {0};
    const bool is_sound = text_append_unescaped(&unescaped, text);
    buffer_free(&unescaped);
    return is_sound ||
           FAIL(error, "a backslash starts no \\xNN escape; write a backslash as \\x5c");
}

bool transcript_parse_row(struct span text, struct transcript_row *row, struct error *error)
{
    struct span rest = text;
    struct span seconds;
    struct span connection;
    struct span side;

    if (!span_cut(&rest, '\t', &seconds) || !span_cut(&rest, '\t', &connection) ||
        !span_cut(&rest, '\t', &side))
        return FAIL(error,
                    "expected four fields with tabs between them (SECONDS, CONNECTION, "
                    "S or C, LINE), found '%.*s'",
                    QUOTED(text));
    if (!parse_seconds(span_trim(without_quotes(seconds)), &row->time_us, error))
        return false;
    if (!parse_integer(span_trim(without_quotes(connection)), &row->connection) ||
        row->connection < 1)
        return FAIL(error, "CONNECTION is '%.*s', not a whole number from 1 up",
                    QUOTED(connection));
    return parse_side(span_trim(without_quotes(side)), &row->side, error) &&
           parse_line(rest, is_quoted(side), row, error);
}

void transcript_append_line(struct buffer *out, const struct transcript_row *row)
{
    struct span rest = row->escaped_line;

    while (row->doubles_quotes && span_contains(rest, SPAN("\""))) {
        struct span before;

        span_cut(&rest, '"', &before);
        text_append_unescaped(out, before);
        buffer_push(out, '"');
        rest = span_skip(rest, 1);
    }
    text_append_unescaped(out, rest);
}

/* Several times faster than printf, which would be most of the work of printing a tape. */
static void append_digits(struct buffer *out, int64_t value, size_t fewest)
{
    char digits[20];
    size_t size = 0;

    for (; value > 0 || size < fewest; value /= 10)
        digits[sizeof digits - ++size] = (char)('0' + value % 10);
    buffer_append(out, (struct span){digits + sizeof digits - size, size});
}

void transcript_append_row(struct buffer *out, int64_t time_us, int64_t connection, enum side side,
                           struct span line)
{
    append_digits(out, time_us / SECOND, 1);
    buffer_push(out, '.');
    append_digits(out, time_us % SECOND, DECIMALS);
    buffer_push(out, '\t');
    append_digits(out, connection, 1);
    buffer_append(out, side == SIDE_SERVER ? SPAN("\tS\t") : SPAN("\tC\t"));
    /* It would be read back as a spreadsheet's quoting. */
    if (is_quoted_for_its_quotes(line)) {
        buffer_append(out, SPAN("\\x22"));
        line = span_skip(line, 1);
    }
    text_append_escaped(out, line);
    buffer_push(out, '\n');
}

void transcript_append_printable_row(struct buffer *out, int64_t time_us, int64_t connection,
                                     enum side side, struct span line)
{
    struct buffer row = {0};

    transcript_append_row(&row, time_us, connection, side, line);
    row.size--;
    for (struct span rest = buffer_span(&row), field; rest.size > 0;) {
        const bool has_more = span_cut(&rest, '\t', &field);

        text_append_printable(out, field);
        buffer_append(out, has_more ? SPAN("\t") : SPAN(""));
    }
    buffer_push(out, '\n');
    buffer_free(&row);
}

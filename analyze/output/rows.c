#include "analyze/output/rows.h"

#include <math.h>

#include "lib/util/parse.h"
#include "lib/util/text.h"

static bool cut_suffix(struct span *name, struct span suffix)
{
    if (name->size < suffix.size || !span_equal(span_skip(*name, name->size - suffix.size), suffix))
        return false;
    name->size -= suffix.size;
    return true;
}

struct shown_column {
    struct span name;
    int column;
    bool is_shown;
    bool is_json;
    bool may_be_too_low;
    bool is_sentence;
};

/* The top of sections.sql explains the suffixes. */
static struct shown_column describe_field(const struct rows *rows, int column)
{
    struct shown_column field = {span_of(sqlite3_column_name(rows->query, column)), column,
                                 .is_shown = true};
    struct span name = field.name;

    if (!rows->is_section)
        return field;
    field.is_sentence = cut_suffix(&field.name, SPAN("_words"));
    field.may_be_too_low = cut_suffix(&field.name, SPAN("_least"));
    if (span_equal(name, SPAN("match_id")))
        field.is_shown = rows->format == FORMAT_CSV;
    else if (cut_suffix(&field.name, SPAN("_data")) || cut_suffix(&name, SPAN("_id")))
        field.is_shown = rows->format != FORMAT_TEXT;
    else if (cut_suffix(&field.name, SPAN("_json")))
        field.is_shown = field.is_json = rows->format == FORMAT_JSON;
    else if (cut_suffix(&field.name, SPAN("_text")))
        field.is_shown = rows->format != FORMAT_JSON;
    return field;
}

static void choose_fields(struct rows *rows)
{
    for (int i = 0; i < sqlite3_column_count(rows->query); i++) {
        const struct shown_column field = describe_field(rows, i);

        if (field.is_shown)
            ARRAY_PUSH(&rows->fields, field);
        if (span_equal(field.name, SPAN("unreported_blows")))
            rows->unreported_column = i;
    }
}

static bool is_number(sqlite3_stmt *query, int column)
{
    const int type = sqlite3_column_type(query, column);

    return type == SQLITE_INTEGER ||
           (type == SQLITE_FLOAT && isfinite(sqlite3_column_double(query, column)));
}

/* SQLite leaves the controls beyond ASCII as they are. They occur only inside strings. */
static void append_json_text(struct buffer *out, struct span json)
{
    while (json.size > 0) {
        size_t size = 0;

        while (size < json.size && (unsigned char)json.data[size] >= 0x7f)
            size++;
        if (size == 0) {
            buffer_push(out, json.data[size++]);
        } else {
            const size_t quote = out->size;

            text_append_json(out, span_head(json, size));
            out->size -= 2;
            memmove(&out->data[quote], &out->data[quote + 1], out->size - quote);
        }
        json = span_skip(json, size);
    }
}

static void append_json_value(struct buffer *out, sqlite3_stmt *query, int column, bool is_json)
{
    const int type = sqlite3_column_type(query, column);

    if (is_number(query, column))
        column_append_number(out, query, column);
    else if (type == SQLITE_NULL || type == SQLITE_FLOAT)
        buffer_append(out, SPAN("null"));
    else if (is_json)
        append_json_text(out, column_text(query, column));
    else
        text_append_json(out, column_text(query, column));
}

static void append_members(struct rows *rows, const char *separator)
{
    for (size_t i = 0; i < rows->fields.count; i++) {
        const struct shown_column field = rows->fields.items[i];

        buffer_append(&rows->line, span_of(i > 0 ? separator : ""));
        text_append_json(&rows->line, field.name);
        buffer_append(&rows->line, SPAN(": "));
        append_json_value(&rows->line, rows->query, field.column, field.is_json);
    }
}

void rows_print_members(sqlite3_stmt *query, int indent, FILE *out)
{
    struct rows rows = {.format = FORMAT_JSON, .query = query, .is_section = true};
    char *const separator = xasprintf(",\n%*s", indent, "");

    choose_fields(&rows);
    append_members(&rows, separator);
    fputs(separator + 1, out);
    buffer_flush(&rows.line, out);
    buffer_free(&rows.line);
    free(rows.fields.items);
    free(separator);
}

/* As a vector is. */
static bool is_list_of_numbers(struct span text)
{
    struct span part;
    double number = 0;

    for (bool has_more = true; has_more;) {
        has_more = span_cut(&text, ',', &part);
        if (!parse_number(part, &number))
            return false;
    }
    return true;
}

/* A spreadsheet would run text that starts like a formula; an apostrophe keeps it text. */
static void append_csv_text(struct buffer *out, struct span bytes)
{
    struct buffer utf8 = {0};
    struct buffer printable = {0};

    text_append_utf8(&utf8, bytes);
    text_append_printable(&printable, buffer_span(&utf8));
    const char *const text = buffer_text(&printable);
    const char first = text[strspn(text, " ")];
    const bool needs_quotes = strpbrk(text, ",;\"") != NULL;

    buffer_append(out, needs_quotes ? SPAN("\"") : SPAN(""));
    if (first != '\0' && strchr("=+-@", first) != NULL && !is_list_of_numbers(bytes))
        buffer_push(out, '\'');
    for (size_t i = 0; i < printable.size; i++)
        buffer_append(out, text[i] == '"' ? SPAN("\"\"") : (struct span){&text[i], 1});
    buffer_append(out, needs_quotes ? SPAN("\"") : SPAN(""));
    buffer_free(&utf8);
    buffer_free(&printable);
}

static void print_csv_line(struct rows *rows, bool is_heading)
{
    for (size_t i = 0; i < rows->fields.count; i++) {
        const struct shown_column field = rows->fields.items[i];

        buffer_append(&rows->line, span_of(i > 0 ? "," : ""));
        if (!is_heading && is_number(rows->query, field.column))
            column_append_number(&rows->line, rows->query, field.column);
        else
            append_csv_text(&rows->line,
                            is_heading ? field.name : column_text(rows->query, field.column));
    }
    buffer_push(&rows->line, '\n');
    buffer_flush(&rows->line, rows->out);
}

/* links_percent becomes "Links %". */
static void spell_out(struct buffer *heading, struct span name)
{
    const bool is_percent = cut_suffix(&name, SPAN("percent"));

    for (size_t i = 0; i < name.size; i++)
        buffer_push(heading, (char)(name.data[i] == '_' ? ' ' : name.data[i]));
    if (is_percent)
        buffer_push(heading, '%');
    heading->data[0] = ascii_upper(heading->data[0]);
}

static void begin_table(struct rows *rows)
{
    rows->table.out = rows->out;
    rows->table.width = rows->is_section ? table_width_for(rows->out) : 0;
    for (size_t i = 0; i < rows->fields.count; i++) {
        const struct shown_column field = rows->fields.items[i];

        if (rows->is_section)
            spell_out(&rows->line, field.name);
        table_add_column(&rows->table, rows->is_section ? buffer_span(&rows->line) : field.name);
        rows->line.size = 0;
    }
}

static void add_number(struct rows *rows, struct shown_column field)
{
    if (field.may_be_too_low && sqlite3_column_int64(rows->query, rows->unreported_column) > 0)
        buffer_append(&rows->line, SPAN(">="));
    column_append_number(&rows->line, rows->query, field.column);
    table_add_number(&rows->table, buffer_span(&rows->line));
    rows->line.size = 0;
}

static void add_table_row(struct rows *rows)
{
    for (size_t i = 0; i < rows->fields.count; i++) {
        const struct shown_column field = rows->fields.items[i];

        if (sqlite3_column_type(rows->query, field.column) == SQLITE_NULL)
            table_add_number(&rows->table, rows->is_section ? SPAN("?") : SPAN("NULL"));
        else if (is_number(rows->query, field.column))
            add_number(rows, field);
        else if (field.is_sentence)
            table_add_uncut_text(&rows->table, column_text(rows->query, field.column));
        else
            table_add_text(&rows->table, column_text(rows->query, field.column));
    }
}

static void print_json_row(struct rows *rows)
{
    buffer_printf(&rows->line, "%s\n%*s{", rows->count > 0 ? "," : "", rows->indent + 2, "");
    append_members(rows, ", ");
    buffer_push(&rows->line, '}');
    buffer_flush(&rows->line, rows->out);
}

void rows_begin(struct rows *rows)
{
    choose_fields(rows);
    if (rows->format == FORMAT_TEXT)
        begin_table(rows);
    else if (rows->format == FORMAT_CSV)
        print_csv_line(rows, true);
    else
        fputc('[', rows->out);
}

void rows_add(struct rows *rows)
{
    if (rows->format == FORMAT_TEXT)
        add_table_row(rows);
    else if (rows->format == FORMAT_CSV)
        print_csv_line(rows, false);
    else
        print_json_row(rows);
    rows->count++;
}

void rows_finish(struct rows *rows)
{
    if (rows->format == FORMAT_JSON && rows->count > 0)
        fprintf(rows->out, "\n%*s", rows->indent, "");
    if (rows->format == FORMAT_JSON)
        fputc(']', rows->out);
    table_finish(&rows->table);
    free(rows->fields.items);
    buffer_free(&rows->line);
}

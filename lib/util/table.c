#include "lib/util/table.h"

#include <locale.h>
#include <sys/ioctl.h>
#include <sys/param.h>
#include <wchar.h>

#include "lib/util/text.h"

enum { GUTTER = 2, USUAL_WIDTH = 100, NARROWEST = 40, WIDEST_TEXT = 40, WIDEST_PADDING = 200 };

/* A long table is printed in parts, so that it starts at once and memory stays flat. */
enum { CELLS_HELD = 20000 };

struct table_cell {
    size_t start; /* in the table's text */
    size_t size;
    size_t width;
    bool is_number;
};

struct table_column {
    struct table_cell headings[2];
    size_t width;
    size_t decimals;
    bool has_text;
    bool has_contents;
};

size_t table_width_for(FILE *out)
{
    struct winsize size;

    if (ioctl(fileno(out), TIOCGWINSZ, &size) != 0 || size.ws_col == 0)
        return USUAL_WIDTH;
    return size.ws_col > NARROWEST ? size.ws_col : NARROWEST;
}

/* The width of the character that starts the UTF-8 text, whatever the user's locale. */
static size_t measure_character(struct span text, size_t *size)
{
    static locale_t utf8;
    mbstate_t state = {0};
    wchar_t character = 0;

    *size = 1;
    if ((unsigned char)text.data[0] < 0x80)
        return 1;
    if (utf8 == NULL)
        utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
    while (*size < text.size && (text.data[*size] & 0xc0) == 0x80)
        ++*size;
    const locale_t previous = uselocale(utf8);
    const int width =
        mbrtowc(&character, text.data, *size, &state) == *size ? wcwidth(character) : 1;
    uselocale(previous);
    return width >= 0 ? (size_t)width : 1;
}

static struct table_cell make_cell(struct table *table, struct span bytes, bool may_cut)
{
    struct table_cell cell = {.start = table->text.size};

    text_append_printable(&table->text, bytes);
    for (struct span rest = span_skip(buffer_span(&table->text), cell.start); rest.size > 0;) {
        size_t size = 0;

        if (may_cut && table->width > 0 && cell.width >= WIDEST_TEXT - 3 && rest.size > 3) {
            table->text.size -= rest.size;
            buffer_append(&table->text, SPAN("..."));
            cell.width += 3;
            break;
        }
        cell.width += measure_character(rest, &size);
        rest = span_skip(rest, size);
    }
    cell.size = table->text.size - cell.start;
    return cell;
}

/* The space that leaves the two lines of a heading most alike; 0 if it has none. */
static size_t best_break(struct span heading)
{
    size_t best = 0;

    for (size_t i = 1; i < heading.size; i++)
        if (heading.data[i] == ' ' && MAX(i, heading.size - i) < MAX(best, heading.size - best))
            best = i;
    return best;
}

void table_add_column(struct table *table, struct span heading)
{
    const size_t cut = table->width > 0 ? best_break(heading) : 0;
    struct table_column column = {0};

    column.headings[0] = make_cell(table, span_head(heading, cut), true);
    column.headings[1] = make_cell(table, span_skip(heading, cut > 0 ? cut + 1 : 0), true);
    column.width = MAX(column.headings[0].width, column.headings[1].width);
    ARRAY_PUSH(&table->columns, column);
}

static struct span text_of(const struct table *table, const struct table_cell *cell)
{
    return span_head(span_skip(buffer_span(&table->text), cell->start), cell->size);
}

/* 0 for text, whole numbers and those with an exponent. */
static size_t decimals_of(const struct table *table, const struct table_cell *cell)
{
    struct span rest = text_of(table, cell);
    struct span whole;

    return cell->is_number && span_cut(&rest, '.', &whole) && !span_contains(rest, SPAN("e"))
               ? rest.size
               : 0;
}

static size_t missing_zeros(const struct table *table, const struct table_column *column,
                            const struct table_cell *cell)
{
    const size_t decimals = decimals_of(table, cell);

    return decimals > 0 && decimals < column->decimals ? column->decimals - decimals : 0;
}

static void measure_columns(struct table *table)
{
    for (size_t i = 0; i < table->cells.count; i++) {
        struct table_column *const column = &table->columns.items[i % table->columns.count];

        column->decimals = MAX(column->decimals, decimals_of(table, &table->cells.items[i]));
        column->has_text |= !table->cells.items[i].is_number && table->cells.items[i].size > 0;
        column->has_contents |= table->cells.items[i].size > 0 || table->width == 0;
    }
    for (size_t i = 0; i < table->cells.count; i++) {
        struct table_column *const column = &table->columns.items[i % table->columns.count];
        const struct table_cell *const cell = &table->cells.items[i];

        if (cell->width <= WIDEST_PADDING)
            column->width = MAX(column->width, cell->width + missing_zeros(table, column, cell));
    }
}

static void append_repeated(struct buffer *line, char byte, size_t count)
{
    memset(buffer_reserve(line, count), byte, count);
    line->size += count;
}

static void append_cell(struct buffer *line, const struct table *table,
                        const struct table_column *column, const struct table_cell *cell)
{
    const size_t zeros = missing_zeros(table, column, cell);
    const size_t padding = MAX(column->width, cell->width + zeros) - cell->width - zeros;

    append_repeated(line, ' ', column->has_text ? 0 : padding);
    buffer_append(line, text_of(table, cell));
    append_repeated(line, '0', zeros);
    append_repeated(line, ' ', (column->has_text ? padding : 0) + GUTTER);
}

/* Prints the first column and those from `from` up to `to`: of a row, or else of the headings. */
static void print_line(const struct table *table, const struct table_cell *row, size_t heading,
                       size_t from, size_t to)
{
    struct buffer line = {0};

    for (size_t i = 0; i < to; i = (i == 0 ? from : i + 1)) {
        const struct table_column *const column = &table->columns.items[i];

        if (column->has_contents || table->cells.count == 0)
            append_cell(&line, table, column, row ? &row[i] : &column->headings[heading]);
    }
    while (line.size > 0 && line.data[line.size - 1] == ' ')
        line.size--;
    if (line.size > 0 || row != NULL)
        buffer_push(&line, '\n');
    buffer_flush(&line, table->out);
    buffer_free(&line);
}

static size_t columns_that_fit(const struct table *table, size_t from)
{
    size_t used = table->columns.items[0].width;
    size_t to = from;

    for (; to < table->columns.count; to++) {
        if (table->columns.items[to].has_contents)
            used += GUTTER + table->columns.items[to].width;
        if (table->width > 0 && used > table->width && to > from)
            break;
    }
    return to;
}

static void print_cells(struct table *table)
{
    size_t from = 1;

    measure_columns(table);
    do {
        const size_t to = columns_that_fit(table, from);

        if (from > 1 || (table->has_begun && table->width > 0))
            fputc('\n', table->out);
        for (size_t heading = 0; heading < 2 && (!table->has_begun || table->width > 0); heading++)
            print_line(table, NULL, heading, from, to);
        for (size_t i = 0; i < table->cells.count; i += table->columns.count)
            print_line(table, &table->cells.items[i], 0, from, to);
        from = to;
    } while (from < table->columns.count);

    table->has_begun = true;
    if (table->cells.count > 0)
        table->text.size = table->cells.items[0].start;
    table->cells.count = 0;
}

static void add_cell(struct table *table, struct table_cell cell)
{
    ARRAY_PUSH(&table->cells, cell);
    if (table->cells.count >= CELLS_HELD && table->cells.count % table->columns.count == 0)
        print_cells(table);
}

void table_add_text(struct table *table, struct span text)
{
    add_cell(table, make_cell(table, text, true));
}

void table_add_uncut_text(struct table *table, struct span text)
{
    add_cell(table, make_cell(table, text, false));
}

void table_add_number(struct table *table, struct span digits)
{
    struct table_cell cell = make_cell(table, digits, true);

    cell.is_number = true;
    add_cell(table, cell);
}

void table_finish(struct table *table)
{
    if (table->columns.count > 0 && (table->cells.count > 0 || !table->has_begun))
        print_cells(table);
    free(table->columns.items);
    free(table->cells.items);
    buffer_free(&table->text);
}

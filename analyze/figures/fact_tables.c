#include "analyze/figures/fact_tables.h"

#include <zstd.h>

#include "lib/util/varint.h"

/*
 * A value is packed as a byte for its type, and then: an integer, an id or a number of hundredths
 * as a varint; a real number as its eight bytes; text with a NUL after it.
 */
enum { FRAME_BYTES = 1 << 20, FRAME_LEVEL = -1 };

/* Rows come in runs for one table, and from few places, so its name's address is tried first. */
static struct fact_table *find_or_add(struct fact_tables *tables, const char *name)
{
    for (size_t i = tables->tables.count; i-- > 0;)
        if (tables->tables.items[i].name == name)
            return &tables->tables.items[i];
    for (size_t i = 0; i < tables->tables.count; i++)
        if (strcmp(tables->tables.items[i].name, name) == 0)
            return &tables->tables.items[i];
    ARRAY_PUSH(&tables->tables,
               (struct fact_table){name, .is_needed = tables->needs == NULL ||
                                                      needs_has(tables->needs, name)});
    return &ARRAY_LAST(&tables->tables);
}

static void pack_integer(struct buffer *rows, enum value_type type, int64_t number)
{
    buffer_push(rows, (char)type);
    varint_append(rows, zigzag(number));
}

static void pack_real(struct buffer *rows, double number)
{
    buffer_push(rows, isnan(number) ? IS_NULL : IS_REAL);
    if (!isnan(number))
        buffer_append(rows, (struct span){(const char *)&number, sizeof number});
}

static void pack(struct buffer *rows, const struct value *value)
{
    if (value->type == IS_HUNDREDTHS) {
        const double hundredths = round(value->real * 100);

        if (fabs(hundredths) < 1e15 && (hundredths != 0 || !signbit(hundredths)))
            pack_integer(rows, IS_HUNDREDTHS, (int64_t)hundredths);
        else
            pack_real(rows, hundredths / 100);
    } else if (value->type == IS_INTEGER || (value->type >= IS_ID && value->integer != 0)) {
        pack_integer(rows, value->type, value->integer);
    } else if (value->type == IS_REAL) {
        pack_real(rows, value->real);
    } else if (value->type == IS_TEXT && value->text != NULL) {
        buffer_push(rows, IS_TEXT);
        buffer_append(rows, (struct span){value->text, strlen(value->text) + 1});
    } else {
        buffer_push(rows, IS_NULL);
    }
}

static void compress_rows(struct fact_table *table)
{
    const size_t room = ZSTD_compressBound(table->rows.size);
    char *const frame = xmalloc(room);
    const size_t size = ZSTD_compress(frame, room, table->rows.data, table->rows.size, FRAME_LEVEL);

    /* With that much room, only a lack of memory can make it fail. */
    or_die(ZSTD_isError(size) ? NULL : frame);
    ARRAY_PUSH(&table->frames, (struct buffer){xreallocarray(frame, size, 1), size, size});
    table->rows.size = 0;
}

void tables_add_row(struct fact_tables *tables, const char *table, const struct value *values)
{
    struct fact_table *const found = find_or_add(tables, table);
    size_t count = 0;

    if (!found->is_needed)
        return;
    while (values[count].type != IS_END)
        pack(&found->rows, &values[count++]);
    found->column_count = count;
    found->row_count++;
    if (found->rows.size >= FRAME_BYTES)
        compress_rows(found);
}

int64_t tables_take_ids(struct fact_tables *tables, enum id_kind kind, size_t count)
{
    const int64_t first = tables->ids.used[kind] + 1;

    tables->ids.used[kind] += (int64_t)count;
    return first;
}

bool tables_need(struct fact_tables *tables, const char *table)
{
    return find_or_add(tables, table)->is_needed;
}

const struct fact_table *tables_find(const struct fact_tables *tables, const char *table)
{
    for (size_t i = 0; i < tables->tables.count; i++)
        if (tables->tables.items[i].row_count > 0 &&
            strcmp(tables->tables.items[i].name, table) == 0)
            return &tables->tables.items[i];
    return NULL;
}

void tables_compress_large(struct fact_tables *tables)
{
    for (size_t i = 0; i < tables->tables.count; i++) {
        struct fact_table *const table = &tables->tables.items[i];

        if (table->rows.size > 0 && table_is_large(table->name)) {
            compress_rows(table);
            buffer_free(&table->rows);
        }
    }
}

static void free_table(struct fact_table *table)
{
    for (size_t i = 0; i < table->frames.count; i++)
        buffer_free(&table->frames.items[i]);
    free(table->frames.items);
    buffer_free(&table->rows);
}

void tables_free_all_but_large(struct fact_tables *tables)
{
    for (size_t i = tables->tables.count; i-- > 0;) {
        if (!table_is_large(tables->tables.items[i].name)) {
            free_table(&tables->tables.items[i]);
            ARRAY_REMOVE(&tables->tables, i, 1);
        }
    }
}

void tables_free(struct fact_tables *tables)
{
    for (size_t i = 0; i < tables->tables.count; i++)
        free_table(&tables->tables.items[i]);
    free(tables->tables.items);
    *tables = (struct fact_tables){0};
}

static struct value unpack(struct span *rest, const struct fact_ids *before)
{
    struct value value = {.type = (enum value_type)rest->data[0]};
    uint64_t bits = 0;

    *rest = span_skip(*rest, 1);
    if (value.type == IS_TEXT) {
        value.text = rest->data;
        *rest = span_skip(*rest, strlen(value.text) + 1);
    } else if (value.type == IS_REAL) {
        memcpy(&value.real, rest->data, sizeof value.real);
        *rest = span_skip(*rest, sizeof value.real);
    } else if (value.type != IS_NULL) {
        varint_take(rest, &bits);
        if (value.type == IS_HUNDREDTHS)
            return (struct value){IS_REAL, .real = (double)unzigzag(bits) / 100};
        return INTEGER(unzigzag(bits) +
                       (value.type >= IS_ID ? before->used[value.type - IS_ID] : 0));
    }
    return value;
}

static struct span decompress(struct span frame, struct buffer *rows)
{
    const size_t size = ZSTD_getFrameContentSize(frame.data, frame.size);
    char *const start = buffer_reserve(rows, size);

    or_die(ZSTD_decompress(start, size, frame.data, frame.size) == size ? start : NULL);
    return (struct span){start, size};
}

bool row_reader_next(struct row_reader *reader)
{
    const struct fact_table *const table = reader->table;

    while (reader->rest.size == 0 && reader->parts_read <= table->frames.count) {
        const size_t part = reader->parts_read++;

        reader->rest = part < table->frames.count
                           ? decompress(buffer_span(&table->frames.items[part]), &reader->frame)
                           : buffer_span(&table->rows);
    }
    if (reader->rest.size == 0) {
        buffer_free(&reader->frame);
        return false;
    }
    for (size_t i = 0; i < table->column_count; i++)
        reader->values[i] = unpack(&reader->rest, &reader->before);
    return true;
}

#include "replay/check/difference_counts.h"

#include "lib/util/text.h"

/* A bot that prints rubbish has any number of types. The last row takes the rest. */
enum { MOST_TYPES = 12 };

static struct tally_row *row_of(tally *rows, struct span command)
{
    struct tally_row row = {.type = "others"};

    if (rows->count < MOST_TYPES - 1)
        span_copy(message_word(command), row.type, sizeof row.type);
    for (size_t i = 0; i < rows->count; i++)
        if (span_equal_nocase(span_of(rows->items[i].type), message_word(command)) ||
            strcmp(rows->items[i].type, row.type) == 0)
            return &rows->items[i];
    ARRAY_PUSH(rows, row);
    return &ARRAY_LAST(rows);
}

void tally_add(tally *rows, const difference_list *differences, const struct command_log *expected,
               const struct command_log *actual)
{
    for (size_t i = 0; i < differences->count; i++) {
        const struct command_difference *const difference = &differences->items[i];
        const struct span old = difference->expected != NO_COMMAND
                                    ? command_log_text(expected, difference->expected)
                                    : SPAN("");
        const struct span new = difference->actual != NO_COMMAND
                                    ? command_log_text(actual, difference->actual)
                                    : SPAN("");

        if (span_equal_nocase(message_word(old), message_word(new))) {
            row_of(rows, old)->changed++;
            continue;
        }
        if (old.size > 0)
            row_of(rows, old)->missing++;
        if (new.size > 0)
            row_of(rows, new)->added++;
    }
}

static size_t total_of(const struct tally_row *row)
{
    return row->changed + row->missing + row->added;
}

static int compare_rows(const void *a, const void *b)
{
    const struct tally_row *const first = a;
    const struct tally_row *const second = b;

    if (total_of(first) != total_of(second))
        return total_of(first) > total_of(second) ? -1 : 1;
    return strcmp(first->type, second->type);
}

void tally_append(tally *rows, struct buffer *out)
{
    ARRAY_SORT(rows, compare_rows);
    buffer_printf(out, "  By command:\n");
    for (size_t i = 0; i < rows->count; i++) {
        const struct tally_row *const row = &rows->items[i];
        const size_t counts[] = {row->changed, row->missing, row->added};
        const char *const words[] = {"changed", "missing", "added"};
        const char *separator = ":";

        buffer_append(out, SPAN("    "));
        text_append_printable(out, span_of(row->type));
        for (size_t j = 0; j < COUNT_OF(counts); j++) {
            if (counts[j] > 0) {
                buffer_printf(out, "%s %zu %s", separator, counts[j], words[j]);
                separator = ",";
            }
        }
        buffer_push(out, '\n');
    }
}

#include "tests/analyze/script.h"

#include "lib/util/array.h"
#include "lib/util/parse.h"

struct row {
    double seconds;
    size_t order;
    const char *text;
};

static int compare_rows(const void *first, const void *second)
{
    const struct row *const a = first;
    const struct row *const b = second;

    if (a->seconds != b->seconds)
        return a->seconds < b->seconds ? -1 : 1;
    return a->order < b->order ? -1 : 1;
}

static struct span take_word(struct span *rest)
{
    struct span word;

    span_cut(rest, ' ', &word);
    return word;
}

static struct row expand(struct span rest, size_t order)
{
    struct row row = {.order = order};

    ck_assert(parse_number(take_word(&rest), &row.seconds));
    const struct span connection = take_word(&rest);
    const char *const start = format("%f\t%.*s\t", row.seconds, SPAN_ARGS(connection));
    const char kind = take_word(&rest).data[0];

    if (kind == '+') {
        const char *const id = format("%.*s", SPAN_ARGS(rest));

        row.text = format("%sS\tHELLO_BOT\n%sS\tNFO {Level DM-Test}\n%sC\tINIT {Name %s}\n"
                          "%sS\tINITED {BotId %s}\n%sS\tSPW\n",
                          start, start, start, id, start, id, start);
    } else if (kind == '@') {
        const struct span id = take_word(&rest);
        const struct span place = take_word(&rest);

        row.text = format("%sS\tBEG {Time %.2f}\n%sS\tSLF {BotId %.*s} {Location %.*s} %.*s\n"
                          "%sS\tEND\n",
                          start, row.seconds + 100, start, SPAN_ARGS(id), SPAN_ARGS(place),
                          SPAN_ARGS(rest), start);
    } else {
        row.text = format("%s%c\t%.*s\n", start, kind, SPAN_ARGS(rest));
    }
    return row;
}

/* The rows are put in time order, so a script can tell of one connection after another. */
const char *transcript_of(const char *script)
{
    ARRAY(struct row) rows = {0};
    struct buffer transcript = {0};

    for (struct span rest = span_of(script), line; span_cut(&rest, '\n', &line);) {
        const struct row row = expand(line, rows.count);

        ARRAY_PUSH(&rows, row);
    }
    ARRAY_SORT(&rows, compare_rows);
    for (size_t i = 0; i < rows.count; i++)
        buffer_append(&transcript, span_of(rows.items[i].text));
    free(rows.items);
    return keep(&transcript).data;
}

void play_to(const char *tape, const char *script)
{
    import_text(tape, transcript_of(script));
}

const char *stand(double from, double to, int connection, const char *id, const char *place)
{
    struct buffer script = {0};

    for (int batch = 0; from + batch / 4.0 <= to; batch++)
        buffer_printf(&script, "%.2f %d @ %s %s\n", from + batch / 4.0, connection, id, place);
    return keep(&script).data;
}

const char *ask(const char *sql)
{
    struct span rest = span_of(GBTAPE_OK("sql", TAPE, sql, "--format", "csv"));
    struct buffer answer = {0};
    struct span row;

    span_cut(&rest, '\n', &row);
    for (const char *before = ""; span_cut(&rest, '\n', &row); before = "; ")
        buffer_printf(&answer, "%s%.*s", before, SPAN_ARGS(row));
    return keep(&answer).data;
}

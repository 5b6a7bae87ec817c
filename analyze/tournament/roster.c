#include "analyze/tournament/roster.h"

#include <csv.h>

#include "analyze/figures/inserter.h"
#include "lib/util/log.h"
#include "lib/util/parse.h"
#include "lib/util/sql.h"
#include "lib/util/text_file.h"

/* A spreadsheet may save all of its empty columns, and has that many. */
enum { LARGEST_ROSTER_BYTES = 10 * 1000 * 1000, MOST_ROWS = 100000, MOST_CELLS = 16384 };

enum { MOST_WARNINGS = 20 };

enum roster_column { NAME, TAPE, MATCH, CONNECTION, ADDRESS, ENTRANT, ACTION, COLUMN_COUNT };

static const char *const column_names[] = {"name",    "tape",    "match",  "connection",
                                           "address", "entrant", "action", NULL};
static const char *const actions[] = {"disqualify", "void", "count", NULL};

struct roster_parser {
    struct fact_tables *tables;
    ARRAY(char *) cells;                /* of the current row */
    ARRAY(enum roster_column) headings; /* COLUMN_COUNT for one that is the organiser's own */
    int64_t row;
    bool has_failed;
    struct error *error;
};

static bool take_headings(struct roster_parser *roster)
{
    bool has_effect = false;

    for (size_t i = 0; i < roster->cells.count; i++) {
        const size_t column = parse_name(span_of(roster->cells.items[i]), column_names);

        ARRAY_PUSH(&roster->headings, (enum roster_column)column);
        has_effect |= column == ENTRANT || column == ACTION;
    }
    return has_effect ||
           FAIL(roster->error, "the headings need 'entrant' or 'action', beside any of name, "
                               "tape, match, connection and address");
}

static bool parse_count(const char *cell, enum roster_column column, int64_t *count,
                        struct error *error)
{
    return cell == NULL || (parse_integer(span_of(cell), count) && *count > 0) ||
           FAIL(error, "the %s is a number from 1, not '%s'", column_names[column], cell);
}

static bool take_entry(const struct roster_parser *roster)
{
    const char *cells[COLUMN_COUNT + 1] = {NULL};
    int64_t match = 0;
    int64_t connection = 0;

    for (size_t i = 0; i < roster->cells.count && i < roster->headings.count; i++)
        if (roster->cells.items[i][0] != '\0')
            cells[roster->headings.items[i]] = roster->cells.items[i];
    const size_t action = cells[ACTION] ? parse_name(span_of(cells[ACTION]), actions) : 0;
    if (actions[action] == NULL)
        return FAIL(roster->error, "the action is disqualify, void or count, not '%s'",
                    cells[ACTION]);
    if ((cells[ENTRANT] || cells[ACTION]) &&
        !(cells[NAME] || cells[TAPE] || cells[MATCH] || cells[CONNECTION] || cells[ADDRESS]))
        return FAIL(roster->error, "it needs a name, tape, match, connection or address");
    if (!parse_count(cells[MATCH], MATCH, &match, roster->error) ||
        !parse_count(cells[CONNECTION], CONNECTION, &connection, roster->error))
        return false;
    ADD_ROW(roster->tables, "roster", INTEGER(roster->row), TEXT(cells[NAME]), TEXT(cells[TAPE]),
            POSITIVE(match), POSITIVE(connection), TEXT(cells[ADDRESS]), TEXT(cells[ENTRANT]),
            TEXT(cells[ACTION] ? actions[action] : NULL));
    return true;
}

static void take_cell(void *bytes, size_t size, void *context)
{
    struct roster_parser *const roster = context;

    if (roster->cells.count <= MOST_CELLS)
        ARRAY_PUSH(&roster->cells, span_dup(span_trim((struct span){size > 0 ? bytes : "", size})));
}

static bool take_cells(struct roster_parser *roster)
{
    bool is_blank = true;

    if (roster->cells.count > MOST_CELLS)
        return FAIL(roster->error, "a roster can have %d columns, and no more", MOST_CELLS);
    for (size_t i = 0; i < roster->cells.count; i++)
        is_blank &= roster->cells.items[i][0] == '\0';
    if (is_blank)
        return true;
    if (roster->row > MOST_ROWS)
        return FAIL(roster->error, "a roster can have %d rows, and no more", MOST_ROWS);
    return roster->headings.count == 0 ? take_headings(roster) : take_entry(roster);
}

static void take_row(int terminator, void *context)
{
    struct roster_parser *const roster = context;

    (void)terminator;
    roster->row++;
    if (!roster->has_failed && !take_cells(roster)) {
        error_wrap(roster->error, "row %lld", (long long)roster->row);
        roster->has_failed = true;
    }
    while (roster->cells.count > 0)
        free(roster->cells.items[--roster->cells.count]);
}

/* Spreadsheets choose it by their locale, and Excel may name it in a first line. */
static unsigned char take_delimiter(struct span *text)
{
    const char *const found = strpbrk(text->data, ",;\t");
    struct span hint;

    if (span_starts_with(*text, SPAN("sep=")))
        span_cut(text, '\n', &hint);
    return found != NULL ? (unsigned char)*found : ',';
}

static bool parse(struct roster_parser *roster, struct span text)
{
    struct csv_parser parser;

    csv_init(&parser, CSV_STRICT_FINI | CSV_STRICT | CSV_REPALL_NL);
    csv_set_delim(&parser, take_delimiter(&text));
    const bool is_csv =
        csv_parse(&parser, text.data, text.size, take_cell, take_row, roster) == text.size &&
        csv_fini(&parser, take_cell, take_row, roster) == 0;
    csv_free(&parser);
    if (roster->has_failed)
        return false;
    if (!is_csv)
        return FAIL(roster->error, "row %lld has a quotation mark out of place; save it as CSV",
                    (long long)roster->row + 1);
    return roster->headings.count > 0 || FAIL(roster->error, "it is empty");
}

bool roster_store(sqlite3 *db, const char *path, struct error *error)
{
    struct fact_tables tables = {0};
    struct roster_parser roster = {.tables = &tables, .error = error};
    struct buffer text = {0};
    const bool ok = text_file_load(path, LARGEST_ROSTER_BYTES, &text, error) &&
                    parse(&roster, span_of(buffer_text(&text)));

    while (roster.cells.count > 0)
        free(roster.cells.items[--roster.cells.count]);
    free((void *)roster.cells.items);
    free(roster.headings.items);
    buffer_free(&text);
    return (tables_move_to(&tables, db, error) && ok) || FAIL_WRAP(error, "the roster %s", path);
}

void roster_warn_of_unused_rows(sqlite3 *db, const char *path)
{
    sqlite3_stmt *const rows =
        sql_prepare(db, "SELECT line FROM roster WHERE coalesce(entrant, action) IS NOT NULL"
                        " AND line NOT IN (SELECT line FROM roster_picks)");
    size_t count = 0;

    while (sqlite3_step(rows) == SQLITE_ROW)
        if (++count <= MOST_WARNINGS)
            log_warning("row %lld of %s fits no player on these tapes",
                        (long long)sqlite3_column_int64(rows, 0), path);
    if (count > MOST_WARNINGS)
        log_warning("%zu more rows of %s fit none", count - MOST_WARNINGS, path);
    sqlite3_finalize(rows);
}

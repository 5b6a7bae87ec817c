/* An eponymous virtual table. It decodes blocks as a query goes, and seeks where it can. */
#include "analyze/sql/lines.h"

#include <math.h>

#include "lib/protocol/message.h"
#include "lib/tape/read/lines.h"
#include "lib/util/array.h"
#include "lib/util/clock.h"
#include "lib/util/lookup.h"
#include "lib/util/text.h"

static const char schema[] = "CREATE TABLE lines (tape_time REAL, connection INTEGER, side TEXT,"
                             " game_time REAL, type TEXT, text TEXT, tape TEXT HIDDEN)";

enum column { TAPE_TIME, CONNECTION, SIDE, GAME_TIME, TYPE, TEXT, TAPE };

/* The constraints that narrow a scan. A plan has a bit for each that it uses, in this order. */
enum argument { BY_TAPE, BY_CONNECTION, FROM_TIME, TO_TIME, ARGUMENT_COUNT };
enum { NEEDS_GAME_TIME = 1 << ARGUMENT_COUNT };

struct lines_table {
    sqlite3_vtab base;
    sqlite3 *db;
    struct lines_source *source;
};

struct lines_cursor {
    sqlite3_vtab_cursor base;
    struct lines_table *table;
    struct selection selection;
    int64_t to_us;
    bool needs_game_time;
    char *const *paths_left; /* after the open tape */
    size_t count_left;

    struct tape *tape; /* stays open from one scan to the next, for joins */
    struct line_reader *reader;
    struct line line;
    int64_t row;
    bool is_at_end;
    struct lookup connections;
    ARRAY(double) game_times; /* of each connection's last batch */
    struct buffer text;
};

static int connect_table(sqlite3 *db, void *source, int argc, const char *const *argv,
                         sqlite3_vtab **result, char **message)
{
    (void)argc, (void)argv, (void)message;
    const int status = sqlite3_declare_vtab(db, schema);

    if (status != SQLITE_OK)
        return status;

    /* It opens files, so a view or a trigger in an untrusted database may not use it. */
    sqlite3_vtab_config(db, SQLITE_VTAB_DIRECTONLY);
    struct lines_table *const table = xcalloc(1, sizeof *table);
    table->db = db;
    table->source = source;
    *result = &table->base;
    return SQLITE_OK;
}

static int disconnect_table(sqlite3_vtab *table)
{
    free(table);
    return SQLITE_OK;
}

static bool serves(const struct sqlite3_index_constraint *constraint, enum argument argument)
{
    const int op = constraint->op;

    if (argument == BY_TAPE || argument == BY_CONNECTION)
        return constraint->iColumn == (argument == BY_TAPE ? TAPE : CONNECTION) &&
               op == SQLITE_INDEX_CONSTRAINT_EQ;
    if (constraint->iColumn != TAPE_TIME)
        return false;
    if (argument == FROM_TIME &&
        (op == SQLITE_INDEX_CONSTRAINT_GT || op == SQLITE_INDEX_CONSTRAINT_GE))
        return true;
    if (argument == TO_TIME &&
        (op == SQLITE_INDEX_CONSTRAINT_LT || op == SQLITE_INDEX_CONSTRAINT_LE))
        return true;
    return op == SQLITE_INDEX_CONSTRAINT_EQ && argument == FROM_TIME;
}

/* SQLite checks every constraint again, so they only have to let the right lines through. */
static int plan_scan(sqlite3_vtab *table, sqlite3_index_info *plan)
{
    int used = 0;

    (void)table;
    plan->estimatedCost = 1e7;
    plan->idxNum = plan->colUsed & 1U << GAME_TIME ? NEEDS_GAME_TIME : 0;
    for (enum argument argument = BY_TAPE; argument < ARGUMENT_COUNT; argument++) {
        for (int i = 0; i < plan->nConstraint && !(plan->idxNum & 1 << argument); i++) {
            if (!serves(&plan->aConstraint[i], argument))
                continue;
            if (!plan->aConstraint[i].usable && argument == BY_TAPE)
                return SQLITE_CONSTRAINT;
            if (!plan->aConstraint[i].usable)
                continue;
            plan->aConstraintUsage[i].argvIndex = ++used;
            plan->aConstraintUsage[i].omit = argument == BY_TAPE;
            plan->idxNum |= 1 << argument;
            plan->estimatedCost /= 10;
        }
    }
    return SQLITE_OK;
}

static int open_cursor(sqlite3_vtab *table, sqlite3_vtab_cursor **result)
{
    struct lines_cursor *const cursor = xcalloc(1, sizeof *cursor);

    cursor->table = (struct lines_table *)table;
    *result = &cursor->base;
    return SQLITE_OK;
}

static void end_scan(struct lines_cursor *cursor)
{
    line_reader_close(cursor->reader);
    cursor->reader = NULL;
    lookup_free(&cursor->connections);
    cursor->game_times.count = 0;
}

static void close_tape(struct lines_cursor *cursor)
{
    if (cursor->tape == NULL)
        return;
    if (cursor->table->source != NULL)
        cursor->table->source->flaw_count += tape_flaw_count(cursor->tape);
    tape_close(cursor->tape);
    cursor->tape = NULL;
}

static int close_cursor(sqlite3_vtab_cursor *base)
{
    struct lines_cursor *const cursor = (struct lines_cursor *)base;

    end_scan(cursor);
    close_tape(cursor);
    free(cursor->game_times.items);
    buffer_free(&cursor->text);
    free(cursor);
    return SQLITE_OK;
}

static int fail(const struct lines_cursor *cursor, const char *message)
{
    sqlite3_free(cursor->table->base.zErrMsg);
    cursor->table->base.zErrMsg = sqlite3_mprintf("%s", message);
    return SQLITE_ERROR;
}

/* A tape that is being recorded is opened anew, so that each scan sees all there is. */
static int begin_scan(struct lines_cursor *cursor, const char *path)
{
    struct error error;

    end_scan(cursor);
    if (path == NULL || path[0] == '\0')
        return fail(cursor, "the database is no tape; name one, as in lines('match.db')");
    if (cursor->tape != NULL &&
        (strcmp(tape_path(cursor->tape), path) != 0 || tape_state(cursor->tape) == TAPE_RECORDING))
        close_tape(cursor);
    if (cursor->tape == NULL)
        cursor->tape = tape_open(path, &error);
    if (cursor->tape == NULL)
        return fail(cursor, error.text);
    cursor->reader = line_reader_open(cursor->tape, &cursor->selection);
    return SQLITE_OK;
}

static double *game_time_of(struct lines_cursor *cursor)
{
    return LOOKUP_ITEM(&cursor->connections, (uint64_t)cursor->line.connection, &cursor->game_times,
                       NAN);
}

static int next_line(sqlite3_vtab_cursor *base)
{
    struct lines_cursor *const cursor = (struct lines_cursor *)base;
    const struct line *const line = &cursor->line;

    while (!line_reader_next(cursor->reader, &cursor->line) || line->time_us > cursor->to_us) {
        cursor->is_at_end = cursor->count_left == 0;
        if (cursor->is_at_end)
            return SQLITE_OK;
        cursor->count_left--;
        if (begin_scan(cursor, *cursor->paths_left++) != SQLITE_OK)
            return SQLITE_ERROR;
    }
    cursor->row++;
    if (cursor->needs_game_time && line->side == SIDE_SERVER && message_type(line->text) == GB_BEG)
        message_find_number(line->text, SPAN("Time"), game_time_of(cursor));
    return SQLITE_OK;
}

/* `otherwise` for a bound that is no number, as SQLite orders text after all of those. */
static int64_t bound_us(sqlite3_value *seconds, int64_t margin_us, int64_t otherwise)
{
    const int type = seconds ? sqlite3_value_numeric_type(seconds) : SQLITE_NULL;

    if (type != SQLITE_INTEGER && type != SQLITE_FLOAT)
        return otherwise;
    const double time_us = sqlite3_value_double(seconds) * (double)SECOND + (double)margin_us;
    return (int64_t)fmax(0, fmin(time_us, (double)TAPE_LATEST_US));
}

static int start_scan(sqlite3_vtab_cursor *base, int plan, const char *name, int argc,
                      sqlite3_value **argv)
{
    struct lines_cursor *const cursor = (struct lines_cursor *)base;
    const struct lines_source *const source = cursor->table->source;
    sqlite3_value *arguments[ARGUMENT_COUNT] = {0};
    const char *path = sqlite3_db_filename(cursor->table->db, "main");

    (void)name, (void)argc;
    for (enum argument argument = BY_TAPE; argument < ARGUMENT_COUNT; argument++)
        arguments[argument] = plan & 1 << argument ? *argv++ : NULL;
    cursor->needs_game_time = plan & NEEDS_GAME_TIME;
    cursor->selection = (struct selection){
        .connection = arguments[BY_CONNECTION] ? sqlite3_value_int64(arguments[BY_CONNECTION]) : 0,
        .from_us = cursor->needs_game_time ? 0 : bound_us(arguments[FROM_TIME], -1, 0),
    };
    cursor->to_us = bound_us(arguments[TO_TIME], 1, NEVER);
    cursor->row = 0;
    cursor->is_at_end = false;
    cursor->count_left = 0;
    if (arguments[BY_TAPE] != NULL) {
        path = (const char *)sqlite3_value_text(arguments[BY_TAPE]);
    } else if (source != NULL && source->path_count > 0) {
        path = source->paths[0];
        cursor->paths_left = &source->paths[1];
        cursor->count_left = source->path_count - 1;
    }
    return begin_scan(cursor, path) == SQLITE_OK ? next_line(base) : SQLITE_ERROR;
}

static int is_at_end(sqlite3_vtab_cursor *base)
{
    return ((struct lines_cursor *)base)->is_at_end;
}

static void give_text(struct lines_cursor *cursor, sqlite3_context *result, enum column column)
{
    struct buffer *const text = &cursor->text;

    text->size = 0;
    text_append_utf8(text, column == TYPE ? message_word(cursor->line.text) : cursor->line.text);
    for (size_t i = 0; column == TYPE && i < text->size; i++)
        text->data[i] = ascii_upper(text->data[i]);
    sqlite3_result_text(result, buffer_text(text), (int)text->size, SQLITE_TRANSIENT);
}

static int give_column(sqlite3_vtab_cursor *base, sqlite3_context *result, int column)
{
    struct lines_cursor *const cursor = (struct lines_cursor *)base;

    if (column == TAPE_TIME)
        sqlite3_result_double(result, clock_seconds(cursor->line.time_us));
    else if (column == CONNECTION)
        sqlite3_result_int64(result, cursor->line.connection);
    else if (column == SIDE)
        sqlite3_result_text(result, side_name(cursor->line.side), -1, SQLITE_STATIC);
    else if (column == GAME_TIME)
        sqlite3_result_double(result, *game_time_of(cursor));
    else if (column == TAPE)
        sqlite3_result_text(result, tape_path(cursor->tape), -1, SQLITE_TRANSIENT);
    else
        give_text(cursor, result, (enum column)column);
    return SQLITE_OK;
}

static int give_row_id(sqlite3_vtab_cursor *base, sqlite3_int64 *row)
{
    *row = ((struct lines_cursor *)base)->row;
    return SQLITE_OK;
}

int lines_add_table(sqlite3 *db, struct lines_source *source)
{
    static const sqlite3_module module = {
        .xConnect = connect_table,
        .xBestIndex = plan_scan,
        .xDisconnect = disconnect_table,
        .xOpen = open_cursor,
        .xClose = close_cursor,
        .xFilter = start_scan,
        .xNext = next_line,
        .xEof = is_at_end,
        .xColumn = give_column,
        .xRowid = give_row_id,
    };

    return sqlite3_create_module(db, "lines", &module, source);
}

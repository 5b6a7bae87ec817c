#include "analyze/report/eye.h"

#include "analyze/report/data.h"
#include "lib/util/embed.h"

EMBED(eye_sql, "analyze/report/eye.sql");

enum { SLICE_SECONDS = 4 };

/* Where a large table has its player_id and its game_time. */
static const struct large_table {
    const char *name;
    size_t player;
    size_t time;
} ticks = {"ticks", 1, 3}, sightings = {"sightings", 1, 3}, last_commands = {"last_commands", 0, 1};

struct choice {
    const struct large_table *table;
    struct slices slices;
    bool is_thinned;
};

bool slices_have(const struct slices *slices, int64_t player_id, double game_time)
{
    return lookup_find(&slices->keys,
                       key_of_pair(player_id, (int64_t)(game_time / SLICE_SECONDS))) != NO_INDEX;
}

/* The query gives a player_id and a slice. */
static bool read_slices(sqlite3 *db, const char *sql, struct slices *slices)
{
    sqlite3_stmt *const rows = sql_prepare(db, sql);

    while (sqlite3_step(rows) == SQLITE_ROW)
        lookup_add(&slices->keys,
                   key_of_pair(sqlite3_column_int64(rows, 0), sqlite3_column_int64(rows, 1)), 0);
    return sql_finish(rows);
}

static bool is_chosen(const void *context, const struct value *row)
{
    const struct choice *const choice = context;

    return !choice->is_thinned || slices_have(&choice->slices, row[choice->table->player].integer,
                                              row[choice->table->time].real);
}

static bool is_of_chosen_player(const void *context, const struct value *row)
{
    const struct choice *const choice = context;

    return slices_have(&choice->slices, row[choice->table->player].integer, 0);
}

static bool insert(const struct analysis *analysis, const struct large_table *table,
                   struct choice choice, bool (*wants)(const void *, const struct value *),
                   struct error *error)
{
    struct inserter *const inserter = inserter_new(analysis->db);

    choice.table = table;
    for (size_t i = 0; i < analysis->held.count; i++) {
        const struct held_rows *const held = &analysis->held.items[i];
        const struct fact_table *const rows = tables_find(&held->tables, table->name);

        if (rows != NULL)
            inserter_add_table(inserter, rows, held->before, (struct row_filter){wants, &choice});
    }
    return inserter_finish(inserter, error);
}

static long long count_rows(const struct analysis *analysis, const struct large_table *table)
{
    size_t count = 0;

    for (size_t i = 0; i < analysis->held.count; i++) {
        const struct fact_table *const rows =
            tables_find(&analysis->held.items[i].tables, table->name);

        count += rows != NULL ? rows->row_count : 0;
    }
    return (long long)count;
}

/* Printed lines get their game time from the batches of their run. */
static bool insert_ticks_of_runs(const struct analysis *analysis, struct error *error)
{
    struct choice players = {0};
    bool ok = read_slices(analysis->db,
                          "SELECT player_id, 0 FROM player_runs WHERE (tape_id, run) IN (SELECT "
                          "tape_id, run FROM printed)",
                          &players.slices) ||
              REPORT_FAIL(analysis->db, error);

    ok = ok && (players.slices.keys.count == 0 ||
                insert(analysis, &ticks, players, is_of_chosen_player, error));
    lookup_free(&players.slices.keys);
    return ok;
}

static bool choose(const struct analysis *analysis, struct choice *choice)
{
    sqlite3 *const db = analysis->db;
    int64_t is_thinned = 0;
    const bool ok =
        sql_runf(db, "CREATE TEMP TABLE held AS SELECT %lld AS rows; %s",
                 count_rows(analysis, &ticks) + count_rows(analysis, &last_commands), eye_sql) &&
        sql_integer(db, "SELECT is_thinned FROM page_eye", &is_thinned) &&
        read_slices(db, "SELECT * FROM eye_slices", &choice->slices);

    choice->is_thinned = is_thinned;
    return ok;
}

bool eye_store(const struct analysis *analysis, struct slices *fine, struct error *error)
{
    struct choice choice = {0};
    const bool ok = insert_ticks_of_runs(analysis, error) &&
                    (choose(analysis, &choice) || REPORT_FAIL(analysis->db, error)) &&
                    insert(analysis, &ticks, choice, is_chosen, error) &&
                    insert(analysis, &sightings, choice, is_chosen, error) &&
                    insert(analysis, &last_commands, choice, is_chosen, error) &&
                    (read_slices(analysis->db, "SELECT * FROM fine_slices", fine) ||
                     REPORT_FAIL(analysis->db, error));

    lookup_free(&choice.slices.keys);
    return ok;
}

void eye_add_needs(struct needs *needs)
{
    needs_add_code(needs, eye_sql);
}

#include "analyze/report/tracks.h"

#include "analyze/report/data.h"

/* The columns of `positions`. */
enum { MATCH_ID, PLAYER_ID, LIFE, GAME_TIME, IS_JUMP = GAME_TIME + 4 };

/* The parts of a point, in the order of their columns. */
enum { TIME, X, Y, Z, AXES };

enum { UNITS_IN_A_CELL = 32 };

/* In seconds: the step of a track that is not thinned. */
static const double FINEST_STEP = 0.2;

struct walk {
    int64_t match_id;
    int64_t player_id;
    int64_t start;
    int64_t kept[AXES];   /* the last point in `steps` */
    int64_t latest[AXES]; /* the last point read */
    struct buffer steps;
};

static void keep_latest(struct walk *walk)
{
    for (size_t axis = 0; axis < AXES; axis++) {
        if (walk->steps.size > 0)
            buffer_push(&walk->steps, ' ');
        buffer_append_integer(&walk->steps, walk->latest[axis] - walk->kept[axis]);
        walk->kept[axis] = walk->latest[axis];
    }
}

static void end_walk(struct tracks *tracks, struct walk *walk)
{
    if (walk->steps.size == 0 || (double)(walk->latest[TIME] - walk->start) <
                                     (tracks->seconds_per_point - FINEST_STEP) * 100)
        return;
    if (walk->latest[TIME] > walk->kept[TIME])
        keep_latest(walk);
    buffer_printf(&tracks->json, ",[%lld,%lld,\"", (long long)walk->match_id,
                  (long long)walk->player_id);
    buffer_append(&tracks->json, buffer_span(&walk->steps));
    buffer_append(&tracks->json, SPAN("\"]"));
}

static bool is_step_due(const struct tracks *tracks, const struct walk *walk, double game_time)
{
    const double passed = (double)(walk->latest[TIME] - walk->kept[TIME]);

    return passed >= tracks->seconds_per_point * 100 - 2 ||
           (passed >= FINEST_STEP * 100 - 2 &&
            slices_have(&tracks->fine, walk->player_id, game_time));
}

static void add_position(struct tracks *tracks, struct walk *walk, const struct value *row)
{
    const double cell_size = tracks->cell_sizes.items[row[MATCH_ID].integer - 1];
    const bool is_jump = row[IS_JUMP].integer != 0;
    const int64_t time = llround(row[GAME_TIME].real * 100);

    if (is_jump) {
        end_walk(tracks, walk);
        walk->steps.size = 0;
        *walk = (struct walk){row[MATCH_ID].integer, row[PLAYER_ID].integer, time,
                              .steps = walk->steps};
    }
    walk->latest[TIME] = time;
    for (size_t axis = X; axis < AXES; axis++)
        walk->latest[axis] = llround(row[GAME_TIME + axis].real * UNITS_IN_A_CELL / cell_size);
    if (is_jump || is_step_due(tracks, walk, row[GAME_TIME].real))
        keep_latest(walk);
}

void tracks_make(void *context)
{
    struct tracks *const tracks = context;
    struct walk walk = {0};

    buffer_append(&tracks->json, SPAN("[[\"match_id\",\"player_id\",\"steps\"]"));
    for (size_t i = 0; i < tracks->analysis->held.count; i++) {
        const struct held_rows *const held = &tracks->analysis->held.items[i];
        struct row_reader positions = {tables_find(&held->tables, "positions"),
                                       .before = held->before};

        while (positions.table != NULL && row_reader_next(&positions))
            add_position(tracks, &walk, positions.values);
    }
    end_walk(tracks, &walk);
    buffer_push(&tracks->json, ']');
    buffer_free(&walk.steps);
}

bool tracks_prepare(struct tracks *tracks, struct error *error)
{
    sqlite3 *const db = tracks->analysis->db;
    sqlite3_stmt *const matches = sql_prepare(
        db, "SELECT cell_size, seconds_per_point FROM matches, page_detail ORDER BY match_id");

    while (sqlite3_step(matches) == SQLITE_ROW) {
        ARRAY_PUSH(&tracks->cell_sizes, sqlite3_column_double(matches, 0));
        tracks->seconds_per_point = sqlite3_column_double(matches, 1);
    }
    return sql_finish(matches) || REPORT_FAIL(db, error);
}

void tracks_free(struct tracks *tracks)
{
    lookup_free(&tracks->fine.keys);
    free(tracks->cell_sizes.items);
    buffer_free(&tracks->json);
}

#include "analyze/report/tracks.h"

#include "analyze/report/data.h"

/* The columns of the view `samples`. The first four make a point. */
enum { TIME, X, Y, Z, AXES, MATCH_ID = AXES, PLAYER_ID, IS_JUMP, STEP, SHORTEST };

/* A stretch that one player covered with no jump in it. */
struct walk {
    int64_t match_id;
    int64_t player_id;
    double shortest;
    double start;
    double kept[AXES];   /* the last point in `steps` */
    double latest[AXES]; /* the last point read */
    struct buffer steps;
};

static void keep_latest(struct walk *walk)
{
    for (size_t axis = 0; axis < AXES; axis++) {
        buffer_printf(&walk->steps, "%s%.0f", walk->steps.size > 0 ? " " : "",
                      walk->latest[axis] - walk->kept[axis]);
        walk->kept[axis] = walk->latest[axis];
    }
}

static void end_walk(struct fact_tables *tables, struct walk *walk)
{
    if (walk->steps.size == 0 || walk->latest[TIME] - walk->start < walk->shortest)
        return;
    if (walk->latest[TIME] > walk->kept[TIME])
        keep_latest(walk);
    ADD_ROW(tables, "page_walks", INTEGER(walk->match_id), INTEGER(walk->player_id),
            TEXT(buffer_text(&walk->steps)));
}

static void begin_walk(struct walk *walk, sqlite3_stmt *sample)
{
    walk->steps.size = 0;
    *walk = (struct walk){.match_id = sqlite3_column_int64(sample, MATCH_ID),
                          .player_id = sqlite3_column_int64(sample, PLAYER_ID),
                          .shortest = sqlite3_column_double(sample, SHORTEST),
                          .start = sqlite3_column_double(sample, TIME),
                          .steps = walk->steps};
}

static void add_sample(struct fact_tables *tables, struct walk *walk, sqlite3_stmt *sample)
{
    const bool is_discontinuous = sqlite3_column_int(sample, IS_JUMP) != 0;

    if (is_discontinuous) {
        end_walk(tables, walk);
        begin_walk(walk, sample);
    }
    for (int axis = 0; axis < AXES; axis++)
        walk->latest[axis] = sqlite3_column_double(sample, axis);
    if (is_discontinuous ||
        walk->latest[TIME] - walk->kept[TIME] >= sqlite3_column_double(sample, STEP))
        keep_latest(walk);
}

bool tracks_store(struct fact_tables *tables, struct error *error)
{
    sqlite3_stmt *const samples = sql_prepare(tables->db, "SELECT * FROM samples");
    struct walk walk = {0};

    while (sqlite3_step(samples) == SQLITE_ROW)
        add_sample(tables, &walk, samples);
    end_walk(tables, &walk);
    buffer_free(&walk.steps);
    return sql_finish(samples) || REPORT_FAIL(tables->db, error);
}

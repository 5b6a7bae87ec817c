#include "analyze/report/excerpts.h"

#include "analyze/report/data.h"
#include "analyze/report/quotes.h"
#include "lib/util/log.h"

/* The columns of the view `wanted_excerpts`. */
enum { TAPE_ID, CONNECTION, FROM_US, AT_US, LINES };

struct quoted_connection {
    struct task task;
    struct excerpt_job *job;
    int64_t id;
    ARRAY(struct quoted_moment) moments;
    bool is_complete;
    struct buffer json;
};

/* For one tape. */
struct excerpt_job {
    struct task task;
    struct task_pool *pool;
    char *path;
    int64_t tape_id;
    ARRAY(struct quoted_connection) connections;
    struct tape *tape;
    bool is_final; /* the tape will never give other lines for these moments */
};

static void quote_connection(void *context)
{
    struct quoted_connection *const connection = context;
    const struct excerpt_job *const job = connection->job;
    struct typed_reader *const lines = typed_reader_open(job->tape, connection->id, job->pool);

    connection->is_complete = quotes_append(&connection->json, job->tape_id, lines,
                                            connection->moments.items, connection->moments.count);
    typed_reader_close(lines);
}

/* The analysis has told of the tape's flaws already. If it has gone since, its spots have no lines.
 */
static void quote_tape(void *context)
{
    struct excerpt_job *const job = context;
    struct error ignored;

    log_progress("quoting lines of %s", job->path);
    job->tape = tape_open_quietly(job->path, &ignored);
    job->is_final = job->tape != NULL;
    for (size_t i = 0; job->tape != NULL && i < job->connections.count; i++) {
        struct quoted_connection *const connection = &job->connections.items[i];

        connection->task = (struct task){quote_connection, .context = connection};
        task_start(job->pool, &connection->task);
    }
    for (size_t i = job->connections.count; job->tape != NULL && i-- > 0;) {
        task_finish(job->pool, &job->connections.items[i].task);
        job->is_final &=
            job->connections.items[i].is_complete || tape_state(job->tape) != TAPE_RECORDING;
    }
    tape_close(job->tape);
}

static void free_job(struct excerpt_job *job)
{
    for (size_t i = 0; i < job->connections.count; i++) {
        free(job->connections.items[i].moments.items);
        buffer_free(&job->connections.items[i].json);
    }
    free(job->connections.items);
    free(job->path);
    free(job);
}

static void add_moment(struct excerpts *excerpts, const struct analysis *analysis,
                       sqlite3_stmt *row)
{
    const int64_t tape_id = sqlite3_column_int64(row, TAPE_ID);
    const int64_t connection = sqlite3_column_int64(row, CONNECTION);

    if (excerpts->jobs.count == 0 || ARRAY_LAST(&excerpts->jobs)->tape_id != tape_id) {
        ARRAY_PUSH(&excerpts->jobs, xcalloc(1, sizeof(struct excerpt_job)));
        ARRAY_LAST(&excerpts->jobs)->tape_id = tape_id;
        ARRAY_LAST(&excerpts->jobs)->path = xstrdup(analysis->request->paths[tape_id - 1]);
    }
    struct excerpt_job *const job = ARRAY_LAST(&excerpts->jobs);

    if (job->connections.count == 0 || ARRAY_LAST(&job->connections).id != connection)
        ARRAY_PUSH(&job->connections, (struct quoted_connection){.job = job, .id = connection});
    ARRAY_PUSH(&ARRAY_LAST(&job->connections).moments,
               (struct quoted_moment){sqlite3_column_int64(row, FROM_US),
                                      sqlite3_column_int64(row, AT_US),
                                      (size_t)sqlite3_column_int(row, LINES)});
}

static bool asks_the_same(const struct excerpt_job *a, const struct excerpt_job *b)
{
    bool is_same = a->tape_id == b->tape_id && strcmp(a->path, b->path) == 0 &&
                   a->connections.count == b->connections.count;

    for (size_t i = 0; is_same && i < a->connections.count; i++) {
        const struct quoted_connection *const x = &a->connections.items[i];
        const struct quoted_connection *const y = &b->connections.items[i];

        is_same = x->id == y->id && x->moments.count == y->moments.count &&
                  memcmp(x->moments.items, y->moments.items,
                         x->moments.count * sizeof *x->moments.items) == 0;
    }
    return is_same;
}

bool excerpts_start(struct excerpts *excerpts, const struct analysis *analysis,
                    struct task_pool *pool, struct error *error)
{
    sqlite3_stmt *const rows = sql_prepare(analysis->db, "SELECT * FROM wanted_excerpts");
    struct excerpts old = *excerpts;
    size_t passed = 0;

    *excerpts = (struct excerpts){0};
    while (sqlite3_step(rows) == SQLITE_ROW)
        add_moment(excerpts, analysis, rows);
    for (size_t i = 0; i < excerpts->jobs.count; i++) {
        struct excerpt_job *const job = excerpts->jobs.items[i];

        while (passed < old.jobs.count && old.jobs.items[passed]->tape_id < job->tape_id)
            passed++;
        if (passed < old.jobs.count && old.jobs.items[passed]->is_final &&
            asks_the_same(old.jobs.items[passed], job)) {
            excerpts->jobs.items[i] = old.jobs.items[passed];
            old.jobs.items[passed++] = job;
            continue;
        }
        job->pool = pool;
        job->task = (struct task){quote_tape, .context = job};
        task_start(pool, &job->task);
    }
    excerpts_free(&old);
    return sql_finish(rows) || REPORT_FAIL(analysis->db, error);
}

void excerpts_finish(struct excerpts *excerpts, struct task_pool *pool, struct buffer *json)
{
    buffer_append(json, SPAN("[" QUOTE_COLUMNS));
    for (size_t i = 0; i < excerpts->jobs.count; i++) {
        struct excerpt_job *const job = excerpts->jobs.items[i];

        task_finish(pool, &job->task);
        for (size_t k = 0; k < job->connections.count; k++)
            buffer_append(json, buffer_span(&job->connections.items[k].json));
    }
    buffer_push(json, ']');
}

void excerpts_free(struct excerpts *excerpts)
{
    for (size_t i = 0; i < excerpts->jobs.count; i++)
        free_job(excerpts->jobs.items[i]);
    free((void *)excerpts->jobs.items);
}

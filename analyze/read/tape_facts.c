/*
 * Decoding and parsing are most of an analysis, and a connection needs nothing from another. So
 * threads take the connections in turn. The results are the same however many threads there are.
 */
#include "analyze/read/tape_facts.h"

#include <inttypes.h>
#include <stdatomic.h>

#include "analyze/read/dispatch.h"
#include "lib/tape/read/runs.h"
#include "lib/tape/read/typed_lines.h"
#include "lib/tape/record.h"
#include "lib/util/clock.h"
#include "lib/util/log.h"

/* A period holds this much traffic. A connection counts for a little even if it has none. */
enum { BYTES_OF_A_PERIOD = 64 << 20, BYTES_OF_A_JOB = 8 << 10 };

/*
 * A small tape can decode to millions of events, so the sum of connection_facts_cost has a budget.
 * Real traffic costs less than 1 for each byte of its tape.
 */
enum { BASE_BUDGET = 2000000, BUDGET_PER_BYTE = 50, LINES_BETWEEN_CHARGES = 4096 };

struct connection_job {
    struct task task;
    struct tape_facts *all;
    const struct connection *connection;
    struct typed_reader *lines; /* NULL before it begins and once it has ended */
    struct names names;
    facts_list facts;
    struct fact_reader reader;
    size_t charged_count; /* how many of `facts` are complete and taken off the budget */
    size_t cost_so_far;   /* what was taken off for the one after those */
};

struct tape_facts {
    struct tape *tape;
    struct detail detail;
    bool follows;
    struct name_pool names;
    /* Facts point to these, so each stays where it is when the tape is reopened. */
    ARRAY(struct run_facts *) runs;
    ARRAY(struct connection *) connections;

    ARRAY(const struct connection *) by_start;
    size_t begun; /* how many of those have a job, or had one */
    ARRAY(struct connection_job *) under_way;
    int64_t until_us;
    int64_t end_us; /* of the tape */
    int64_t file_bytes;
    struct task_pool *pool;
    atomic_int_least64_t budget;
};

static void charge_cost(struct tape_facts *all, struct connection_job *job)
{
    const facts_list *const connections = &job->facts;
    size_t cost = 0;
    size_t last = 0;

    for (size_t i = job->charged_count; i < connections->count; i++)
        cost += last = connection_facts_cost(connections->items[i]);
    all->budget -= (int64_t)cost - (int64_t)job->cost_so_far;
    job->charged_count = connections->count - 1;
    job->cost_so_far = last;
}

static void end_job(struct connection_job *job)
{
    reader_end(&job->reader);
    typed_reader_close(job->lines);
    job->lines = NULL;
    names_free(&job->names);
}

static void read_on(struct tape_facts *all, struct connection_job *job)
{
    int64_t time_us = 0;

    for (size_t count = 1; time_us < all->until_us && all->budget >= 0; count++) {
        struct typed_line *const typed = typed_reader_next(job->lines);

        if (typed == NULL) {
            if (!all->follows || !tape_may_add_to(all->tape, job->connection))
                end_job(job);
            break;
        }
        time_us = typed->line.time_us;
        dispatch_line(&job->reader, typed);
        if (count % LINES_BETWEEN_CHARGES == 0)
            charge_cost(all, job);
    }
    charge_cost(all, job);
}

static void read_connection(void *context)
{
    struct connection_job *const job = context;
    struct tape_facts *const all = job->all;
    const struct connection *const connection = job->connection;
    const size_t threads = task_pool_threads(all->pool);

    log_progress("reading %s: connection %" PRId64, tape_path(all->tape), connection->id);
    if (job->lines == NULL) {
        job->lines = typed_reader_open(all->tape, connection->id, all->pool);
        job->reader = reader_begin(connection, all->detail, &job->names, &job->facts);
        if (connection->run != 0)
            job->reader.facts->run = all->runs.items[connection->run - 1];
    }
    typed_reader_look_ahead(job->lines, threads > 1 ? (2 * threads - 1) / all->under_way.count : 0);
    read_on(all, job);
}

static const struct connection *next_to_begin(const struct tape_facts *all)
{
    return all->begun < all->by_start.count ? all->by_start.items[all->begun] : NULL;
}

/* An estimate, which takes the connection's bytes to be spread evenly over its time. */
static double bytes_between(const struct connection *connection, int64_t from_us, int64_t to_us)
{
    const int64_t inside_us =
        clock_earlier(to_us, connection->end_us) + 1 - clock_later(from_us, connection->start_us);

    return fmax(0, (double)connection->bytes * (double)inside_us /
                       (double)clock_later(connection->end_us + 1 - connection->start_us, 1));
}

static bool fits_in_period(const struct tape_facts *all, int64_t to_us)
{
    double bytes = 0;

    for (size_t i = 0; i < all->under_way.count; i++)
        bytes += bytes_between(all->under_way.items[i]->connection, all->until_us, to_us);
    for (size_t i = all->begun; i < all->by_start.count && bytes <= BYTES_OF_A_PERIOD &&
                                all->by_start.items[i]->start_us < to_us;
         i++)
        bytes += BYTES_OF_A_JOB + bytes_between(all->by_start.items[i], 0, to_us);
    return bytes <= BYTES_OF_A_PERIOD;
}

/*
 * A connection that outlasts a period holds its decoded block until the next. So a period ends
 * early, between two matches, if that leaves it a fair share of its length.
 */
static int64_t end_between_matches(const struct tape_facts *all, int64_t until_us)
{
    const int64_t earliest_us = all->until_us + (until_us - all->until_us) / 4;
    int64_t first_end_us = NEVER;

    for (size_t i = 0; i < all->under_way.count; i++)
        first_end_us = clock_earlier(first_end_us, all->under_way.items[i]->connection->end_us);
    for (size_t i = all->begun; i < all->by_start.count; i++) {
        const struct connection *const connection = all->by_start.items[i];

        if (connection->start_us >= until_us)
            break;
        if (connection->end_us >= until_us &&
            connection->start_us > clock_later(first_end_us, earliest_us))
            return connection->start_us;
        first_end_us = clock_earlier(first_end_us, connection->end_us);
    }
    return until_us;
}

static void begin_period(struct tape_facts *all)
{
    int64_t fitting_us = all->until_us;
    int64_t too_late_us = fits_in_period(all, TAPE_LATEST_US) ? NEVER : TAPE_LATEST_US;

    while (too_late_us != NEVER && too_late_us - fitting_us > SECOND) {
        const int64_t middle_us = fitting_us + (too_late_us - fitting_us) / 2;

        *(fits_in_period(all, middle_us) ? &fitting_us : &too_late_us) = middle_us;
    }
    all->until_us = too_late_us > all->until_us && too_late_us != NEVER
                        ? end_between_matches(all, too_late_us)
                        : NEVER;
    for (; next_to_begin(all) && next_to_begin(all)->start_us < all->until_us; all->begun++) {
        struct connection_job *const job = xmalloc(sizeof *job);

        *job = (struct connection_job){{read_connection, .context = job},
                                       all,
                                       .connection = next_to_begin(all),
                                       .names.pool = &all->names};
        ARRAY_PUSH(&all->under_way, job);
    }
}

/* Returns the start of the earliest facts that are not yet complete. */
static int64_t give_complete(struct tape_facts *all, facts_list *complete)
{
    int64_t complete_us = next_to_begin(all) ? next_to_begin(all)->start_us : NEVER;
    size_t kept = 0;

    if (all->follows && tape_state(all->tape) == TAPE_RECORDING)
        complete_us = clock_earlier(complete_us, all->end_us + 1);

    for (size_t i = 0; i < all->under_way.count; i++) {
        struct connection_job *const job = all->under_way.items[i];
        facts_list *const own = &job->facts;
        const size_t count = own->count - (job->lines != NULL);

        for (size_t j = 0; j < count; j++)
            ARRAY_PUSH(complete, own->items[j]);
        ARRAY_REMOVE(own, 0, count);
        job->charged_count = 0;
        if (job->lines != NULL) {
            complete_us = clock_earlier(complete_us, job->reader.facts->start_us);
            all->under_way.items[kept++] = job;
        } else {
            free(own->items);
            free(job);
        }
    }
    all->under_way.count = kept;
    return complete_us;
}

bool tape_facts_read(struct tape_facts *all, facts_list *complete, int64_t *complete_us,
                     struct error *error)
{
    begin_period(all);
    for (size_t i = 0; i < all->under_way.count; i++)
        task_start(all->pool, &all->under_way.items[i]->task);
    for (size_t i = all->under_way.count; i-- > 0;)
        task_finish(all->pool, &all->under_way.items[i]->task);
    *complete_us = give_complete(all, complete);
    name_pool_fix_spellings(&all->names);
    return all->budget >= 0 ||
           FAIL(error,
                "%s holds far more events than any real recording of its size, and is not "
                "analysed; the limit is %d facts and %d for each byte, with an event counted as 10",
                tape_path(all->tape), BASE_BUDGET, BUDGET_PER_BYTE);
}

static int compare_starts(const void *first, const void *second)
{
    const struct connection *const a = *(const struct connection *const *)first;
    const struct connection *const b = *(const struct connection *const *)second;

    return a->start_us != b->start_us ? (a->start_us > b->start_us) - (a->start_us < b->start_us)
                                      : (a->id > b->id) - (a->id < b->id);
}

static void update_connections(struct tape_facts *all)
{
    for (size_t i = 0; i < tape_connection_count(all->tape); i++) {
        if (i == all->connections.count) {
            ARRAY_PUSH(&all->connections, xmalloc(sizeof(struct connection)));
            ARRAY_PUSH(&all->by_start, all->connections.items[i]);
        }
        *all->connections.items[i] = *tape_connection_at(all->tape, i);
    }
    if (all->begun < all->by_start.count)
        qsort((void *)&all->by_start.items[all->begun], all->by_start.count - all->begun,
              sizeof(struct connection *), compare_starts);
}

static void update_runs(struct tape_facts *all)
{
    for (int64_t id = 1; id <= tape_run_count(all->tape); id++) {
        if ((size_t)id > all->runs.count)
            ARRAY_PUSH(&all->runs, xcalloc(1, sizeof(struct run_facts)));
        run_facts_update(all->runs.items[id - 1], all->tape, tape_run(all->tape, id));
    }
}

static bool has_kept_its_connections(const struct tape_facts *all)
{
    for (size_t i = 0; i < all->connections.count; i++) {
        const struct connection *const old = all->connections.items[i];
        const struct connection *const now =
            i < tape_connection_count(all->tape) ? tape_connection_at(all->tape, i) : NULL;

        if (now == NULL || now->id != old->id || now->start_unix_us != old->start_unix_us ||
            now->records < old->records)
            return false;
    }
    return true;
}

bool tape_facts_take_in_more(struct tape_facts *all)
{
    const int64_t file_bytes = tape_file_bytes(all->tape);

    if (!has_kept_its_connections(all))
        return false;
    update_connections(all);
    update_runs(all);
    all->until_us = all->end_us;
    all->end_us = tape_end_us(all->tape);
    if (file_bytes > all->file_bytes) {
        all->budget += BUDGET_PER_BYTE * (file_bytes - all->file_bytes);
        all->file_bytes = file_bytes;
    }
    return true;
}

struct tape_facts *tape_facts_open(struct tape *tape, struct detail detail, bool follows,
                                   struct task_pool *pool)
{
    struct tape_facts *const all = xmalloc(sizeof *all);

    *all = (struct tape_facts){tape,         detail,
                               follows,      .names.lock = PTHREAD_MUTEX_INITIALIZER,
                               .pool = pool, .budget = BASE_BUDGET};
    tape_facts_take_in_more(all);
    return all;
}

bool tape_facts_is_at_end(const struct tape_facts *all)
{
    return all->until_us == NEVER;
}

void tape_facts_copy_open(const struct tape_facts *all, facts_list *copies)
{
    for (size_t i = 0; i < all->under_way.count; i++)
        ARRAY_PUSH(copies, reader_copy_facts(&all->under_way.items[i]->reader));
}

/* Frees the connections that are open, with all that was read of them. */
static void drop_under_way(struct tape_facts *all)
{
    for (size_t i = 0; i < all->under_way.count; i++) {
        struct connection_job *const job = all->under_way.items[i];

        end_job(job);
        connection_facts_free(job->facts.items[0]);
        free((void *)job->facts.items);
        free(job);
    }
}

void tape_facts_close(struct tape_facts *all)
{
    drop_under_way(all);
    for (size_t i = 0; i < all->runs.count; i++) {
        run_facts_free(all->runs.items[i]);
        free(all->runs.items[i]);
    }
    for (size_t i = 0; i < all->connections.count; i++)
        free(all->connections.items[i]);
    name_pool_free(&all->names);
    free((void *)all->runs.items);
    free((void *)all->connections.items);
    free((void *)all->under_way.items);
    free((void *)all->by_start.items);
    free(all);
}

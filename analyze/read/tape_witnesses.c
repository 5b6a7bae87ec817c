/*
 * Decoding and parsing are most of an analysis, and a connection needs nothing from another. So the
 * connections are cut into runs, which threads take in turn. The runs, and so the results, are the
 * same however many threads there are.
 */
#include "analyze/read/tape_witnesses.h"

#include <sched.h>
#include <stdatomic.h>

#include "analyze/read/dispatch.h"
#include "lib/util/log.h"

/* Opening a line reader takes time for each connection on the tape, so there are only so many. */
enum { MOST_RUNS = 64, MOST_THREADS = 8, BYTES_FOR_A_THREAD = 1 << 20 };

struct run {
    size_t first; /* indexes of connections */
    size_t end;
    struct findings findings;
};

struct job {
    const struct tape *tape;
    struct name_pool *names;
    struct run runs[MOST_RUNS];
    size_t run_count;
    atomic_size_t next_run;
};

struct worker {
    struct job *job;
    struct tape *tape; /* its own handle */
    pthread_t thread;
};

static bool is_among(const struct connection *connection, const void *ids)
{
    return lookup_find(ids, (uint64_t)connection->id) != NO_INDEX;
}

static void read_run(const struct worker *worker, struct run *run)
{
    struct names names = {.pool = worker->job->names};
    struct reader *const readers = xcalloc(run->end - run->first, sizeof *readers);
    struct lookup ids = {0};

    for (size_t i = run->first; i < run->end; i++) {
        const struct connection *const connection = tape_connection_at(worker->job->tape, i);

        lookup_add(&ids, (uint64_t)connection->id, i - run->first);
        readers[i - run->first] = reader_begin(&run->findings, &names, connection);
    }
    struct line_reader *const lines =
        line_reader_open(worker->tape, &(struct selection){.wants = is_among, .context = &ids});
    struct reader *reader = readers;
    for (struct line line; line_reader_next(lines, &line);) {
        if (line.connection != reader->witness->connection->id)
            reader = &readers[lookup_find(&ids, (uint64_t)line.connection)];
        dispatch_line(reader, &line);
    }
    line_reader_close(lines);
    for (size_t i = 0; i < run->end - run->first; i++)
        reader_end(&readers[i]);
    free(readers);
    lookup_free(&ids);
    names_free(&names);
}

static void *work(void *argument)
{
    const struct worker *const worker = argument;
    struct job *const job = worker->job;

    for (size_t i; (i = atomic_fetch_add(&job->next_run, 1)) < job->run_count;) {
        log_progress("reading %s: %zu%%", tape_path(job->tape), 100 * i / job->run_count);
        read_run(worker, &job->runs[i]);
    }
    return NULL;
}

static size_t threads_worth_having(const struct job *job)
{
    cpu_set_t cpus;
    double bytes = 0;

    if (sched_getaffinity(0, sizeof cpus, &cpus) != 0)
        return 1;
    for (size_t i = 0; i < tape_connection_count(job->tape); i++)
        bytes += (double)tape_connection_at(job->tape, i)->bytes;
    const double most = fmin(fmin(CPU_COUNT(&cpus), MOST_THREADS), (double)job->run_count);
    return (size_t)fmax(1, fmin(bytes / BYTES_FOR_A_THREAD, most));
}

/* A helper that cannot be started leaves its share to the others. */
static void do_job(struct job *job, struct tape *tape)
{
    struct worker helpers[MOST_THREADS];
    const size_t wanted = threads_worth_having(job) - 1;
    size_t count = 0;

    for (; count < wanted; count++) {
        helpers[count] = (struct worker){.job = job, .tape = tape_open_twin(tape)};
        if (helpers[count].tape == NULL)
            break;
        if (pthread_create(&helpers[count].thread, NULL, work, &helpers[count]) != 0) {
            tape_close_twin(tape, helpers[count].tape);
            break;
        }
    }
    work(&(struct worker){.job = job, .tape = tape});
    for (size_t i = 0; i < count; i++)
        pthread_join(helpers[i].thread, NULL);
    for (size_t i = 0; i < count; i++)
        tape_close_twin(tape, helpers[i].tape);
}

static void take_over(struct findings *all, struct findings *part)
{
    for (size_t i = 0; i < part->witnesses.count; i++)
        ARRAY_PUSH(&all->witnesses, part->witnesses.items[i]);
    for (size_t i = 0; i < part->levels.count; i++)
        ARRAY_PUSH(&all->levels, part->levels.items[i]);
    free(part->witnesses.items);
    free(part->levels.items);
}

void tape_witnesses_read(struct tape_witnesses *witnesses, struct tape *tape, enum detail detail)
{
    const size_t count = tape_connection_count(tape);
    struct job job = {
        .tape = tape,
        .names = &witnesses->names,
        .run_count = count < MOST_RUNS ? count : MOST_RUNS,
    };

    *witnesses = (struct tape_witnesses){.names.lock = PTHREAD_MUTEX_INITIALIZER};
    for (size_t i = 0; i < job.run_count; i++)
        job.runs[i] = (struct run){.first = count * i / job.run_count,
                                   .end = count * (i + 1) / job.run_count,
                                   .findings.detail = detail};
    do_job(&job, tape);
    for (size_t i = 0; i < job.run_count; i++)
        take_over(&witnesses->findings, &job.runs[i].findings);
    name_pool_fix_spellings(&witnesses->names);
}

void tape_witnesses_free(struct tape_witnesses *witnesses)
{
    const struct findings *const findings = &witnesses->findings;

    for (size_t i = 0; i < findings->witnesses.count; i++)
        witness_free(findings->witnesses.items[i]);
    for (size_t i = 0; i < findings->levels.count; i++)
        level_free(findings->levels.items[i]);
    free(findings->witnesses.items);
    free(findings->levels.items);
    name_pool_free(&witnesses->names);
}

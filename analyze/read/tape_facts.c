/*
 * Decoding and parsing are most of an analysis, and a connection needs nothing from another. So
 * threads take the connections in turn. The results are the same however many threads there are.
 */
#include "analyze/read/tape_facts.h"

#include <inttypes.h>
#include <stdatomic.h>

#include "analyze/read/dispatch.h"
#include "lib/util/clock.h"
#include "lib/util/log.h"
#include "lib/util/parallel.h"

enum { BYTES_FOR_A_THREAD = 1 << 20 };

/* Of traffic. Even a connection without any takes memory. */
enum { BYTES_OF_A_STRETCH = 64 << 20, BYTES_OF_A_READING = 8 << 10 };

/* Real traffic weighs less than 1 for each byte of its tape. */
enum { WEIGHT_OF_ANY_TAPE = 2000000, WEIGHT_FOR_A_BYTE = 50, LINES_BETWEEN_WEIGHINGS = 4096 };

struct reading {
    const struct connection *connection;
    struct line_reader *lines; /* NULL before it begins and once it has ended */
    struct names names;
    struct findings findings;
    struct reader reader;
    size_t weighed_witnesses; /* of the findings: these can grow no more */
    size_t weight_so_far;     /* of the one after them */
};

struct tape_witnesses {
    struct tape *tape;
    enum detail detail;
    struct name_pool names;
    ARRAY(const struct connection *) by_start;
    size_t begun; /* of those */
    ARRAY(struct reading *) under_way;
    int64_t until_us;
    struct tape *handles[PARALLEL_MOST_THREADS]; /* one for each thread */
    size_t handle_count;
    atomic_int_least64_t weight_left;
};

static void weigh(struct tape_witnesses *job, struct reading *reading)
{
    const witness_list *const witnesses = &reading->findings.witnesses;
    size_t weight = 0;
    size_t last = 0;

    for (size_t i = reading->weighed_witnesses; i < witnesses->count; i++)
        weight += last = witness_weight(witnesses->items[i]);
    job->weight_left -= (int64_t)weight - (int64_t)reading->weight_so_far;
    reading->weighed_witnesses = witnesses->count - 1;
    reading->weight_so_far = last;
}

static void end_reading(struct reading *reading)
{
    reader_end(&reading->reader);
    line_reader_close(reading->lines);
    reading->lines = NULL;
    names_free(&reading->names);
}

static void read_on(struct tape_witnesses *job, struct reading *reading)
{
    struct line line = {0};

    for (size_t count = 1; line.time_us < job->until_us && job->weight_left >= 0; count++) {
        if (!line_reader_next(reading->lines, &line)) {
            end_reading(reading);
            break;
        }
        dispatch_line(&reading->reader, &line);
        if (count % LINES_BETWEEN_WEIGHINGS == 0)
            weigh(job, reading);
    }
    weigh(job, reading);
}

static void take_turn(void *context, size_t thread, size_t index)
{
    struct tape_witnesses *const job = context;
    struct reading *const reading = job->under_way.items[index];
    const struct connection *const connection = reading->connection;

    log_progress("reading %s: connection %" PRId64, tape_path(job->tape), connection->id);
    if (reading->lines == NULL) {
        reading->lines = line_reader_open(job->handles[thread],
                                          &(struct selection){.connection = connection->id});
        reading->reader = reader_begin(&reading->findings, &reading->names, connection);
    }
    line_reader_hand_over(reading->lines, job->handles[thread]);
    read_on(job, reading);
}

static const struct connection *next_to_begin(const struct tape_witnesses *job)
{
    return job->begun < job->by_start.count ? job->by_start.items[job->begun] : NULL;
}

/* Of a connection in that time, if its bytes are spread evenly. */
static double bytes_between(const struct connection *connection, int64_t from_us, int64_t to_us)
{
    const int64_t inside_us =
        clock_earlier(to_us, connection->end_us) + 1 - clock_later(from_us, connection->start_us);

    return fmax(0, (double)connection->bytes * (double)inside_us /
                       (double)clock_later(connection->end_us + 1 - connection->start_us, 1));
}

static bool fits_in_stretch(const struct tape_witnesses *job, int64_t to_us)
{
    double bytes = 0;

    for (size_t i = 0; i < job->under_way.count; i++)
        bytes += bytes_between(job->under_way.items[i]->connection, job->until_us, to_us);
    for (size_t i = job->begun; i < job->by_start.count && bytes <= BYTES_OF_A_STRETCH &&
                                job->by_start.items[i]->start_us < to_us;
         i++)
        bytes += BYTES_OF_A_READING + bytes_between(job->by_start.items[i], 0, to_us);
    return bytes <= BYTES_OF_A_STRETCH;
}

static void begin_stretch(struct tape_witnesses *job)
{
    int64_t fitting_us = job->until_us;
    int64_t too_late_us = fits_in_stretch(job, TAPE_LATEST_US) ? NEVER : TAPE_LATEST_US;

    while (too_late_us != NEVER && too_late_us - fitting_us > SECOND) {
        const int64_t middle_us = fitting_us + (too_late_us - fitting_us) / 2;

        *(fits_in_stretch(job, middle_us) ? &fitting_us : &too_late_us) = middle_us;
    }
    job->until_us = too_late_us > job->until_us ? too_late_us : NEVER;
    for (; next_to_begin(job) && next_to_begin(job)->start_us < job->until_us; job->begun++) {
        struct reading *const reading = xmalloc(sizeof *reading);

        *reading = (struct reading){next_to_begin(job), .names.pool = &job->names,
                                    .findings.detail = job->detail};
        ARRAY_PUSH(&job->under_way, reading);
    }
}

/* Returns the start of the earliest witness that it could not give. */
static int64_t give_complete(struct tape_witnesses *job, witness_list *complete)
{
    int64_t complete_us = next_to_begin(job) ? next_to_begin(job)->start_us : NEVER;
    size_t kept = 0;

    for (size_t i = 0; i < job->under_way.count; i++) {
        struct reading *const reading = job->under_way.items[i];
        witness_list *const own = &reading->findings.witnesses;
        const size_t count = own->count - (reading->lines != NULL);

        for (size_t j = 0; j < count; j++)
            ARRAY_PUSH(complete, own->items[j]);
        ARRAY_REMOVE(own, 0, count);
        reading->weighed_witnesses = 0;
        if (reading->lines != NULL) {
            complete_us = clock_earlier(complete_us, reading->reader.witness->start_us);
            job->under_way.items[kept++] = reading;
        } else {
            free(own->items);
            free(reading);
        }
    }
    job->under_way.count = kept;
    return complete_us;
}

bool tape_witnesses_read(struct tape_witnesses *job, witness_list *complete, int64_t *complete_us,
                         struct error *error)
{
    begin_stretch(job);
    parallel_run(take_turn, job, job->under_way.count, job->handle_count);
    for (size_t i = 0; job->weight_left < 0 && i < job->under_way.count; i++)
        if (job->under_way.items[i]->lines != NULL)
            end_reading(job->under_way.items[i]);
    *complete_us = give_complete(job, complete);
    name_pool_fix_spellings(&job->names);
    return job->weight_left >= 0 ||
           FAIL(error,
                "%s holds far more events than any real recording of its size, and is not "
                "analysed; the limit is %d facts and %d for each byte, with an event counted as 10",
                tape_path(job->tape), WEIGHT_OF_ANY_TAPE, WEIGHT_FOR_A_BYTE);
}

static int compare_starts(const void *first, const void *second)
{
    const struct connection *const a = *(const struct connection *const *)first;
    const struct connection *const b = *(const struct connection *const *)second;

    return a->start_us != b->start_us ? (a->start_us > b->start_us) - (a->start_us < b->start_us)
                                      : (a->id > b->id) - (a->id < b->id);
}

static size_t threads_worth_having(const struct tape *tape)
{
    const size_t count = tape_connection_count(tape);
    size_t bytes = 0;

    for (size_t i = 0; i < count; i++)
        bytes += (size_t)tape_connection_at(tape, i)->bytes;
    return parallel_threads(bytes / BYTES_FOR_A_THREAD,
                            count < PARALLEL_MOST_THREADS ? count : PARALLEL_MOST_THREADS);
}

struct tape_witnesses *tape_witnesses_open(struct tape *tape, enum detail detail)
{
    struct tape_witnesses *const job = xmalloc(sizeof *job);
    const size_t wanted = threads_worth_having(tape);

    *job = (struct tape_witnesses){tape, detail, .names.lock = PTHREAD_MUTEX_INITIALIZER,
                                   .weight_left = WEIGHT_OF_ANY_TAPE +
                                                  WEIGHT_FOR_A_BYTE * tape_file_bytes(tape)};
    for (size_t i = 0; i < tape_connection_count(tape); i++)
        ARRAY_PUSH(&job->by_start, tape_connection_at(tape, i));
    ARRAY_SORT(&job->by_start, compare_starts);
    for (struct tape *handle = tape; handle != NULL;
         handle = job->handle_count < wanted ? tape_open_twin(tape) : NULL)
        job->handles[job->handle_count++] = handle;
    return job;
}

void tape_witnesses_close(struct tape_witnesses *job)
{
    for (size_t i = 1; i < job->handle_count; i++)
        tape_close_twin(job->tape, job->handles[i]);
    name_pool_free(&job->names);
    free(job->under_way.items);
    free(job->by_start.items);
    free(job);
}

#include "replay/check/cases.h"

#include "lib/util/file.h"
#include "lib/util/interrupt.h"
#include "lib/util/log.h"
#include "lib/util/workers.h"
#include "replay/check/baseline.h"

struct case_work {
    const case_list *cases;
    const struct check_options *check;
    /* The tape of the case that starts next, listed once for all its cases; NULL after `error`. */
    const char *tape_path;
    struct tape *tape;
    struct error error;
};

/* What a worker writes; the two texts follow. */
struct verdict_head {
    int64_t grade;
    int64_t duration_us;
    int64_t may_be_disturbed;
    size_t summary_size;
};

static bool has_baseline(const struct tape *tape, const struct connection *connection)
{
    char *const path = baseline_path(tape_path(tape), connection->id);
    const bool exists = file_exists(path);

    free(path);
    return exists;
}

bool cases_add_tape(case_list *cases, const char *tape_path, const struct choice *choice,
                    struct error *error)
{
    struct tape *const tape = tape_open(tape_path, error);
    connection_group_list groups = {0};
    const bool ok = tape != NULL &&
                    connection_groups_choose(tape, choice,
                                             (struct connection_group_rules){
                                                 .is_for_a_bot = true, .also_wants = has_baseline},
                                             &groups, error);

    for (size_t i = 0; i < groups.count; i++)
        ARRAY_PUSH(cases, (struct check_case){.tape_path = tape_path, .group = groups.items[i]});
    free(groups.items);
    tape_close(tape);
    return ok;
}

void cases_keep_shard(case_list *cases, int64_t number, int64_t count)
{
    size_t kept = 0;

    for (size_t i = 0; i < cases->count; i++) {
        if (i % (size_t)count == (size_t)number - 1)
            cases->items[kept++] = cases->items[i];
        else
            free(cases->items[i].group.connections.items);
    }
    cases->count = kept;
}

static void examine_case(void *context, size_t job, struct buffer *result)
{
    const struct case_work *const work = context;
    const struct check_case *const task = &work->cases->items[job];
    struct verdict verdict = {0};

    if (work->tape != NULL)
        group_check_run(work->tape, &task->group, work->check, &verdict);
    else
        verdict_set_error(&verdict, &work->error);
    const struct verdict_head head = {verdict.grade, verdict.duration_us, verdict.may_be_disturbed,
                                      verdict.summary.size};
    buffer_append(result, (struct span){(const char *)&head, sizeof head});
    buffer_append(result, buffer_span(&verdict.summary));
    buffer_append(result, buffer_span(&verdict.details));
    verdict_free(&verdict);
}

static void take_verdict(struct check_case *task, struct span result)
{
    struct verdict *const verdict = &task->verdict;
    struct verdict_head head;

    task->is_done = true;
    if (result.size < sizeof head) {
        verdict_set_error(verdict, &(struct error){"the process that was checking it failed"});
        return;
    }
    memcpy(&head, result.data, sizeof head);
    result = span_skip(result, sizeof head);
    verdict->grade = (enum grade)head.grade;
    verdict->duration_us = head.duration_us;
    verdict->may_be_disturbed = head.may_be_disturbed;
    buffer_append(&verdict->summary, span_head(result, head.summary_size));
    buffer_append(&verdict->details, span_skip(result, head.summary_size));
}

static void start_case(struct workers *workers, struct case_work *work, size_t job)
{
    const char *const path = work->cases->items[job].tape_path;

    if (path != work->tape_path) {
        tape_close(work->tape);
        work->tape_path = path;
        work->tape = tape_open(path, &work->error);
        if (work->tape != NULL)
            tape_close_file(work->tape);
    }
    workers_start(workers, job);
}

static bool needs_run_alone(const struct verdict *verdict)
{
    return verdict->may_be_disturbed && verdict->grade >= GRADE_FAILED;
}

void cases_run(case_list *cases, const struct check_options *check, size_t chosen_jobs,
               void (*report)(const struct check_case *done))
{
    struct case_work work = {.cases = cases, .check = check};
    struct workers workers = {.work = examine_case, .context = &work};
    struct buffer result = {0};
    size_t jobs = chosen_jobs > 0 ? chosen_jobs : workers_count_cores();
    size_t next = 0;

    for (size_t reported = 0; reported < cases->count && !interrupt_requested();) {
        for (; workers.running.count < jobs && next < cases->count; next++)
            if (!cases->items[next].is_done)
                start_case(&workers, &work, next);
        log_progress("checking: %zu of %zu done, %zu running", next - workers.running.count,
                     cases->count, workers.running.count);
        struct check_case *const task = &cases->items[workers_collect(&workers, &result)];

        take_verdict(task, buffer_span(&result));
        if (chosen_jobs == 0 && jobs > 1 && cases->count > 1 && needs_run_alone(&task->verdict)) {
            log_note(
                "going on with one copy of the bot at a time, since two may disturb each other");
            workers_cancel(&workers);
            verdict_free(&task->verdict);
            *task = (struct check_case){.tape_path = task->tape_path, .group = task->group};
            jobs = 1;
            next = reported;
        }
        while (reported < cases->count && cases->items[reported].is_done && !interrupt_requested())
            report(&cases->items[reported++]);
    }
    workers_cancel(&workers);
    tape_close(work.tape);
    log_clear_status();
    buffer_free(&result);
}

void cases_free(case_list *cases)
{
    for (size_t i = 0; i < cases->count; i++) {
        verdict_free(&cases->items[i].verdict);
        free(cases->items[i].group.connections.items);
    }
    free(cases->items);
}

#include "replay/check/cases.h"

#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lib/util/clock.h"
#include "lib/util/file.h"
#include "lib/util/interrupt.h"
#include "lib/util/log.h"
#include "replay/check/baseline.h"
#include "replay/trial.h"

static const int64_t LOOK_AGAIN_US = 5 * MILLISECOND;

/* A process and not a thread, because starting a bot forks. */
struct worker {
    struct check_case *task;
    pid_t pid;
    int verdict_fd;
};

/* What a worker writes; the two texts follow. */
struct verdict_head {
    enum grade grade;
    int64_t duration_us;
    size_t summary_size;
    size_t details_size;
};

static bool has_baseline(const char *tape_path, int64_t connection)
{
    char *const path = baseline_path(tape_path, connection);
    const bool exists = file_exists(path);

    free(path);
    return exists;
}

bool cases_add_tape(case_list *cases, const char *tape_path, int64_t connection,
                    struct error *error)
{
    struct tape *const tape = tape_open(tape_path, error);
    const size_t count_before = cases->count;

    if (tape == NULL)
        return false;
    for (size_t i = 0; i < tape_connection_count(tape); i++) {
        const struct connection *const candidate = tape_connection_at(tape, i);

        if (connection != 0
                ? candidate->id == connection
                : trial_is_candidate(tape, candidate) || has_baseline(tape_path, candidate->id))
            ARRAY_PUSH(cases,
                       (struct check_case){.tape_path = tape_path, .connection = *candidate});
    }
    const bool ok = (connection == 0 || tape_connection(tape, connection, error)) &&
                    (cases->count > count_before || FAIL(error, "%s has no traffic", tape_path));
    tape_close(tape);
    return ok;
}

void cases_keep_shard(case_list *cases, int64_t number, int64_t count)
{
    size_t kept = 0;

    for (size_t i = (size_t)number - 1; i < cases->count; i += (size_t)count)
        cases->items[kept++] = cases->items[i];
    cases->count = kept;
}

static _Noreturn void work(const struct worker *worker, const struct examination *examination)
{
    struct verdict verdict;

    interrupt_catch();
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    examine_connection(worker->task->tape_path, worker->task->connection.id, examination, &verdict);
    struct verdict_head head;
    memset(&head, 0, sizeof head);
    head.grade = verdict.grade;
    head.duration_us = verdict.duration_us;
    head.summary_size = verdict.summary.size;
    head.details_size = verdict.details.size;
    const bool ok =
        file_write_all(worker->verdict_fd, (struct span){(const char *)&head, sizeof head}) &&
        file_write_all(worker->verdict_fd, buffer_span(&verdict.summary)) &&
        file_write_all(worker->verdict_fd, buffer_span(&verdict.details));
    verdict_free(&verdict);
    exit(ok ? 0 : 1);
}

static struct worker start_worker(struct check_case *task, const struct examination *examination)
{
    struct worker worker = {.task = task, .verdict_fd = memfd_create("verdict", MFD_CLOEXEC)};

    fflush(stdout);
    log_clear_status();
    worker.pid = fork();
    if (worker.pid == 0)
        work(&worker, examination);
    return worker;
}

static bool read_text(int fd, size_t size, struct buffer *text)
{
    text->size = read(fd, buffer_reserve(text, size), size) == (ssize_t)size ? size : 0;
    return text->size == size;
}

/* Returns whether the worker has ended; its case then has a verdict. */
static bool collect(const struct worker *worker)
{
    struct verdict *const verdict = &worker->task->verdict;
    struct verdict_head head;
    int status = -1;

    if (worker->pid > 0 && waitpid(worker->pid, &status, WNOHANG) == 0)
        return false;
    if (status == 0 && lseek(worker->verdict_fd, 0, SEEK_SET) == 0 &&
        read(worker->verdict_fd, &head, sizeof head) == (ssize_t)sizeof head &&
        read_text(worker->verdict_fd, head.summary_size, &verdict->summary) &&
        read_text(worker->verdict_fd, head.details_size, &verdict->details)) {
        verdict->grade = head.grade;
        verdict->duration_us = head.duration_us;
    } else {
        verdict->grade = GRADE_ERROR;
        buffer_printf(&verdict->summary, "the process that was checking it failed");
    }
    close(worker->verdict_fd);
    worker->task->is_done = true;
    return true;
}

void cases_run(case_list *cases, const struct examination *examination, size_t jobs,
               void (*report)(const struct check_case *done))
{
    ARRAY(struct worker) workers = {0};
    size_t started = 0;
    size_t reported = 0;

    /* If it were ignored, as some CI runners leave it, no worker could be waited for. */
    signal(SIGCHLD, SIG_DFL);
    do {
        while (workers.count < jobs && started < cases->count && !interrupt_requested()) {
            const struct worker worker = start_worker(&cases->items[started++], examination);

            ARRAY_PUSH(&workers, worker);
        }
        clock_sleep(LOOK_AGAIN_US);
        for (size_t i = workers.count; i-- > 0;) {
            if (collect(&workers.items[i]))
                ARRAY_REMOVE(&workers, i, 1);
            else if (interrupt_requested())
                kill(workers.items[i].pid, SIGTERM);
        }
        while (reported < cases->count && cases->items[reported].is_done && !interrupt_requested())
            report(&cases->items[reported++]);
        log_progress("checking: %zu of %zu done, %zu running", started - workers.count,
                     cases->count, workers.count);
    } while (workers.count > 0 || (started < cases->count && !interrupt_requested()));
    log_clear_status();
    free(workers.items);
}

void cases_free(case_list *cases)
{
    for (size_t i = 0; i < cases->count; i++)
        verdict_free(&cases->items[i].verdict);
    free(cases->items);
}

#include "replay/rematch/rematch.h"

#include <inttypes.h>

#include "lib/util/file.h"
#include "lib/util/interrupt.h"
#include "lib/util/log.h"
#include "lib/util/text.h"
#include "replay/rematch/match_series.h"

struct rematch {
    const struct rematch_options *options;
    struct match_plan *plan;
    size_t count; /* of the matches in this shard */
    size_t played;
    size_t failed;
};

static int64_t seed_of(const struct rematch *rematch, size_t index)
{
    const struct rematch_options *const options = rematch->options;

    return options->seed + options->shard.number - 1 + (int64_t)index * options->shard.count;
}

static char *path_of(const struct rematch *rematch, size_t index)
{
    const char *const out = rematch->options->out;

    return rematch->options->matches > 0
               ? xasprintf("%s/seed-%" PRId64 ".db", out, seed_of(rematch, index))
               : xstrdup(out);
}

static bool play(void *context, size_t index, struct match_outcome *outcome, struct error *error)
{
    const struct rematch *const rematch = context;
    const struct rematch_options *const options = rematch->options;
    struct match_request request =
        match_request_new(rematch->plan, &options->bot, seed_of(rematch, index));
    char *const path = path_of(rematch, index);

    request.path = path;
    request.endpoint = options->endpoint;
    request.play.speed = options->speed;
    request.shows_progress = options->matches == 0;
    const bool ok = match_play(&request, outcome, error);

    free(path);
    return ok;
}

static bool take(void *context, size_t index, const struct match_outcome *outcome)
{
    struct rematch *const rematch = context;
    const bool has_failed = outcome->failure.kind != FAILURE_NONE;
    char *const path = path_of(rematch, index);
    struct buffer out = {0};

    rematch->played++;
    rematch->failed += has_failed;
    buffer_printf(&out, has_failed ? "FAIL: " : "ok: ");
    text_append_printable(&out, span_of(outcome->has_tape ? path : "no tape"));
    buffer_printf(&out, ", seed %" PRId64 ": %.*s\n", outcome->seed,
                  SPAN_ARGS(buffer_span(&outcome->summary)));
    buffer_append(&out, buffer_span(&outcome->report));
    buffer_append(&out, buffer_span(&outcome->notes));
    cpu_time_append_line(outcome->cpu, &out);
    log_clear_status();
    buffer_flush(&out, stdout);
    fflush(stdout);
    buffer_free(&out);
    free(path);
    /* Another seed would not help it. */
    return outcome->failure.kind != FAILURE_NEVER_CONNECTED;
}

static bool play_one(struct rematch *rematch, struct error *error)
{
    struct match_outcome outcome;
    const bool ok = play(rematch, 0, &outcome, error) &&
                    (outcome.has_tape || outcome.failure.kind != FAILURE_NONE ||
                     FAIL(error, "no bot connected, so there is no tape"));

    if (ok)
        take(rematch, 0, &outcome);
    match_outcome_free(&outcome);
    return ok;
}

static bool play_many(struct rematch *rematch, struct error *error)
{
    const struct rematch_options *const options = rematch->options;
    struct match_series series = {rematch->count, options->jobs, play, take, rematch};

    if (series.jobs == 0)
        series.jobs = series.count > 1 ? match_series_choose_jobs(rematch->plan, &options->bot) : 1;
    if (!file_make_folder(options->out, error) || !match_series_play(&series, error))
        return false;
    printf("%zu simulated match%s: a bot failed in %zu\n", rematch->played,
           rematch->played == 1 ? "" : "es", rematch->failed);
    return true;
}

/* So that a clash shows before the long work, and not in the middle of it. */
static bool are_paths_free(const struct rematch *rematch, struct error *error)
{
    bool ok = true;

    for (size_t i = 0; ok && i < rematch->count; i++) {
        char *const path = path_of(rematch, i);

        ok = !file_has_contents(path) || FAIL(error, "%s exists already", path);
        free(path);
    }
    return ok;
}

bool rematch_run(struct tape *tape, const struct rematch_options *options, bool *is_fine,
                 struct error *error)
{
    const int64_t matches = options->matches > 0 ? options->matches : 1;
    struct rematch rematch = {
        options,
        .count = matches < options->shard.number
                     ? 0
                     : (size_t)((matches - options->shard.number) / options->shard.count + 1)};
    struct buffer description = {0};

    if (!are_paths_free(&rematch, error))
        return false;
    rematch.plan = match_plan_new(tape, &options->match, options->bot.command, error);
    if (rematch.plan == NULL)
        return false;
    match_plan_append_description(rematch.plan, &description);
    buffer_flush(&description, stdout);
    fflush(stdout);
    buffer_free(&description);
    interrupt_catch();
    const bool ok = options->matches > 0 ? play_many(&rematch, error) : play_one(&rematch, error);

    *is_fine = rematch.failed == 0;
    match_plan_free(rematch.plan);
    return ok;
}

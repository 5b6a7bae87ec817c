#include "replay/shrink/shrink.h"

#include <inttypes.h>

#include "lib/tape/write/copy.h"
#include "lib/util/clock.h"
#include "lib/util/interrupt.h"
#include "lib/util/log.h"
#include "replay/shrink/draft.h"
#include "replay/trial.h"

/* A bot's buffered output appears only when it exits. */
static const int64_t TIME_TO_FLUSH_US = SECOND / 4;
static const int64_t SHORTEST_CUE_TIMEOUT_US = SECOND / 2;

/* What makes two failures the same one. */
struct symptom {
    struct failure failure;
    bool has_matched;
    bool has_joined;
    int64_t time_us;
};

struct shrinker {
    struct play_options play;
    struct draft *draft;
    struct symptom original;
    int64_t original_lines;
    size_t runs;
    bool is_broken; /* a run could not be held */
    struct error *error;
};

static bool must_stop(const struct shrinker *shrinker)
{
    return shrinker->is_broken || interrupt_requested();
}

/* Many trials lack a line that the bot needs before it joins. Those must not each take 30 s. */
static void learn_from_whole_run(struct shrinker *shrinker, struct trial *trial)
{
    const struct failure *const failure = &trial->play.failure;

    shrinker->play.cue_timeout_us = failure->awaited != NULL
                                        ? failure->waited_us
                                        : SHORTEST_CUE_TIMEOUT_US + 4 * trial->play.longest_cue_us;
    if (failure->kind == FAILURE_NEVER_CONNECTED && !must_stop(shrinker)) {
        buffer_flush(&trial->failure_report, stderr);
        error_set(shrinker->error, "nothing to shrink: the bot never connected");
        shrinker->is_broken = true;
    }
}

static struct symptom observe(struct shrinker *shrinker)
{
    const int64_t grace_us = shrinker->play.bot.pattern != NULL ? TIME_TO_FLUSH_US : 0;
    struct trial trial;

    shrinker->is_broken = !trial_run(draft_play(shrinker->draft), NULL, grace_us, &shrinker->play,
                                     &trial, shrinker->error);
    const struct symptom symptom = {trial.play.failure, trial.has_matched,
                                    trial.play.dialogue.has_heard_init, trial.play.last_time_us};
    if (shrinker->play.cue_timeout_us == 0)
        learn_from_whole_run(shrinker, &trial);
    shrinker->runs++;
    trial_free(&trial);
    return symptom;
}

static bool is_same_failure(const struct shrinker *shrinker, const struct symptom *symptom)
{
    const struct symptom *const original = &shrinker->original;

    if (shrinker->play.bot.pattern != NULL)
        return symptom->has_matched;
    /* A bot that chokes on a thinned handshake often exits just as it does at any other error. */
    return symptom->failure.kind != FAILURE_NONE &&
           symptom->failure.kind == original->failure.kind &&
           symptom->failure.wait_status == original->failure.wait_status &&
           symptom->has_joined == original->has_joined;
}

/* Leaves the units struck out if the bot fails without them. */
static bool try_without(struct shrinker *shrinker, const struct unit *units, size_t count)
{
    log_progress("shrinking: %zu of %" PRId64 " lines left after %zu runs",
                 draft_line_count(shrinker->draft), shrinker->original_lines, shrinker->runs);
    draft_strike(shrinker->draft, units, count);
    const struct symptom symptom = observe(shrinker);
    if (!must_stop(shrinker) && is_same_failure(shrinker, &symptom))
        return true;
    draft_restore(shrinker->draft, units, count);
    return false;
}

/* Tries without ever smaller runs of units. Returns whether any could go. */
static bool reduce(struct shrinker *shrinker, size_t depth)
{
    struct unit *units = NULL;
    size_t count = draft_list_units(shrinker->draft, depth, &units);
    const size_t count_before = count;

    for (size_t size = count; size > 0; size = size > 1 ? (size + 1) / 2 : 0) {
        for (size_t at = 0; at < count && !must_stop(shrinker);) {
            const size_t taken = size < count - at ? size : count - at;

            if (try_without(shrinker, &units[at], taken))
                array_close_up(units, &count, at, taken, sizeof *units);
            else
                at += taken;
        }
        size = size < count ? size : count;
    }
    free(units);
    return count < count_before;
}

static void shrink(struct shrinker *shrinker)
{
    struct unit *units = NULL;
    const size_t count = draft_list_units(shrinker->draft, 0, &units);
    const size_t played =
        draft_first_unit_after(shrinker->draft, units, count, shrinker->original.time_us);

    if (played < count)
        try_without(shrinker, &units[played], count - played);
    free(units);
    for (bool has_shrunk = true; has_shrunk && !must_stop(shrinker);) {
        has_shrunk = false;
        for (size_t depth = 0; depth <= draft_depth(shrinker->draft); depth++)
            has_shrunk |= reduce(shrinker, depth);
    }
}

/* Leaves the shrinker on the connection, and returns whether the bot fails on it. */
static bool try_connection(struct shrinker *shrinker, struct tape *tape,
                           const struct connection *connection)
{
    struct buffer summary = {0};

    draft_free(shrinker->draft);
    shrinker->draft = draft_load(tape, connection);
    shrinker->original_lines = connection->lines;
    shrinker->play.cue_timeout_us = 0;
    shrinker->original = observe(shrinker);
    if (must_stop(shrinker))
        return false;
    failure_append_summary(&shrinker->original.failure, &summary);
    log_note("connection %" PRId64 ": the bot %s%s", connection->id, buffer_text(&summary),
             shrinker->original.has_matched ? ", and its output matches the pattern" : "");
    buffer_free(&summary);
    return is_same_failure(shrinker, &shrinker->original);
}

static bool find_failure(struct shrinker *shrinker, struct tape *tape, int64_t wanted)
{
    if (wanted != 0 && !tape_connection(tape, wanted, shrinker->error))
        return false;
    for (size_t i = 0; i < tape_connection_count(tape) && !must_stop(shrinker); i++) {
        const struct connection *const connection = tape_connection_at(tape, i);

        if ((wanted != 0 ? connection->id == wanted : trial_is_candidate(tape, connection)) &&
            try_connection(shrinker, tape, connection))
            return true;
    }
    if (shrinker->is_broken)
        return false;
    if (interrupt_requested())
        return FAIL(shrinker->error, "interrupted before the bot had failed once");
    return FAIL(shrinker->error, "nothing to shrink: %s",
                shrinker->play.bot.pattern ? "the bot's output never matches the pattern"
                                           : "the bot does not fail on this tape");
}

static bool save(struct shrinker *shrinker, struct writer *writer, const char *path,
                 struct error *error)
{
    struct record_source *const source = draft_play(shrinker->draft);

    /* Nobody wants a replay to sit through the silence where lines were. */
    source->connection.paced_from_us = source->connection.end_us;
    record_source_save(source, writer);
    if (!writer_close(writer, error))
        return false;
    log_clear_status();
    printf("%s: %zu of %" PRId64 " lines, after %zu runs%s\n", path,
           draft_line_count(shrinker->draft), shrinker->original_lines, shrinker->runs,
           must_stop(shrinker) ? "; stopped early, so it may shrink further" : "");
    return true;
}

static bool shrink_to_tape(struct shrinker *shrinker, struct tape *tape,
                           const struct shrink_options *options, struct error *error)
{
    /* Opened first, so that a bad name shows before the long work and not after it. */
    struct writer *const writer = copy_open_target(tape, options->path, error);

    if (writer == NULL)
        return false;
    if (!find_failure(shrinker, tape, options->connection)) {
        writer_abandon(writer);
        return false;
    }
    shrink(shrinker);
    return save(shrinker, writer, options->path, error) && !shrinker->is_broken;
}

bool shrink_run(struct tape *tape, const struct shrink_options *options, struct error *error)
{
    struct shrinker shrinker = {
        .play = {.speed = options->bot.controls & CONTROL_LOCKSTEP ? SPEED_MAX : 1,
                 .is_quiet = true,
                 .faults = NO_FAULTS,
                 .bot = options->bot},
        .error = error,
    };
    regex_t pattern;

    if (options->pattern != NULL) {
        const int status = regcomp(&pattern, options->pattern, REG_EXTENDED | REG_NOSUB);

        if (status != 0) {
            regerror(status, &pattern, error->text, sizeof error->text);
            return FAIL_WRAP(error, "the pattern '%s'", options->pattern);
        }
        shrinker.play.bot.pattern = &pattern;
    }
    interrupt_catch();
    const bool ok = shrink_to_tape(&shrinker, tape, options, error);
    draft_free(shrinker.draft);
    if (options->pattern != NULL)
        regfree(&pattern);
    return ok;
}

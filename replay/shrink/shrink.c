#include "replay/shrink/shrink.h"

#include <inttypes.h>

#include "lib/tape/write/copy.h"
#include "lib/util/clock.h"
#include "lib/util/interrupt.h"
#include "lib/util/log.h"
#include "lib/util/text.h"
#include "lib/util/workers.h"
#include "replay/server/bot_run.h"
#include "replay/shrink/removable_lines.h"

/* A bot's buffered output appears only when it exits. */
static const int64_t TIME_TO_FLUSH_US = SECOND / 4;
static const int64_t SHORTEST_HANDSHAKE_TIMEOUT_US = SECOND / 2;

/* What makes two failures the same one. */
struct symptom {
    struct failure failure;
    bool has_matched;
    bool has_joined;
    int64_t blamed;
    int64_t time_us;
};

/* What a worker tells of a candidate, in one byte. An error's text follows the last. */
enum { ANSWER_PASSES = 'p', ANSWER_FAILS = 'f', ANSWER_DISTURBED = 'd', ANSWER_ERROR = 'e' };

struct shrinker {
    const struct shrink_options *options;
    struct play_options play;
    struct playback playback;
    struct editable_tape editable;
    ARRAY(struct removable_lines *) removable; /* these two have one for each connection */
    struct editable_reader *readers;
    struct symptom original;
    int64_t original_lines;
    size_t jobs;
    size_t runs;
    bool is_broken; /* the bot could not be started */
    struct error *error;

    unit_list units; /* that are being tried without, `step` at a time */
    size_t step;
};

static bool must_stop(const struct shrinker *shrinker)
{
    return shrinker->is_broken || interrupt_requested() ||
           (shrinker->runs > 1 && clock_monotonic_us() > shrinker->options->deadline_us);
}

static size_t line_count(const struct shrinker *shrinker)
{
    size_t count = 0;

    for (size_t i = 0; i < shrinker->editable.connections.count; i++) {
        const struct editable_connection *const connection =
            &shrinker->editable.connections.items[i];

        for (size_t k = 0; k < connection->entries.count; k++)
            count += connection->entries.items[k].kind == RECORD_DATA &&
                     !connection->entries.items[k].is_line_start;
    }
    return count;
}

static void rewind_readers(struct shrinker *shrinker)
{
    shrinker->playback.sources.count = 0;
    for (size_t i = 0; i < shrinker->removable.count; i++) {
        struct record_source *const source = &shrinker->readers[i].source;

        editable_reader_start(&shrinker->readers[i], &shrinker->editable.connections.items[i]);

        /* Nobody wants a replay to sit through the silence where lines were. */
        source->connection.paced_from_us = source->connection.end_us;
        ARRAY_PUSH(&shrinker->playback.sources, source);
    }
}

static struct symptom observe(struct shrinker *shrinker, struct bot_run *outcome)
{
    const int64_t grace_us = shrinker->play.bot.pattern != NULL ? TIME_TO_FLUSH_US : 0;

    rewind_readers(shrinker);
    shrinker->is_broken = !bot_run_play(&shrinker->playback, NULL, grace_us, &shrinker->play,
                                        outcome, shrinker->error);
    struct symptom symptom = {outcome->bot.failure, outcome->bot.has_matched, false,
                              outcome->bot.blamed, outcome->bot.failed_at_us};
    for (size_t i = 0; i < outcome->results.count; i++)
        if (outcome->results.items[i].connection == outcome->bot.blamed)
            symptom.has_joined = outcome->results.items[i].has_joined;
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
           symptom->failure.identity == original->failure.identity &&
           (symptom->failure.kind == FAILURE_THREW ||
            symptom->failure.wait_status == original->failure.wait_status) &&
           symptom->blamed == original->blamed && symptom->has_joined == original->has_joined;
}

static size_t size_of_candidate(const struct shrinker *shrinker, size_t at)
{
    return shrinker->step < shrinker->units.count - at ? shrinker->step
                                                       : shrinker->units.count - at;
}

/* In a worker, which removes its own copy of the units from `at` on. */
static void try_candidate(void *context, size_t at, struct buffer *answer)
{
    struct shrinker *const shrinker = context;
    struct bot_run outcome;

    units_remove(&shrinker->units.items[at], size_of_candidate(shrinker, at));
    const struct symptom symptom = observe(shrinker, &outcome);
    if (shrinker->is_broken)
        buffer_printf(answer, "%c%s", ANSWER_ERROR, shrinker->error->text);
    else if (shrinker->options->jobs == 0 && shrinker->jobs > 1 &&
             bot_run_may_be_disturbed(&outcome))
        buffer_push(answer, ANSWER_DISTURBED);
    else
        buffer_push(answer, is_same_failure(shrinker, &symptom) ? ANSWER_FAILS : ANSWER_PASSES);
    bot_run_free(&outcome);
}

static bool take_answer(struct shrinker *shrinker, struct buffer *answer)
{
    shrinker->runs++;
    if (!interrupt_requested() && (answer->size == 0 || answer->data[0] == ANSWER_ERROR)) {
        error_set(shrinker->error, "%s",
                  answer->size > 0 ? buffer_text(answer) + 1 : "a process that ran the bot failed");
        shrinker->is_broken = true;
    }
    return !shrinker->is_broken && !interrupt_requested() && answer->data[0] == ANSWER_FAILS;
}

/*
 * The first candidate from `first` on without which the bot still fails, or the count of units.
 * Later ones are tried meanwhile, and the result is the same on any number of cores.
 */
static size_t find_candidate(struct shrinker *shrinker, size_t first)
{
    struct workers workers = {.work = try_candidate, .context = shrinker};
    struct buffer answer = {0};
    size_t found = shrinker->units.count;
    size_t at = first;

    while (!must_stop(shrinker)) {
        for (; at < found && workers.running.count < shrinker->jobs; at += shrinker->step)
            workers_start(&workers, at);
        if (workers.running.count == 0 || workers.running.items[0].job > found)
            break;
        log_progress("shrinking: %zu of %" PRId64 " lines left after %zu runs",
                     line_count(shrinker), shrinker->original_lines, shrinker->runs);
        const size_t job = workers_collect(&workers, &answer);
        if (take_answer(shrinker, &answer) && job < found)
            found = job;
        if (answer.size > 0 && answer.data[0] == ANSWER_DISTURBED) {
            workers_cancel(&workers);
            shrinker->jobs = 1;
            at = first;
        }
    }
    workers_cancel(&workers);
    buffer_free(&answer);
    return found;
}

static void remove_what_can_go(struct shrinker *shrinker, size_t at)
{
    while ((at = find_candidate(shrinker, at)) < shrinker->units.count) {
        const size_t size = size_of_candidate(shrinker, at);

        units_remove(&shrinker->units.items[at], size);
        ARRAY_REMOVE(&shrinker->units, at, size);
    }
}

static void list_units(struct shrinker *shrinker, size_t depth)
{
    shrinker->units.count = 0;
    for (size_t i = 0; i < shrinker->removable.count; i++)
        removable_lines_list(shrinker->removable.items[i], depth, &shrinker->units);
}

/* Tries without ever smaller runs of units. Returns whether any could go. */
static bool reduce(struct shrinker *shrinker, size_t depth)
{
    list_units(shrinker, depth);
    const size_t count_before = shrinker->units.count;

    for (size_t step = count_before; step > 0; step = step > 1 ? (step + 1) / 2 : 0) {
        shrinker->step = step;
        remove_what_can_go(shrinker, 0);
        step = step < shrinker->units.count ? step : shrinker->units.count;
    }
    return shrinker->units.count < count_before;
}

static void remove_what_follows_failure(struct shrinker *shrinker)
{
    size_t kept = 0;

    list_units(shrinker, 0);
    for (size_t i = 0; i < shrinker->units.count; i++)
        if (shrinker->units.items[i].time_us > shrinker->original.time_us)
            shrinker->units.items[kept++] = shrinker->units.items[i];
    shrinker->step = shrinker->units.count = kept;
    remove_what_can_go(shrinker, 0);
}

static void shrink(struct shrinker *shrinker)
{
    size_t deepest = 0;

    for (size_t i = 0; i < shrinker->removable.count; i++)
        if (removable_lines_depth(shrinker->removable.items[i]) > deepest)
            deepest = removable_lines_depth(shrinker->removable.items[i]);
    remove_what_follows_failure(shrinker);
    for (bool has_shrunk = true; has_shrunk && !must_stop(shrinker);) {
        has_shrunk = false;
        for (size_t depth = 0; depth <= deepest; depth++)
            has_shrunk |= reduce(shrinker, depth);
    }
}

static void unload(struct shrinker *shrinker)
{
    while (shrinker->removable.count > 0) {
        removable_lines_free(shrinker->removable.items[--shrinker->removable.count]);
        buffer_free(&shrinker->readers[shrinker->removable.count].read);
    }
    free(shrinker->readers);
    editable_tape_free(&shrinker->editable);
    playback_free(&shrinker->playback);
}

static void load(struct shrinker *shrinker, struct tape *tape, const struct connection_group *group)
{
    unload(shrinker);
    shrinker->playback = playback_without_sources(tape, group);
    shrinker->editable = editable_tape_load(tape, group);
    shrinker->readers = xcalloc(group->connections.count, sizeof *shrinker->readers);
    shrinker->original_lines = 0;
    shrinker->play.handshake_timeout_us = 0;
    for (size_t i = 0; i < group->connections.count; i++) {
        ARRAY_PUSH(&shrinker->removable,
                   removable_lines_find(&shrinker->editable.connections.items[i]));
        shrinker->original_lines += group->connections.items[i].lines;
    }
}

/* Many candidates lack a line that the bot needs before it joins. Those must not each take 30 s. */
static void learn_from_whole_run(struct shrinker *shrinker, struct bot_run *outcome)
{
    int64_t longest_wait_us = 0;

    for (size_t i = 0; i < outcome->results.count; i++)
        longest_wait_us = clock_later(longest_wait_us, outcome->results.items[i].longest_wait_us);
    shrinker->play.handshake_timeout_us = outcome->bot.failure.awaited != NULL
                                              ? outcome->bot.failure.waited_us
                                              : SHORTEST_HANDSHAKE_TIMEOUT_US + 4 * longest_wait_us;
    if (outcome->bot.failure.kind == FAILURE_NEVER_CONNECTED && !must_stop(shrinker)) {
        buffer_flush(&outcome->bot.report, stderr);
        error_set(shrinker->error, "nothing to shrink: the bot never connected");
        shrinker->is_broken = true;
    }
}

/* Leaves the shrinker on the group, and returns whether the bot fails on it. */
static bool try_connection_group(struct shrinker *shrinker, struct tape *tape,
                                 const struct connection_group *group)
{
    struct buffer summary = {0};
    struct bot_run outcome;

    load(shrinker, tape, group);
    shrinker->original = observe(shrinker, &outcome);
    shrinker->runs++;
    learn_from_whole_run(shrinker, &outcome);
    connection_group_append_name(group, &summary);
    buffer_printf(&summary, ": the bot ");
    failure_append_summary(&outcome.bot.failure, &summary);
    buffer_append(&summary, buffer_span(&outcome.bot.blamed_name));
    if (!must_stop(shrinker) && !shrinker->options->is_quiet)
        log_note("%s", buffer_text(&summary));
    buffer_free(&summary);
    bot_run_free(&outcome);
    return !must_stop(shrinker) && is_same_failure(shrinker, &shrinker->original);
}

static bool find_failure(struct shrinker *shrinker, struct tape *tape)
{
    const struct connection_group_rules rules = {.is_for_a_bot = true};
    connection_group_list groups = {0};
    bool is_found = false;

    shrinker->is_broken = !connection_groups_choose(tape, &shrinker->options->choice, rules,
                                                    &groups, shrinker->error);
    for (size_t i = 0; i < groups.count && !is_found && !must_stop(shrinker); i++)
        is_found = try_connection_group(shrinker, tape, &groups.items[i]);
    connection_groups_free(&groups);
    if (is_found || shrinker->is_broken)
        return is_found;
    if (interrupt_requested())
        return FAIL(shrinker->error, "interrupted before the bot had failed once");
    return FAIL(shrinker->error, "nothing to shrink: %s",
                shrinker->play.bot.pattern ? "the bot's output never matches the pattern"
                                           : "the bot does not fail on this tape");
}

static bool shrink_to_tape(struct shrinker *shrinker, struct tape *tape, struct error *error)
{
    const char *const path = shrinker->options->path;
    /* Opened first, so that a bad name shows before the long work and not after it. */
    struct writer *const writer = copy_open_target(tape, path, shrinker->options->replaces, error);

    if (writer == NULL)
        return false;
    if (!find_failure(shrinker, tape)) {
        writer_abandon(writer);
        return false;
    }
    shrink(shrinker);
    rewind_readers(shrinker);
    playback_save(&shrinker->playback, tape, writer);
    if (!writer_close(writer, error))
        return false;
    log_clear_status();
    if (!shrinker->options->is_quiet) {
        text_print(stdout, path);
        printf(": %zu of %" PRId64 " lines, after %zu runs%s\n", line_count(shrinker),
               shrinker->original_lines, shrinker->runs,
               must_stop(shrinker) ? "; stopped early, so it may shrink further" : "");
    }
    return !shrinker->is_broken;
}

bool shrink_run(struct tape *tape, const struct shrink_options *options, struct error *error)
{
    struct shrinker shrinker = {
        .options = options,
        .jobs = options->jobs > 0 ? options->jobs : workers_count_cores(),
        .play = {.speed = SPEED_MAX, .is_quiet = true, .faults = NO_FAULTS, .bot = options->bot},
        .error = error,
    };

    shrinker.play.bot.skips_stacks = true;
    interrupt_catch();
    const bool ok = shrink_to_tape(&shrinker, tape, error);
    unload(&shrinker);
    free(shrinker.removable.items);
    free(shrinker.units.items);
    return ok;
}

#include "replay/check/group_check.h"

#include <inttypes.h>

#include "lib/util/clock.h"
#include "lib/util/interrupt.h"
#include "lib/util/text.h"
#include "replay/check/difference_counts.h"
#include "replay/check/explain.h"
#include "replay/check/reference.h"

/* Enough for a quick bot to write its coverage data, and no great loss with a slow one. */
static const int64_t TIME_TO_EXIT_US = 100 * MILLISECOND;

struct check_state {
    const struct check_options *options;
    struct bot_options bot; /* with the baselines' seed and clock, unless the user chose */
    struct verdict *verdict;
    struct tape *tape;
    const struct connection_group *group;
    struct reference reference;
    struct bot_run first;
    struct buffer notes;
};

static int64_t seed_in_use(const struct check_state *state)
{
    return state->bot.seed != BOT_UNSET ? state->bot.seed : state->group->run.seed;
}

static void fail_with(const struct check_state *state, const char *summary)
{
    state->verdict->grade = GRADE_FAILED;
    buffer_printf(&state->verdict->summary, "%s", summary);
}

static void report_failure(const struct check_state *state, const struct bot_run *outcome)
{
    struct verdict *const verdict = state->verdict;

    fail_with(state, "the bot ");
    failure_append_summary(&outcome->bot.failure, &verdict->summary);
    buffer_append(&verdict->summary, buffer_span(&outcome->bot.blamed_name));
    buffer_append(&verdict->details, buffer_span(&outcome->bot.report));
    if (outcome->bot.blamed != 0)
        explain_replay_command(state->tape, state->group, &state->bot,
                               state->options->computes_paths, outcome->bot.failed_at_us,
                               &verdict->details);
}

static void note_limits_of_run(struct check_state *state, const struct bot_run *outcome)
{
    const struct buffer *first = NULL;
    const struct buffer *ignored = NULL;
    size_t computed = 0;
    size_t count = 0;

    for (size_t i = 0; i < outcome->results.count; i++) {
        if (ignored == NULL && outcome->results.items[i].first_ignored.size > 0)
            ignored = &outcome->results.items[i].first_ignored;
        computed += outcome->results.items[i].computed_paths;
        if (count == 0)
            first = &outcome->results.items[i].first_unanswered;
        count += outcome->results.items[i].unanswered_requests;
    }
    if (count > 0) {
        buffer_printf(&state->notes,
                      "  The tape had no answer to %zu request%s, the first being:\n", count,
                      text_plural(count));
        traffic_summary_append_quote(&state->notes, buffer_span(first));
    }
    if (computed > 0)
        buffer_printf(&state->notes,
                      "  Note: %zu path%s computed from the map, and not recorded.\n", computed,
                      computed == 1 ? " was" : "s were");
    if (ignored != NULL) {
        buffer_printf(&state->notes, "  The game ignores this, since " TYPE_RULE ":\n");
        traffic_summary_append_quote(&state->notes, buffer_span(ignored));
    }
    buffer_append(&state->notes, buffer_span(&outcome->bot.notes));
}

/* False if the run could not be held. A bot that fails is in the verdict. */
static bool run_bot(struct check_state *state, struct bot_run *outcome, struct error *error)
{
    const struct play_options options = {
        .speed = state->options->speed,
        .is_quiet = true,
        .logs_commands = true,
        .computes_paths = state->options->computes_paths,
        .faults = NO_FAULTS,
        .bot = state->bot,
    };
    struct playback playback = playback_open(state->tape, state->group, WHOLE_WINDOW);
    const bool ok = bot_run_play(&playback, NULL, TIME_TO_EXIT_US, &options, outcome, error) &&
                    (!interrupt_requested() || FAIL(error, "interrupted"));

    playback_close(&playback);
    if (ok && outcome->bot.failure.kind != FAILURE_NONE)
        report_failure(state, outcome);
    for (size_t i = 0; i < outcome->results.count && state->verdict->grade == GRADE_PASSED; i++)
        if (outcome->results.items[i].is_unheard)
            fail_with(state,
                      "the bot ends its commands with a bare LF, which the game does not hear");
    return ok;
}

static int64_t time_of_first_difference(const struct finding *finding,
                                        const struct play_result *result)
{
    const size_t batch = (size_t)finding->differences.items[0].batch;

    return batch < result->batch_times_us.count ? result->batch_times_us.items[batch] : NEVER;
}

/* With no later run, it compares the first with the reference. */
static struct finding compare_connection(struct check_state *state, size_t index,
                                         const struct bot_run *later)
{
    const struct play_result *const first = &state->first.results.items[index];
    struct finding finding = {
        .tape = state->tape,
        .group = state->group,
        .connection = &state->group->connections.items[index],
        .computes_paths = state->options->computes_paths,
        .bot = &state->bot,
        .rules = &state->options->rules,
        .expected = later ? &first->live : reference_commands(&state->reference, index, first),
        .actual = later ? &later->results.items[index].live : &first->live,
        .labels = {later ? "first run:" : "expected:", later ? "later run:" : "actual:  "},
    };

    finding.differences =
        later ? compare_exactly(finding.rules, finding.expected, finding.actual)
              : reference_compare(&state->reference, index, &state->bot, finding.rules, first);
    return finding;
}

/* Leads with the connection on which it differs first. Returns whether it differs at all. */
static bool report_differences(struct check_state *state, const struct bot_run *later)
{
    struct verdict *const verdict = state->verdict;
    struct finding earliest = {0};
    int64_t earliest_us = NEVER;
    tally types = {0};
    size_t count = 0;

    for (size_t i = 0; i < state->first.results.count; i++) {
        const struct finding finding = compare_connection(state, i, later);
        const bool differs = finding.differences.count > 0;
        const int64_t time_us =
            differs ? time_of_first_difference(&finding, &state->first.results.items[i]) : NEVER;
        const bool is_earliest = differs && (count == 0 || time_us < earliest_us);

        count += finding.differences.count;
        tally_add(&types, &finding.differences, finding.expected, finding.actual);
        free(is_earliest ? earliest.differences.items : finding.differences.items);
        if (is_earliest) {
            earliest = finding;
            earliest_us = time_us;
        }
    }
    if (count > 0) {
        verdict->grade = GRADE_FAILED;
        buffer_printf(&verdict->summary, "%zu difference%s from %s, the first ", count,
                      text_plural(count), later ? "itself" : reference_name(&state->reference));
        explain_place(&earliest, &verdict->summary);
        explain_differences(&earliest, &verdict->details);
        tally_append(&types, &verdict->details);
    }
    free(types.items);
    free(earliest.differences.items);
    return count > 0;
}

static bool repeat_runs(struct check_state *state, struct error *error)
{
    bool ok = true;

    for (int64_t run = 2;
         ok && run <= state->options->runs && state->verdict->grade == GRADE_PASSED; run++) {
        struct bot_run again;

        ok = run_bot(state, &again, error);
        if (ok && state->verdict->grade == GRADE_PASSED)
            report_differences(state, &again);
        if (state->verdict->grade == GRADE_FAILED)
            buffer_printf(&state->notes,
                          "  The bot is not deterministic: run %" PRId64
                          " differs from run 1. Look for racing threads,\n"
                          "  a process id, or a file or a server whose contents change.\n",
                          run);
        bot_run_free(&again);
    }
    return ok;
}

static void note_reasons_to_differ(struct check_state *state)
{
    const char *const unfairness = reference_unfairness(&state->reference);
    struct buffer *const notes = &state->notes;

    if (state->reference.is_of_release_1)
        return;
    if (seed_in_use(state) != state->reference.seed)
        buffer_printf(notes, "  The expected commands are for seed %" PRId64 ", not %" PRId64 ".\n",
                      state->reference.seed, seed_in_use(state));
    if (unfairness != NULL)
        buffer_printf(notes,
                      "  %s\n  It may differ without having changed. Run check with --update to "
                      "save what it does now.\n",
                      unfairness);
    else if (state->options->runs > 1)
        buffer_printf(notes,
                      "  It did the same in all %" PRId64 " runs, so it has changed. If that is "
                      "intended, run check with --update.\n",
                      state->options->runs);
    else
        buffer_printf(notes, "  If the change is intended, run check with --update. If nothing was "
                             "changed, try --repeat 3.\n");
}

static size_t count_answered_batches(const struct command_log *log)
{
    size_t count = 0;

    for (size_t i = 0; i < log->entries.count; i++)
        count += log->entries.items[i].batch != (i > 0 ? log->entries.items[i - 1].batch : 0);
    return count;
}

/* Such a baseline passes nearly anything that does as little. */
static void warn_if_idle(struct check_state *state)
{
    enum { FEWEST_BATCHES = 8, TIMES_AS_MANY = 5 };

    for (size_t i = 0; i < state->first.results.count; i++) {
        const struct play_result *const result = &state->first.results.items[i];
        const size_t live = count_answered_batches(&result->live);
        const size_t recorded = count_answered_batches(&result->recorded);

        if (recorded < FEWEST_BATCHES || live * TIMES_AS_MANY > recorded)
            continue;
        buffer_printf(&state->verdict->summary, "; WARNING: the bot does almost nothing");
        buffer_printf(
            &state->notes,
            "  WARNING: on connection %" PRId64 " it sent commands in %zu of %" PRId64
            " batches, and the recorded bot in %zu.\n  This baseline tests almost nothing. "
            "See why with 'gbtape replay --traffic'.\n",
            result->connection, live, result->batches, recorded);
        return;
    }
}

static bool conclude(struct check_state *state, struct error *error)
{
    struct verdict *const verdict = state->verdict;
    size_t commands = 0;
    int64_t batches = 0;

    for (size_t i = 0; i < state->first.results.count; i++) {
        commands += state->first.results.items[i].live.entries.count;
        batches += state->first.results.items[i].batches;
    }
    if (state->options->updates) {
        verdict->grade = GRADE_UPDATED;
        buffer_printf(&verdict->summary, "%zu command%s saved to ", commands,
                      text_plural(commands));
        return reference_save(&state->reference, &state->first, seed_in_use(state),
                              &verdict->summary, error);
    }
    if (report_differences(state, NULL))
        note_reasons_to_differ(state);
    else
        buffer_printf(&verdict->summary, "%zu command%s in %" PRId64 " batches match %s", commands,
                      text_plural(commands), batches, reference_name(&state->reference));
    return true;
}

static bool run_check(struct check_state *state, struct error *error)
{
    struct verdict *const verdict = state->verdict;
    const bool updates = state->options->updates;

    reference_open(&state->reference, state->tape, state->group);
    if (!updates && !reference_load_baselines(&state->reference, error))
        return false;
    if (state->bot.seed == BOT_UNSET && state->reference.seed != state->group->run.seed)
        state->bot.seed = state->reference.seed;
    if (!run_bot(state, &state->first, error))
        return false;
    note_limits_of_run(state, &state->first);
    if (!repeat_runs(state, error))
        return false;
    if (verdict->grade == GRADE_PASSED && tape_flaw_count(state->tape) > 0)
        fail_with(state, "the tape is damaged or has a gap; see 'gbtape verify'");
    if (verdict->grade == GRADE_PASSED && !conclude(state, error))
        return false;
    if (verdict->grade == GRADE_FAILED && state->reference.is_of_release_1 && !updates)
        buffer_printf(&state->notes,
                      "  Release 1 saved %s, and the clock that gbtape gives a bot has changed "
                      "since.\n  Run check with --update once, on a bot that you trust.\n",
                      reference_name(&state->reference));
    if (verdict->grade == GRADE_UPDATED ||
        (verdict->grade == GRADE_PASSED && state->reference.baselines.count > 0))
        warn_if_idle(state);
    return true;
}

void group_check_run(struct tape *tape, const struct connection_group *group,
                     const struct check_options *check, struct verdict *verdict)
{
    const int64_t start_us = clock_monotonic_us();
    struct error error;
    struct check_state state = {
        .options = check,
        .bot = check->bot,
        .verdict = verdict,
        .tape = tape,
        .group = group,
    };

    *verdict = (struct verdict){0};
    if (!tape_open_file(tape, &error) || !run_check(&state, &error))
        verdict_set_error(verdict, &error);
    buffer_append(&verdict->details, buffer_span(&state.notes));
    verdict->duration_us = clock_monotonic_us() - start_us;
    buffer_free(&state.notes);
    bot_run_free(&state.first);
    reference_free(&state.reference);
    tape_close_file(tape);
}

void verdict_set_error(struct verdict *verdict, const struct error *error)
{
    verdict->grade = GRADE_ERROR;
    verdict->summary.size = 0;
    text_append_printable(&verdict->summary, span_of(error->text));
}

void verdict_free(struct verdict *verdict)
{
    buffer_free(&verdict->summary);
    buffer_free(&verdict->details);
}

#include "replay/check/group_check.h"

#include <inttypes.h>

#include "lib/util/clock.h"
#include "lib/util/interrupt.h"
#include "lib/util/text.h"
#include "replay/check/group_differences.h"

/* Enough for a quick bot to write its coverage data, and no great loss with a slow one. */
static const int64_t TIME_TO_EXIT_US = 100 * MILLISECOND;

struct check_state {
    const struct check_options *options;
    struct bot_options bot; /* with the baselines' seed and clock, unless the user chose */
    struct verdict *verdict;
    struct tape *tape;
    const struct connection_group *group;
    struct reference reference;
    struct playback playback;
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
        explain_replay_command(state->tape, state->group, &state->bot, &outcome->settings,
                               outcome->bot.failed_at_us, &verdict->details);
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

/* A baseline is made, and checked, with its own settings and with nothing left to chance. */
static void prepare_for_baseline(const struct check_state *state, struct playback *playback)
{
    struct run_settings *const settings = &playback->setup.settings;

    playback->ignores_timings = state->options->updates || state->reference.baselines.count > 0;
    if (state->reference.baselines.count > 0)
        *settings = state->reference.baselines.items[0].settings;
    else if (state->options->updates)
        settings->controls |=
            settings->controls & CONTROL_LOCKSTEP ? CONTROL_ALL : CONTROL_RANDOM | CONTROL_HASHES;
}

/* False if the bot could not be started. */
static bool play(struct check_state *state, const struct bot_options *bot, struct bot_run *run,
                 struct error *error)
{
    const struct play_options options = {.speed = state->options->speed,
                                         .is_quiet = true,
                                         .logs_commands = true,
                                         .computes_paths = state->options->computes_paths,
                                         .faults = NO_FAULTS,
                                         .bot = *bot};

    playback_close(&state->playback);
    state->playback = playback_open(state->tape, state->group, WHOLE_WINDOW);
    prepare_for_baseline(state, &state->playback);
    return bot_run_play(&state->playback, NULL, TIME_TO_EXIT_US, &options, run, error) &&
           (!interrupt_requested() || FAIL(error, "interrupted"));
}

static void report_doubt(const struct check_state *state, struct doubt doubt)
{
    struct verdict *const verdict = state->verdict;

    verdict->grade = GRADE_UNCLEAR;
    buffer_printf(&verdict->details, "  It may not have changed. ");
    if (doubt.from_us > state->group->run.start_us)
        buffer_printf(&verdict->details, "From tape time %s on, ",
                      clock_duration(doubt.from_us).text);
    buffer_printf(&verdict->details, "%s recording cannot be repeated exactly:\n  ",
                  doubt.from_us > state->group->run.start_us ? "the" : "The");
    text_append_printable(&verdict->details, span_of(doubt.reason));
    buffer_printf(&verdict->details, ".\n  Save a baseline with 'check --update' on a bot that you "
                                     "trust, and check against that.\n");
}

/* A bot that fails is in the verdict. */
static bool run_bot(struct check_state *state, struct bot_run *outcome, struct error *error)
{
    if (!play(state, &state->bot, outcome, error))
        return false;
    const struct doubt doubt = reference_doubt(&state->reference, &state->playback.setup, outcome);
    state->verdict->may_be_disturbed |= bot_run_may_be_disturbed(outcome);
    if (outcome->bot.failure.kind != FAILURE_NONE)
        report_failure(state, outcome);
    if (failure_is_only_a_difference(outcome->bot.failure.kind) && !state->options->updates &&
        !outcome->settings.is_derived && doubt.from_us > 0 &&
        outcome->bot.failed_at_us >= doubt.from_us)
        report_doubt(state, doubt);
    for (size_t i = 0; i < outcome->results.count && state->verdict->grade == GRADE_PASSED; i++)
        if (outcome->results.items[i].is_unheard)
            fail_with(state,
                      "the bot ends its commands with a bare LF, which the game does not hear");
    return true;
}

static struct group_differences find_differences(const struct check_state *state,
                                                 const struct bot_run *later)
{
    return group_differences_find((struct finding){.tape = state->tape,
                                                   .group = state->group,
                                                   .settings = &state->first.settings,
                                                   .bot = &state->bot,
                                                   .rules = &state->options->rules},
                                  &state->reference, &state->first, later);
}

static void report_differences(struct check_state *state, struct group_differences *differences,
                               const char *from)
{
    struct verdict *const verdict = state->verdict;

    verdict->grade = GRADE_FAILED;
    buffer_printf(&verdict->summary, "%zu difference%s from %s, the first ", differences->count,
                  text_plural(differences->count), from);
    explain_place(&differences->first, &verdict->summary);
    explain_differences(&differences->first, &verdict->details);
    tally_append(&differences->types, &verdict->details);
}

/*
 * A bot that differs from itself would fail the baseline that it has just saved. Somebody who has
 * switched a control off expects that, and leaves the differences out with --ignore.
 */
static int64_t count_runs(const struct check_state *state)
{
    if (state->options->runs > 0)
        return state->options->runs;
    return state->options->updates && state->first.settings.controls == CONTROL_ALL ? 2 : 1;
}

static bool repeat_runs(struct check_state *state, struct error *error)
{
    bool ok = true;

    for (int64_t run = 2; ok && run <= count_runs(state) && state->verdict->grade == GRADE_PASSED;
         run++) {
        struct bot_run again;

        ok = run_bot(state, &again, error);
        if (ok && state->verdict->grade == GRADE_PASSED) {
            struct group_differences differences = find_differences(state, &again);

            if (differences.count > 0)
                report_differences(state, &differences, "itself");
            group_differences_free(&differences);
        }
        if (state->verdict->grade == GRADE_FAILED)
            buffer_printf(&state->notes,
                          "  The bot is not deterministic: run %" PRId64
                          " differs from run 1. Look for racing threads,\n"
                          "  a process id, or a file or a server whose contents change.\n",
                          run);
        if (state->verdict->grade == GRADE_FAILED)
            bot_outcome_keep_files(&again.bot, &state->notes);
        bot_run_free(&again);
    }
    return ok;
}

static void note_reasons_to_differ(struct check_state *state)
{
    struct buffer *const notes = &state->notes;

    if (state->reference.is_of_release_1)
        return;
    if (seed_in_use(state) != state->reference.seed)
        buffer_printf(notes, "  The expected commands are for seed %" PRId64 ", not %" PRId64 ".\n",
                      state->reference.seed, seed_in_use(state));
    if (state->options->runs > 1)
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

/* Such a baseline would pass nearly anything that does as little. */
static bool is_worth_saving(const struct check_state *state, struct error *error)
{
    enum { FEWEST_BATCHES = 8, TIMES_AS_MANY = 5 };

    for (size_t i = 0; i < state->first.results.count && !state->options->allows_idle; i++) {
        const struct play_result *const result = &state->first.results.items[i];
        const size_t live = count_answered_batches(&result->live);
        const size_t recorded = count_answered_batches(&result->recorded);

        if (recorded >= FEWEST_BATCHES && live * TIMES_AS_MANY <= recorded)
            return FAIL(
                error,
                "no baseline was saved, since the bot does almost nothing: on connection %" PRId64
                " it sent commands in %zu of %" PRId64
                " batches, and the recorded bot in %zu. See why with 'gbtape replay --traffic', or "
                "give --allow-idle",
                result->connection, live, result->batches, recorded);
    }
    return true;
}

/* Where gbtape did not start the recorded bot, it knows neither that bot's dice nor its speed. */
static bool find_doubt_without_run(struct check_state *state,
                                   const struct group_differences *differences, struct doubt *doubt,
                                   struct error *error)
{
    struct bot_options reseeded = state->bot;
    struct bot_run again;

    reseeded.seed = seed_in_use(state) ^ 1;
    if (differences->is_only_later) {
        *doubt =
            (struct doubt){0, "the recorded bot sent the same commands, but had fallen behind"};
        return true;
    }
    const bool ok = play(state, &reseeded, &again, error);
    struct group_differences by_chance =
        ok ? find_differences(state, &again) : (struct group_differences){.first_by_us = NEVER};
    if (by_chance.first_by_us <= differences->first_by_us)
        *doubt = (struct doubt){
            0, "the bot uses random numbers or the clock, and only 'capture -- BOT' records those"};
    group_differences_free(&by_chance);
    bot_run_free(&again);
    return ok;
}

static bool explain_verdict(struct check_state *state, struct group_differences *differences,
                            struct error *error)
{
    const struct reference *const reference = &state->reference;
    struct doubt doubt = {NEVER, NULL};

    report_differences(state, differences, reference_name(reference));
    if (reference->baselines.count == 0 && state->group->run.id == 0 &&
        !reference->is_of_release_1 && !find_doubt_without_run(state, differences, &doubt, error))
        return false;
    if (doubt.from_us == NEVER)
        doubt = reference_doubt(reference, &state->playback.setup, &state->first);
    if (differences->first_by_us >= doubt.from_us)
        report_doubt(state, doubt);
    else
        note_reasons_to_differ(state);
    return true;
}

static bool conclude(struct check_state *state, struct error *error)
{
    struct verdict *const verdict = state->verdict;
    const bool has_baselines = state->reference.baselines.count > 0;
    size_t commands = 0;
    int64_t batches = 0;
    bool ok = true;

    for (size_t i = 0; i < state->first.results.count; i++) {
        commands += state->first.results.items[i].live.entries.count;
        batches += state->first.results.items[i].batches;
    }
    if (state->options->updates) {
        verdict->grade = GRADE_UPDATED;
        buffer_printf(&verdict->summary, "%zu command%s saved to ", commands,
                      text_plural(commands));
        return is_worth_saving(state, error) &&
               reference_save(&state->reference, &state->first, seed_in_use(state),
                              &verdict->summary, error);
    }
    if (state->first.settings.is_derived && !has_baselines) {
        buffer_printf(&verdict->summary,
                      "the bot does not fail in %" PRId64
                      " batch%s, which is all that a tape of shrink or fuzz asks",
                      batches, batches == 1 ? "" : "es");
        return true;
    }
    struct group_differences differences = find_differences(state, NULL);
    if (!has_baselines)
        group_differences_explain_recorded_failure(&differences, state->group, &state->notes);
    if (differences.count > 0)
        ok = explain_verdict(state, &differences, error);
    else
        buffer_printf(&verdict->summary, "%zu command%s in %" PRId64 " batches match %s", commands,
                      text_plural(commands), batches, reference_name(&state->reference));
    group_differences_free(&differences);
    return ok;
}

static bool check_cpu_time(const struct check_state *state, struct error *error)
{
    const struct cpu_time cpu = state->first.bot.cpu;
    const int64_t limit_us = state->options->cpu_limit_us;

    if (limit_us != NEVER && cpu.batches == 0)
        return FAIL(error, "the tape has too few batches to tell the CPU time for one");
    if (limit_us != NEVER && cpu.total_us / cpu.batches > limit_us) {
        fail_with(state, "the bot is too slow: the average batch takes more than ");
        buffer_printf(&state->verdict->summary, "%.6g ms of CPU time",
                      1000 * clock_seconds(limit_us));
    }
    return true;
}

static bool run_check(struct check_state *state, struct error *error)
{
    struct verdict *const verdict = state->verdict;
    const bool updates = state->options->updates;

    reference_open(&state->reference, state->tape, state->group);
    if (updates)
        reference_load_baselines_to_replace(&state->reference);
    else if (!reference_load_baselines(&state->reference, error))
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
    if ((verdict->grade == GRADE_PASSED && !check_cpu_time(state, error)) ||
        (verdict->grade == GRADE_PASSED && !conclude(state, error)))
        return false;
    if (verdict->grade == GRADE_FAILED && state->reference.is_of_release_1 && !updates)
        buffer_printf(&state->notes,
                      "  Release 1 saved %s, and the clock that gbtape gives a bot has changed "
                      "since.\n  Run check with --update once, on a bot that you trust.\n",
                      reference_name(&state->reference));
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
    if (verdict->grade == GRADE_FAILED || verdict->grade == GRADE_UNCLEAR)
        bot_outcome_keep_files(&state.first.bot, &state.notes);
    if (verdict->grade != GRADE_ERROR)
        cpu_time_append_line(state.first.bot.cpu, &state.notes);
    buffer_append(&verdict->details, buffer_span(&state.notes));
    verdict->duration_us = clock_monotonic_us() - start_us;
    buffer_free(&state.notes);
    bot_run_free(&state.first);
    playback_close(&state.playback);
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

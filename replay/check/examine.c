#include "replay/check/examine.h"

#include <inttypes.h>

#include "lib/tape/read/excerpt.h"
#include "lib/util/clock.h"
#include "lib/util/file.h"
#include "lib/util/interrupt.h"
#include "lib/util/text.h"
#include "replay/check/baseline.h"
#include "replay/check/explain.h"
#include "replay/trial.h"

/* Enough for a quick bot to write its coverage data, and no great loss with a slow one. */
static const int64_t TIME_TO_EXIT_US = 100 * MILLISECOND;

struct subject {
    const struct examination *examination;
    struct bot_options bot; /* with the baseline's seed, unless the user chose one */
    struct verdict *verdict;
    struct tape *tape;
    const struct connection *connection;
    char *baseline_path;
    bool has_baseline;
    int64_t expected_seed;
    struct command_log expected; /* the baseline's commands, or the tape's */
    struct command_log actual;   /* of the first run */
    int64_t batches;
    struct buffer notes;
};

static int64_t seed_in_use(const struct subject *subject)
{
    const int64_t chosen = subject->bot.seed;

    return chosen != BOT_UNSET ? chosen : subject->connection->seed;
}

static void fail_with(const struct subject *subject, const char *summary)
{
    subject->verdict->grade = GRADE_FAILED;
    buffer_printf(&subject->verdict->summary, "%s", summary);
}

static void report_failure(const struct subject *subject, const struct trial *trial)
{
    struct verdict *const verdict = subject->verdict;

    fail_with(subject, "the bot ");
    failure_append_summary(&trial->play.failure, &verdict->summary);
    buffer_append(&verdict->details, buffer_span(&trial->failure_report));
    if (trial->play.failure.kind != FAILURE_NEVER_CONNECTED)
        explain_replay_command(subject->tape, subject->connection, &subject->bot,
                               trial->play.last_time_us, &verdict->details);
}

static void note_unanswered(struct subject *subject, const struct play_result *result)
{
    if (result->unanswered_requests == 0)
        return;
    buffer_printf(&subject->notes, "  The tape had no answer to %zu request%s, the first being:\n",
                  result->unanswered_requests, text_plural(result->unanswered_requests));
    dialogue_append_quote(&subject->notes, buffer_span(&result->first_unanswered));
}

/* False if the run could not be held. A bot that fails is in the verdict. */
static bool run_bot(struct subject *subject, struct command_log *commands, struct error *error)
{
    const bool is_first = commands == &subject->actual;
    const struct play_options options = {
        .speed = subject->examination->speed,
        .is_quiet = true,
        .faults = NO_FAULTS,
        .bot = subject->bot,
        .recorded_commands = is_first && !subject->has_baseline ? &subject->expected : NULL,
        .live_commands = commands,
    };
    struct record_source *const source =
        excerpt_open(subject->tape, subject->connection, WHOLE_WINDOW);
    struct trial trial;

    const bool ok = trial_run(source, NULL, TIME_TO_EXIT_US, &options, &trial, error) &&
                    (!interrupt_requested() || FAIL(error, "interrupted"));
    if (ok && trial.play.failure.kind != FAILURE_NONE)
        report_failure(subject, &trial);
    else if (ok && trial.play.is_unheard)
        fail_with(subject,
                  "the bot ends its commands with a bare LF, which the game does not hear");
    if (ok && is_first) {
        subject->batches = trial.play.dialogue.conversation.batch;
        note_unanswered(subject, &trial.play);
    }
    trial_free(&trial);
    excerpt_close(source);
    return ok;
}

static struct finding finding_between(struct subject *subject, const struct command_log *expected,
                                      const struct command_log *actual)
{
    return (struct finding){
        .tape = subject->tape,
        .connection = subject->connection,
        .bot = &subject->bot,
        .rules = &subject->examination->rules,
        .expected = expected,
        .actual = actual,
        .labels = {"expected:", "actual:  "},
    };
}

/* Frees the differences. Returns whether there were any. */
static bool report_finding(struct subject *subject, struct finding *finding, const char *reference)
{
    struct verdict *const verdict = subject->verdict;
    const size_t count = finding->differences.count;

    if (count > 0) {
        verdict->grade = GRADE_FAILED;
        buffer_printf(&verdict->summary, "%zu difference%s from %s, the first ", count,
                      text_plural(count), reference);
        explain_place(finding, &verdict->summary);
        explain_differences(finding, &verdict->details);
    }
    free(finding->differences.items);
    return count > 0;
}

static bool repeat_runs(struct subject *subject, struct error *error)
{
    bool ok = true;

    for (int64_t run = 2;
         ok && run <= subject->examination->runs && subject->verdict->grade == GRADE_PASSED;
         run++) {
        struct command_log again = {0};
        struct finding finding = finding_between(subject, &subject->actual, &again);

        ok = run_bot(subject, &again, error);
        if (ok && subject->verdict->grade == GRADE_PASSED) {
            finding.labels[0] = "first run:";
            finding.labels[1] = "later run:";
            finding.differences = compare_exactly(finding.rules, &subject->actual, &again);
            report_finding(subject, &finding, "itself");
        }
        if (subject->verdict->grade == GRADE_FAILED)
            buffer_printf(&subject->notes,
                          "  The bot is not deterministic: run %" PRId64
                          " differs from run 1. If it works on timers,\n"
                          "  try --settle 20ms. Else look for a monotonic clock, /dev/urandom or "
                          "racing threads.\n",
                          run);
        command_log_free(&again);
    }
    return ok;
}

/* The connections of one run have one clock. */
static bool has_shared_process(const struct subject *subject)
{
    const struct connection *const own = subject->connection;

    for (size_t i = 0; i < tape_connection_count(subject->tape); i++) {
        const struct connection *const other = tape_connection_at(subject->tape, i);

        if (other != own && other->controls != 0 && other->bot_name[0] != '\0' &&
            other->clock_origin_us - other->start_us == own->clock_origin_us - own->start_us)
            return true;
    }
    return false;
}

/* Why the tape's own commands may be no fair test of this bot; NULL if they are one. */
static const char *find_unfairness(const struct subject *subject)
{
    const struct connection *const connection = subject->connection;

    if (connection->controls == 0)
        return "This connection was not recorded with 'gbtape capture -- BOT', so the bot then "
               "had\n"
               "  another clock, other random numbers and other timing.";
    if (connection->controls != CONTROL_ALL)
        return "It was recorded with the lockstep, the clock, the seed or the hashes switched off.";
    if (connection->paced_from_us > connection->start_us)
        return "This tape was cut or shrunk, so the bot has missed part of what it saw live.";
    if (has_shared_process(subject))
        return "Live, this bot shared its process, and so its random numbers, with other bots.";
    return NULL;
}

static void note_reasons_to_differ(struct subject *subject)
{
    const char *const unfairness = subject->has_baseline ? NULL : find_unfairness(subject);
    struct buffer *const notes = &subject->notes;

    if (seed_in_use(subject) != subject->expected_seed)
        buffer_printf(notes, "  The expected commands are for seed %" PRId64 ", not %" PRId64 ".\n",
                      subject->expected_seed, seed_in_use(subject));
    if (unfairness != NULL)
        buffer_printf(notes,
                      "  %s\n  It may differ without having changed. Run check with --update to "
                      "save what it does now.\n",
                      unfairness);
    else if (subject->examination->runs > 1)
        buffer_printf(notes,
                      "  It did the same in all %" PRId64 " runs, so it has changed. If that is "
                      "intended, run check with --update.\n",
                      subject->examination->runs);
    else
        buffer_printf(notes, "  If the change is intended, run check with --update. If nothing was "
                             "changed, try --repeat 3.\n");
}

static void compare_with_reference(struct subject *subject)
{
    struct finding finding = finding_between(subject, &subject->expected, &subject->actual);
    const char *const reference = subject->has_baseline ? "the baseline" : "the tape";
    const size_t count = subject->actual.entries.count;

    finding.differences =
        subject->has_baseline
            ? compare_exactly(finding.rules, finding.expected, finding.actual)
            : compare_loosely(finding.rules, finding.expected, finding.actual, subject->batches);
    if (report_finding(subject, &finding, reference))
        note_reasons_to_differ(subject);
    else
        buffer_printf(&subject->verdict->summary, "%zu command%s in %" PRId64 " batches match %s",
                      count, text_plural(count), subject->batches, reference);
}

static bool update_baseline(struct subject *subject, struct error *error)
{
    const size_t count = subject->actual.entries.count;

    if (!baseline_save(subject->baseline_path, subject->connection, seed_in_use(subject),
                       &subject->actual, error))
        return false;
    subject->verdict->grade = GRADE_UPDATED;
    buffer_printf(&subject->verdict->summary, "%zu command%s saved to %s", count,
                  text_plural(count), subject->baseline_path);
    return true;
}

static bool examine(struct subject *subject, struct error *error)
{
    struct verdict *const verdict = subject->verdict;

    subject->expected_seed = subject->connection->seed;
    subject->has_baseline = !subject->examination->updates && file_exists(subject->baseline_path);
    if (subject->has_baseline && !baseline_load(subject->baseline_path, subject->connection,
                                                &subject->expected_seed, &subject->expected, error))
        return false;
    if (subject->bot.seed == BOT_UNSET && subject->expected_seed != subject->connection->seed)
        subject->bot.seed = subject->expected_seed;
    if (!run_bot(subject, &subject->actual, error) || !repeat_runs(subject, error))
        return false;
    if (verdict->grade == GRADE_PASSED && tape_flaw_count(subject->tape) > 0)
        fail_with(subject, "the tape is damaged or has a gap; see 'gbtape verify'");
    if (verdict->grade != GRADE_PASSED)
        return true;
    if (subject->examination->updates)
        return update_baseline(subject, error);
    compare_with_reference(subject);
    return true;
}

void examine_connection(const char *tape_path, int64_t connection,
                        const struct examination *examination, struct verdict *verdict)
{
    const int64_t start_us = clock_monotonic_us();
    struct error error;
    struct subject subject = {
        .examination = examination,
        .bot = examination->bot,
        .verdict = verdict,
        .tape = tape_open(tape_path, &error),
        .baseline_path = baseline_path(tape_path, connection),
    };

    *verdict = (struct verdict){0};
    if (subject.tape != NULL)
        subject.connection = tape_connection(subject.tape, connection, &error);
    if (subject.connection == NULL || !examine(&subject, &error)) {
        verdict->grade = GRADE_ERROR;
        verdict->summary.size = 0;
        text_append_printable(&verdict->summary, span_of(error.text));
    }
    buffer_append(&verdict->details, buffer_span(&subject.notes));
    verdict->duration_us = clock_monotonic_us() - start_us;
    buffer_free(&subject.notes);
    command_log_free(&subject.expected);
    command_log_free(&subject.actual);
    free(subject.baseline_path);
    tape_close(subject.tape);
}

void verdict_free(struct verdict *verdict)
{
    buffer_free(&verdict->summary);
    buffer_free(&verdict->details);
}

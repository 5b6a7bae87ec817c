#include "replay/compare/compare.h"

#include <math.h>

#include "lib/util/interrupt.h"
#include "lib/util/junit.h"
#include "lib/util/log.h"
#include "replay/compare/pair_match.h"
#include "replay/compare/result.h"
#include "replay/rematch/match_series.h"

struct comparison {
    const struct compare_options *options;
    struct tape_folder folder;
    struct played_match matches[COMPARED_BOTS]; /* of the pair that is being taken in */
    struct pairs pairs;
};

static struct conclusion conclude(const struct comparison *comparison)
{
    const struct compare_options *const options = comparison->options;

    return conclusion_draw(&comparison->pairs,
                           (struct conclusion_rules){.margin = options->margin,
                                                     .tape_count = options->plan_count,
                                                     .has_run_out = comparison->pairs.list.count ==
                                                                    (size_t)options->most_pairs,
                                                     .was_stopped = interrupt_requested()});
}

static void show_progress(const struct pairs *pairs, const struct difference *difference)
{
    struct buffer text = {0};

    buffer_printf(&text, "%zu match%s a side", pairs->list.count,
                  pairs->list.count == 1 ? "" : "es");
    if (!isnan(difference->mean))
        buffer_printf(&text, ": the new bot differs by %+.2f", difference->mean);
    if (isfinite(difference->radius))
        buffer_printf(&text, ", give or take %.2f", difference->radius);
    if (pairs_count_broken_off(pairs, NEW_BOT) > 0)
        buffer_printf(&text, "; it has failed in %zu", pairs_count_broken_off(pairs, NEW_BOT));
    log_progress("%s", buffer_text(&text));
    buffer_free(&text);
}

static bool play(void *context, size_t index, struct match_outcome *outcome, struct error *error)
{
    const struct comparison *const comparison = context;

    return pair_match_play(&comparison->folder, index / COMPARED_BOTS,
                           (enum compared_bot)(index % COMPARED_BOTS), outcome, error);
}

static bool take(void *context, size_t index, const struct match_outcome *outcome)
{
    struct comparison *const comparison = context;

    comparison->matches[index % COMPARED_BOTS] = pair_match_take(outcome);
    if (index % COMPARED_BOTS == BASE_BOT)
        return true;
    pairs_add(&comparison->pairs, comparison->matches);
    const struct conclusion conclusion = conclude(comparison);

    show_progress(&comparison->pairs, &conclusion.decision.difference);
    return conclusion.kind == FOUND_NOTHING_YET;
}

static bool play_pairs(struct comparison *comparison, struct error *error)
{
    const struct compare_options *const options = comparison->options;
    struct match_series series = {(size_t)options->most_pairs * COMPARED_BOTS, options->jobs, play,
                                  take, comparison};

    for (enum compared_bot bot = BASE_BOT;
         options->jobs == 0 && series.jobs != 1 && bot < COMPARED_BOTS; bot++)
        series.jobs = match_series_choose_jobs(options->plans[0], &options->bots[bot]);
    const bool ok = match_series_play(&series, error) || interrupt_requested();

    log_clear_status();
    return ok;
}

static bool save_junit(const struct compare_result *result, struct span summary,
                       struct span details, int64_t duration_us, struct error *error)
{
    struct junit junit = {0};
    enum junit_result grade =
        conclusion_is_worse(&result->conclusion) ? JUNIT_FAILURE : JUNIT_PASSED;

    if (conclusion_is_unclear(&result->conclusion))
        grade = JUNIT_ERROR;
    junit_add(&junit,
              (struct junit_case){SPAN("compare"), SPAN("the new bot is no worse than the base"),
                                  grade, summary, details, duration_us});
    return junit_save(&junit, "gbtape compare", result->options->junit_path, error);
}

static bool print_result(const struct compare_result *result, int64_t duration_us,
                         struct error *error)
{
    struct buffer summary = {0};
    struct buffer details = {0};
    struct buffer out = {0};

    buffer_printf(&summary, "%s: ", conclusion_verdict(&result->conclusion));
    result_append_reason(result, &summary);
    result_append_details(result, &details);
    if (result->options->prints_json)
        result_append_json(result, &out);
    else
        buffer_printf(&out, "%s\n%s", buffer_text(&summary), buffer_text(&details));
    buffer_flush(&out, stdout);
    const bool ok =
        result->options->junit_path == NULL ||
        save_junit(result, buffer_span(&summary), buffer_span(&details), duration_us, error);

    buffer_free(&summary);
    buffer_free(&details);
    buffer_free(&out);
    return ok;
}

/* The verdict is printed even if the report cannot be written. */
static bool finish(const struct comparison *comparison, const struct conclusion *conclusion,
                   int64_t start_us, struct error *error)
{
    const struct pairs *const pairs = &comparison->pairs;
    const size_t failed = conclusion->failed_pair;
    const bool has_report = comparison->options->folder != NULL && pairs->list.count > 0;
    struct compare_result result = {comparison->options, pairs, *conclusion,
                                    .was_stopped = interrupt_requested()};

    if (failed != NO_INDEX && pairs->list.items[failed].outcomes[NEW_BOT].has_tape)
        result.failure_tape = tape_folder_path_of(&comparison->folder, failed, NEW_BOT);
    if (has_report)
        result.report = tape_folder_write_report(&comparison->folder, pairs, failed, error);
    const bool ok = print_result(&result, clock_monotonic_us() - start_us, error) &&
                    (!has_report || result.report != NULL);

    free(result.failure_tape);
    free(result.report);
    return ok;
}

static bool check_figure(const struct compare_options *options, struct error *error)
{
    const enum game_type first = options->plans[0]->scenario->rules.type;
    match_figure_list none = {0};

    for (size_t i = 1; options->figure == NULL && i < options->plan_count; i++)
        if (options->plans[i]->scenario->rules.type != first)
            return FAIL(error,
                        "%s and %s are of different game types, which different figures win; "
                        "compare them apart, or give --figure",
                        tape_path(options->plans[0]->tape), tape_path(options->plans[i]->tape));
    const bool ok =
        options->figure == NULL || options->read_figures(NULL, options->figure, &none, error);

    free(none.items);
    return ok;
}

bool compare_run(const struct compare_options *options, enum compare_status *status,
                 struct error *error)
{
    const int64_t start_us = clock_monotonic_us();
    struct comparison comparison = {.options = options};

    interrupt_catch();
    if (!check_figure(options, error) || !tape_folder_open(&comparison.folder, options, error))
        return false;
    const bool has_played = play_pairs(&comparison, error);
    const struct conclusion conclusion = conclude(&comparison);
    const bool ok = has_played && finish(&comparison, &conclusion, start_us, error);

    *status = conclusion_is_worse(&conclusion) ? COMPARE_WORSE : COMPARE_FINE;
    if (conclusion_is_unclear(&conclusion))
        *status = COMPARE_UNCLEAR;
    tape_folder_close(&comparison.folder, comparison.pairs.list.count,
                      has_played ? conclusion.failed_pair : NO_INDEX);
    played_match_free(&comparison.matches[BASE_BOT]);
    pairs_free(&comparison.pairs);
    return ok;
}

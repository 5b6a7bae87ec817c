#include "replay/compare/result.h"

#include <inttypes.h>
#include <math.h>
#include <sqlite3.h>

#include "lib/util/text.h"

enum { MOST_FIGURES_SHOWN = 4 };

const char *result_figure_name(const struct compare_result *result, size_t index)
{
    const struct compare_options *const options = result->options;

    if (index > 0)
        return result->pairs->figures.items[index].figure.name;
    return options->figure != NULL ? options->figure
                                   : match_score_name(options->plans[0]->scenario->rules.type);
}

struct difference result_difference(const struct compare_result *result, size_t index)
{
    const struct pairs *const pairs = result->pairs;

    if (index == 0)
        return result->conclusion.decision.difference;
    return difference_estimate(pairs->figures.items[index].values.items, pairs->list.count,
                               DEFAULT_ERROR_RATE / (double)(pairs->figures.count - 1));
}

static void append_unclear_reason(const struct compare_result *result, struct buffer *out)
{
    const size_t more = result->conclusion.decision.more_matches;

    buffer_printf(out, result->was_stopped ? "it was stopped" : "the matches ran out");
    if (result->conclusion.decision.difference.first.matches < 2)
        buffer_printf(out, " with too few figures to go by; at least %zu more a side are needed",
                      more);
    else
        buffer_printf(out, "; about %zu more a side would decide", more);
}

void result_append_reason(const struct compare_result *result, struct buffer *out)
{
    static const char *const reasons[] = {
        [FOUND_NO_FIGURES] = "in no pair of matches did both bots play through and have the figure",
        [FOUND_IDENTICAL] = "both bots sent the same commands in every match",
        [FOUND_LEVEL] = "any difference is smaller than the margin",
        [FOUND_HIGHER_FIGURE] = "the new bot does better than the base",
        [FOUND_FEWER_FAILURES] = "the new bot plays on where the base does not",
        [FOUND_LOWER_FIGURE] = "the new bot does worse than the base",
        [FOUND_NEW_FAILURES] = "the new bot fails where the base does not",
        [FOUND_TOO_SLOW] = "the new bot would no longer keep up with the real game",
    };
    const size_t count = result->pairs->list.count;

    if (result->conclusion.kind == FOUND_NOTHING_YET)
        append_unclear_reason(result, out);
    else
        buffer_printf(out, "%s", reasons[result->conclusion.kind]);
    buffer_printf(out, " (%zu simulated match%s a side)", count, count == 1 ? "" : "es");
}

/* Enough of them to show the margin, which has the scale of the figure. */
static int decimals_for(double margin)
{
    return margin > 0 ? (int)clamp(1 - floor(log10(margin)), 1, 6) : 2;
}

static void append_deciding_figure(const struct compare_result *result, struct buffer *out)
{
    const struct decision *const decision = &result->conclusion.decision;
    const struct difference *const difference = &decision->difference;
    const int decimals = decimals_for(decision->margin);

    if (difference->first.matches == 0)
        return;
    buffer_printf(out, "  The deciding figure is ");
    text_append_printable(out, span_of(result_figure_name(result, 0)));
    buffer_printf(out, ": %.*f for the new bot, and %.*f for the base.\n", decimals,
                  difference->second.mean, decimals, difference->first.mean);
    if (isfinite(difference->radius) && result->conclusion.kind != FOUND_IDENTICAL)
        buffer_printf(out,
                      "  The true difference is between %+.*f and %+.*f, and the margin is %.*f.\n",
                      decimals, difference->mean - difference->radius, decimals,
                      difference->mean + difference->radius, decimals, decision->margin);
}

static void append_survival(const struct pairs *pairs, struct buffer *out)
{
    size_t survived[COMPARED_BOTS] = {0};

    for (size_t i = 0; i < pairs->list.count; i++)
        for (enum compared_bot bot = BASE_BOT; bot < COMPARED_BOTS; bot++)
            survived[bot] += pairs->list.items[i].outcomes[bot].score.deaths == 0 &&
                             !match_was_broken_off(&pairs->list.items[i].outcomes[bot]);
    buffer_printf(out, "  The new bot came through alive %zu time%s of %zu, and the base %zu.\n",
                  survived[NEW_BOT], text_plural(survived[NEW_BOT]), pairs->list.count,
                  survived[BASE_BOT]);
}

/* By how many radii of its interval that bot is behind the other in a figure. */
static double radii_behind(const struct compare_result *result, size_t index, enum compared_bot bot)
{
    const struct difference difference = result_difference(result, index);
    const bool is_lower_worse = result->pairs->figures.items[index].figure.is_more_better;

    return (is_lower_worse == (bot == NEW_BOT) ? -difference.mean : difference.mean) /
           difference.radius;
}

static void append_sentence(const struct compare_result *result, size_t index,
                            enum compared_bot bot, struct buffer *out)
{
    const struct match_figure *const figure = &result->pairs->figures.items[index].figure;
    const struct difference difference = result_difference(result, index);
    const double means[] = {[BASE_BOT] = difference.first.mean, [NEW_BOT] = difference.second.mean};
    char *const sentence = sqlite3_mprintf(figure->words, means[bot], means[!bot], figure->weapon);

    buffer_printf(out, "    ");
    text_append_printable(out, span_of(sentence != NULL ? sentence : figure->name));
    buffer_push(out, '\n');
    sqlite3_free(sentence);
}

/* The clearest first. */
static void append_weaknesses(const struct compare_result *result, enum compared_bot bot,
                              struct buffer *out)
{
    const size_t count = result->pairs->figures.count;
    double *const radii = xcalloc(count + 1, sizeof *radii);

    for (size_t i = 1; i < count; i++)
        radii[i] = radii_behind(result, i, bot);
    for (size_t shown = 0; shown < MOST_FIGURES_SHOWN; shown++) {
        size_t clearest = 0;

        for (size_t i = 1; i < count; i++)
            clearest = radii[i] > radii[clearest] ? i : clearest;
        if (radii[clearest] <= 1)
            break;
        if (shown == 0)
            buffer_printf(out, bot == NEW_BOT ? "  Where the new bot is behind the base:\n"
                                              : "  Where the base is behind the new bot:\n");
        append_sentence(result, clearest, bot, out);
        radii[clearest] = 0;
    }
    free(radii);
}

static void append_cpu_time(const struct pairs *pairs, enum compared_bot bot, struct buffer *out)
{
    const struct cpu_time time = pairs_cpu_time(pairs, bot);

    if (time.batches == 0)
        return;
    buffer_printf(out, "  CPU time of the %s for a batch: ", bot == NEW_BOT ? "new bot" : "base");
    cpu_time_append(time, out);
    buffer_printf(out, ".\n");
}

static void append_early_end(const struct match_outcome *outcome, const char *who, size_t count,
                             struct buffer *out)
{
    buffer_printf(out, "%s failed or left early in %zu match%s. With seed %" PRId64 ": %.*s\n", who,
                  count, count == 1 ? "" : "es", outcome->seed,
                  SPAN_ARGS(buffer_span(&outcome->summary)));
}

void result_append_new_failure(const struct compare_result *result, struct buffer *out)
{
    const struct pairs *const pairs = result->pairs;

    if (result->conclusion.failed_pair != NO_INDEX) {
        const struct match_outcome *const outcome =
            &pairs->list.items[result->conclusion.failed_pair].outcomes[NEW_BOT];

        append_early_end(outcome, "The new bot", pairs_count_broken_off(pairs, NEW_BOT), out);
        buffer_append(out, buffer_span(&outcome->report));
    }
    if (result->failure_tape != NULL) {
        buffer_printf(out, "  Its tape is ");
        text_append_printable(out, span_of(result->failure_tape));
        buffer_push(out, '\n');
    }
}

static void append_failures(const struct compare_result *result, struct buffer *out)
{
    const struct pairs *const pairs = result->pairs;
    const struct match_outcome *of_base = NULL;
    const struct match_outcome *of_opponent = NULL;
    size_t void_pairs = 0;

    for (size_t i = pairs->list.count; i-- > 0;) {
        const struct match_outcome *const outcomes = pairs->list.items[i].outcomes;

        if (match_was_broken_off(&outcomes[BASE_BOT]))
            of_base = &outcomes[BASE_BOT];
        if (pair_is_void(&pairs->list.items[i])) {
            of_opponent = &outcomes[outcomes[NEW_BOT].failed_bot > 0 ? NEW_BOT : BASE_BOT];
            void_pairs++;
        }
    }
    result_append_new_failure(result, out);
    if (of_base != NULL)
        append_early_end(of_base, "The base", pairs_count_broken_off(pairs, BASE_BOT), out);
    if (of_opponent != NULL)
        append_early_end(of_opponent, "A bot of --against", void_pairs, out);
}

static void append_left_out(const struct compare_result *result, struct buffer *out)
{
    const size_t count = result->pairs->list.count;
    const size_t left_out = count - result->conclusion.decision.difference.first.matches;

    if (left_out > 0 && left_out < count)
        buffer_printf(out,
                      "  The figures leave out %zu pair%s in which a match ended early or lacks "
                      "the figure.\n",
                      left_out, text_plural(left_out));
}

static void append_notes(const struct pairs *pairs, struct buffer *out)
{
    for (size_t i = 0; i < pairs->list.count; i++) {
        if (pairs->list.items[i].outcomes[NEW_BOT].notes.size > 0) {
            buffer_append(out, buffer_span(&pairs->list.items[i].outcomes[NEW_BOT].notes));
            return;
        }
    }
}

void result_append_details(const struct compare_result *result, struct buffer *out)
{
    const struct compare_options *const options = result->options;

    append_deciding_figure(result, out);
    append_left_out(result, out);
    if (options->plans[0]->moment_us != NO_MOMENT)
        append_survival(result->pairs, out);
    append_weaknesses(result, NEW_BOT, out);
    append_weaknesses(result, BASE_BOT, out);
    append_cpu_time(result->pairs, NEW_BOT, out);
    append_cpu_time(result->pairs, BASE_BOT, out);
    append_notes(result->pairs, out);
    append_failures(result, out);
    for (size_t i = 0; i < options->plan_count && (i == 0 || i < result->pairs->list.count); i++) {
        text_append_printable(out, span_of(tape_path(options->plans[i]->tape)));
        buffer_printf(out, ": ");
        match_plan_append_description(options->plans[i], out);
    }
    if (result->report != NULL) {
        buffer_printf(out, "For the coach's advice and moments to watch, open ");
        text_append_printable(out, span_of(result->report));
        buffer_printf(out, "#bot=new\n");
    }
}

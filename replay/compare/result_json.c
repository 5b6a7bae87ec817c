#include <math.h>

#include "lib/util/text.h"
#include "replay/compare/result.h"

/* `before` is the punctuation and the name. JSON has no infinity and no NaN. */
static void append_number(struct buffer *out, const char *before, double number)
{
    buffer_printf(out, isfinite(number) ? "%s%.6g" : "%snull", before, number + 0.0);
}

static void append_text(struct buffer *out, const char *before, const char *text)
{
    buffer_printf(out, "%s", before);
    if (text != NULL)
        text_append_json(out, span_of(text));
    else
        buffer_printf(out, "null");
}

static void append_figures(const struct compare_result *result, struct buffer *out)
{
    buffer_printf(out, "  \"figures\": [");
    for (size_t i = 0; i == 0 || i < result->pairs->figures.count; i++) {
        const struct difference difference = result_difference(result, i);

        append_text(out, i == 0 ? "\n    {\"name\": " : ",\n    {\"name\": ",
                    result_figure_name(result, i));
        append_number(out, ", \"base\": ", difference.first.mean);
        append_number(out, ", \"new\": ", difference.second.mean);
        append_number(out, ", \"low\": ", difference.mean - difference.radius);
        append_number(out, ", \"high\": ", difference.mean + difference.radius);
        buffer_push(out, '}');
    }
    buffer_printf(out, "\n  ],\n");
}

static void append_bot(const struct pairs *pairs, enum compared_bot bot, struct buffer *out)
{
    const struct cpu_time cpu = pairs_cpu_time(pairs, bot);

    buffer_printf(out, "  \"%s\": {\"failures\": %zu", compared_bot_name(bot),
                  pairs_count_broken_off(pairs, bot));
    append_number(out, ", \"cpu_ms_per_batch\": ", cpu_time_mean_ms(cpu));
    buffer_printf(out, ", \"keeps_up\": %s},\n", cpu_time_keeps_up(cpu) ? "true" : "false");
}

static void append_tapes(const struct compare_options *options, struct buffer *out)
{
    buffer_printf(out, "  \"tapes\": [");
    for (size_t i = 0; i < options->plan_count; i++) {
        const struct match_plan *const plan = options->plans[i];

        append_text(out,
                    i == 0 ? "\n    {\"path\": " : ",\n    {\"path\": ", tape_path(plan->tape));
        append_text(out, ", \"map\": ", plan->scenario->level->map);
        append_number(out, ", \"drift\": ", plan->drift.stretches > 0 ? plan->drift.median : NAN);
        buffer_push(out, '}');
    }
    buffer_printf(out, "\n  ],\n");
}

void result_append_json(const struct compare_result *result, struct buffer *out)
{
    const struct conclusion *const conclusion = &result->conclusion;
    struct buffer reason = {0};
    struct buffer failure = {0};

    result_append_reason(result, &reason);
    append_text(out, "{\n  \"verdict\": ", conclusion_verdict(conclusion));
    append_text(out, ",\n  \"reason\": ", buffer_text(&reason));
    buffer_printf(out, ",\n  \"is_simulated\": true,\n  \"matches\": %zu",
                  result->pairs->list.count);
    append_number(out, ",\n  \"more_matches\": ",
                  conclusion->kind == FOUND_NOTHING_YET ? (double)conclusion->decision.more_matches
                                                        : NAN);
    append_number(out, ",\n  \"margin\": ", conclusion->decision.margin);
    buffer_printf(out, ",\n");
    append_figures(result, out);
    append_bot(result->pairs, BASE_BOT, out);
    append_bot(result->pairs, NEW_BOT, out);
    append_tapes(result->options, out);
    result_append_new_failure(result, &failure);
    append_text(out, "  \"failure\": ", failure.size > 0 ? buffer_text(&failure) : NULL);
    append_text(out, ",\n  \"failure_tape\": ", result->failure_tape);
    append_text(out, ",\n  \"report\": ", result->report);
    buffer_printf(out, "\n}\n");
    buffer_free(&reason);
    buffer_free(&failure);
}

#include "replay/fuzz/found_failures.h"

#include <inttypes.h>

#include "lib/util/interrupt.h"
#include "lib/util/junit.h"
#include "lib/util/log.h"
#include "lib/util/text.h"
#include "replay/shrink/shrink.h"

static void describe(struct found_failure *known, const struct failure *failure)
{
    const struct variant *const variant = &known->variant;
    struct buffer *const out = &known->summary;

    out->size = 0;
    buffer_printf(out, variant->count > 0 ? "fails when " : "fails on the tape as it is");
    for (size_t i = 0; i < variant->count; i++) {
        buffer_printf(out, "%s", i > 0 ? ", and " : "");
        mutation_append_description(&variant->mutations[i], out);
    }
    buffer_printf(out, ": the bot ");
    failure_append_summary(failure, out);
}

/* If the bot fails on it in the same way, the variant becomes the discovery's, and so its tape. */
static bool try_variant(struct found_failure *known, struct variant variant, const char *path,
                        struct error *error)
{
    struct variant_result result;
    const bool ok = variant_run(&variant, (struct saving){path, known->signature}, &result, error);

    if (ok && result.signature == known->signature) {
        known->variant = variant;
        known->variant.until_us = result.until_us;
        known->path = known->path ? known->path : xstrdup(path);
        known->report.size = 0;
        buffer_append(&known->report, buffer_span(&result.outcome.bot.report));
        describe(known, &result.outcome.bot.failure);
    }
    variant_result_free(&result);
    return ok;
}

static bool find_cause(struct found_failure *known, const char *path, struct error *error)
{
    bool ok = try_variant(known, known->variant, path, error);

    for (size_t i = known->variant.count;
         ok && known->path != NULL && i-- > 0 && !interrupt_requested();) {
        struct variant without = known->variant;

        array_close_up(without.mutations, &without.count, i, 1, sizeof *without.mutations);
        ok = try_variant(known, without, path, error);
    }
    return ok;
}

bool found_failures_add(struct found_failures *found, const struct variant *variant,
                        uint32_t signature, const struct failure *failure, struct error *error)
{
    size_t index = 0;

    while (index < found->list.count && found->list.items[index].signature != signature)
        index++;
    if (index == found->list.count)
        ARRAY_PUSH(&found->list, (struct found_failure){.signature = signature});
    struct found_failure *const known = &found->list.items[index];
    known->runs++;
    if (known->path != NULL)
        return true;
    char *const path = xasprintf("%s/failure-%08" PRIx32 ".db", found->folder, signature);
    known->variant = *variant;
    describe(known, failure);
    const bool ok = find_cause(known, path, error);
    if (ok && known->path != NULL)
        log_note("found %s: %s", path, buffer_text(&known->summary));
    free(path);
    return ok;
}

bool found_failures_blame(const struct found_failures *found, size_t kind)
{
    for (size_t i = 0; i < found->list.count; i++) {
        const struct variant *const variant = &found->list.items[i].variant;

        if (variant->count == 1 && variant->mutations[0].kind == kind)
            return true;
    }
    return false;
}

/* If it cannot be shrunk, it stays as it is. */
static void shrink_tape(const struct found_failure *known, size_t jobs, int64_t time_us)
{
    struct shrink_options options = {
        known->path,      .replaces = true,
        .jobs = jobs,     .deadline_us = clock_monotonic_us() + time_us,
        .is_quiet = true, .bot = known->variant.input->bot};
    struct error error;
    struct tape *const tape = tape_open(known->path, &error);

    options.bot.seed = BOT_UNSET;
    if ((tape == NULL || !shrink_run(tape, &options, &error)) && !interrupt_requested())
        log_warning("%s stays as it is: %s", known->path, error.text);
    tape_close(tape);
}

void found_failures_shrink(const struct found_failures *found, size_t jobs, int64_t time_each_us)
{
    for (size_t i = 0; i < found->list.count && time_each_us > 0; i++)
        if (found->list.items[i].path != NULL && !interrupt_requested())
            shrink_tape(&found->list.items[i], jobs, time_each_us);
}

static void append_details(const struct found_failure *known, struct buffer *out)
{
    buffer_append(out, buffer_span(&known->report));
    buffer_printf(out, "  It failed so in %zu run%s", known->runs, text_plural(known->runs));
    if (known->path == NULL) {
        buffer_printf(out, ", but not when that was repeated, so there is no tape.\n");
        return;
    }
    struct bot_options bot = known->variant.input->bot;
    bot.seed = BOT_UNSET; /* it is on the tape */
    buffer_printf(out, ". To see it again:\n");
    bot.append_replay_command(&bot, known->path, SPAN(""), out);
}

void found_failures_print(const struct found_failures *found)
{
    struct buffer out = {0};

    for (size_t i = 0; i < found->list.count; i++) {
        buffer_printf(&out, "FAIL: %.*s\n", SPAN_ARGS(buffer_span(&found->list.items[i].summary)));
        append_details(&found->list.items[i], &out);
    }
    buffer_flush(&out, stdout);
    buffer_free(&out);
}

bool found_failures_save_junit(const struct found_failures *found, const char *path,
                               struct error *error)
{
    struct junit junit = {0};
    struct buffer details = {0};

    if (found->list.count == 0)
        junit_add(&junit, (struct junit_case){SPAN("fuzz"), .name = SPAN("no failure")});
    for (size_t i = 0; i < found->list.count; i++) {
        const struct found_failure *const known = &found->list.items[i];
        char name[32];

        snprintf(name, sizeof name, "failure-%08" PRIx32, known->signature);
        details.size = 0;
        append_details(known, &details);
        junit_add(&junit, (struct junit_case){SPAN("fuzz"), span_of(name), JUNIT_FAILURE,
                                              buffer_span(&known->summary),
                                              .details = buffer_span(&details)});
    }
    buffer_free(&details);
    return junit_save(&junit, "gbtape fuzz", path, error);
}

void found_failures_free(struct found_failures *found)
{
    for (size_t i = 0; i < found->list.count; i++) {
        free(found->list.items[i].path);
        buffer_free(&found->list.items[i].summary);
        buffer_free(&found->list.items[i].report);
    }
    free(found->list.items);
}

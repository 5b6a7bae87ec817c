#include "replay/fuzz/found_failures.h"

#include <inttypes.h>

#include "lib/util/interrupt.h"
#include "lib/util/junit.h"
#include "lib/util/log.h"
#include "lib/util/text.h"
#include "replay/shrink/shrink.h"

static void describe(struct discovery *discovery, const struct failure *failure)
{
    const struct variant *const variant = &discovery->variant;
    struct buffer *const out = &discovery->summary;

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
static bool try_variant(struct discovery *discovery, struct variant variant, const char *path,
                        struct error *error)
{
    struct variant_result result;
    const bool ok =
        variant_run(&variant, (struct saving){path, discovery->signature}, &result, error);

    if (ok && result.signature == discovery->signature) {
        discovery->variant = variant;
        discovery->variant.until_us = result.until_us;
        discovery->path = discovery->path ? discovery->path : xstrdup(path);
        discovery->report.size = 0;
        buffer_append(&discovery->report, buffer_span(&result.trial.failure_report));
        describe(discovery, &result.trial.failure);
    }
    variant_result_free(&result);
    return ok;
}

static bool find_cause(struct discovery *discovery, const char *path, struct error *error)
{
    bool ok = try_variant(discovery, discovery->variant, path, error);

    for (size_t i = discovery->variant.count;
         ok && discovery->path != NULL && i-- > 0 && !interrupt_requested();) {
        struct variant without = discovery->variant;

        array_close_up(without.mutations, &without.count, i, 1, sizeof *without.mutations);
        ok = try_variant(discovery, without, path, error);
    }
    return ok;
}

bool discoveries_add(struct discoveries *discoveries, const struct variant *variant,
                     uint32_t signature, const struct failure *failure, struct error *error)
{
    size_t index = 0;

    while (index < discoveries->list.count && discoveries->list.items[index].signature != signature)
        index++;
    if (index == discoveries->list.count)
        ARRAY_PUSH(&discoveries->list, (struct discovery){.signature = signature});
    struct discovery *const discovery = &discoveries->list.items[index];
    discovery->runs++;
    if (discovery->path != NULL)
        return true;
    char *const path = xasprintf("%s/failure-%08" PRIx32 ".db", discoveries->folder, signature);
    discovery->variant = *variant;
    describe(discovery, failure);
    const bool ok = find_cause(discovery, path, error);
    if (ok && discovery->path != NULL)
        log_note("found %s: %s", path, buffer_text(&discovery->summary));
    free(path);
    return ok;
}

bool discoveries_blame(const struct discoveries *discoveries, size_t kind)
{
    for (size_t i = 0; i < discoveries->list.count; i++) {
        const struct variant *const variant = &discoveries->list.items[i].variant;

        if (variant->count == 1 && variant->mutations[0].kind == kind)
            return true;
    }
    return false;
}

/* If it cannot be shrunk, it stays as it is. */
static void shrink_tape(const struct discovery *discovery, size_t jobs, int64_t time_us)
{
    struct shrink_options options = {
        discovery->path,  .replaces = true,
        .jobs = jobs,     .deadline_us = clock_monotonic_us() + time_us,
        .is_quiet = true, .bot = discovery->variant.subject->bot};
    struct error error;
    struct tape *const tape = tape_open(discovery->path, &error);

    options.bot.seed = BOT_UNSET;
    if ((tape == NULL || !shrink_run(tape, &options, &error)) && !interrupt_requested())
        log_warning("%s stays as it is: %s", discovery->path, error.text);
    tape_close(tape);
}

void discoveries_shrink(const struct discoveries *discoveries, size_t jobs, int64_t time_each_us)
{
    for (size_t i = 0; i < discoveries->list.count && time_each_us > 0; i++)
        if (discoveries->list.items[i].path != NULL && !interrupt_requested())
            shrink_tape(&discoveries->list.items[i], jobs, time_each_us);
}

static void append_details(const struct discovery *discovery, struct buffer *out)
{
    buffer_append(out, buffer_span(&discovery->report));
    buffer_printf(out, "  It failed so in %zu run%s", discovery->runs,
                  text_plural(discovery->runs));
    if (discovery->path == NULL) {
        buffer_printf(out, ", but not when that was repeated, so there is no tape.\n");
        return;
    }
    buffer_printf(out, ". To see it again:\n    gbtape replay ");
    text_append_shell(out, span_of(discovery->path));
    buffer_printf(out, " --");
    for (char *const *word = discovery->variant.subject->bot.command; *word != NULL; word++) {
        buffer_push(out, ' ');
        text_append_shell(out, span_of(*word));
    }
    buffer_push(out, '\n');
}

void discoveries_print(const struct discoveries *discoveries)
{
    struct buffer out = {0};

    for (size_t i = 0; i < discoveries->list.count; i++) {
        buffer_printf(&out, "FAIL: %.*s\n",
                      SPAN_ARGS(buffer_span(&discoveries->list.items[i].summary)));
        append_details(&discoveries->list.items[i], &out);
    }
    buffer_flush(&out, stdout);
    buffer_free(&out);
}

bool discoveries_save_junit(const struct discoveries *discoveries, const char *path,
                            struct error *error)
{
    struct junit junit = {0};
    struct buffer details = {0};

    if (discoveries->list.count == 0)
        junit_add(&junit, (struct junit_case){SPAN("fuzz"), .name = SPAN("no failure")});
    for (size_t i = 0; i < discoveries->list.count; i++) {
        const struct discovery *const discovery = &discoveries->list.items[i];
        char name[32];

        snprintf(name, sizeof name, "failure-%08" PRIx32, discovery->signature);
        details.size = 0;
        append_details(discovery, &details);
        junit_add(&junit, (struct junit_case){SPAN("fuzz"), span_of(name), JUNIT_FAILURE,
                                              buffer_span(&discovery->summary),
                                              .details = buffer_span(&details)});
    }
    buffer_free(&details);
    return junit_save(&junit, "gbtape fuzz", path, error);
}

void discoveries_free(struct discoveries *discoveries)
{
    for (size_t i = 0; i < discoveries->list.count; i++) {
        free(discoveries->list.items[i].path);
        buffer_free(&discoveries->list.items[i].summary);
        buffer_free(&discoveries->list.items[i].report);
    }
    free(discoveries->list.items);
}

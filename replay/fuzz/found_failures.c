#include "replay/fuzz/found_failures.h"

#include <inttypes.h>

#include "lib/util/file.h"
#include "lib/util/interrupt.h"
#include "lib/util/junit.h"
#include "lib/util/log.h"
#include "lib/util/text.h"
#include "replay/shrink/shrink.h"

#define WHOLE_TAPES "/whole"

static void describe(struct found_failure *known)
{
    const struct variant *const variant = &known->variant;
    struct buffer *const out = &known->summary;

    out->size = 0;
    if (variant->seed == BOT_UNSET)
        buffer_printf(out, "fails on the tape as it is");
    else if (variant->count == 0)
        buffer_printf(out, "fails %s %" PRId64,
                      variant->is_in_world ? "in a simulated match with seed" : "when the seed is",
                      variant->seed);
    for (size_t i = 0; i < variant->count; i++)
        buffer_printf(out, "%s%s", i > 0 ? ", and " : "fails when ",
                      variant->mutations[i].kind->description);
    buffer_printf(out, ": the bot ");
    failure_append_summary(&known->bot.failure, out);
}

/* If the bot fails on it in the same way, the variant becomes the failure's, and so its tape. */
static bool try_variant(struct found_failure *known, struct variant variant, const char *path,
                        struct error *error)
{
    struct variant_result result;
    const bool ok = variant_run(&variant, (struct saving){path, known->signature}, &result, error);

    if (ok && result.signature == known->signature) {
        known->variant = variant;
        known->variant.length_us = result.length_us;
        known->repeat = REPEAT_FAILED;
        bot_outcome_free(&known->bot);
        known->bot = result.bot;
        result.bot = (struct bot_outcome){0};
    } else if (ok && known->repeat == REPEAT_UNTRIED) {
        known->repeat = REPEAT_PASSED;
    }
    variant_result_free(&result);
    return ok;
}

/* Takes away the mutations, the world and the seed, for as long as the bot still fails. */
static bool find_cause(struct found_failure *known, const char *path, struct error *error)
{
    const struct variant *const best = &known->variant;
    bool ok = try_variant(known, *best, path, error);

    if (!ok || known->repeat != REPEAT_FAILED)
        return ok;
    for (size_t i = best->count; ok && i-- > 0;) {
        struct variant without = *best;

        array_close_up(without.mutations, &without.count, i, 1, sizeof *without.mutations);
        ok = try_variant(known, without, path, error);
    }
    if (ok && best->count == 0 && best->is_in_world)
        ok = try_variant(known, (struct variant){best->input, .seed = best->seed}, path, error);
    if (ok && best->count == 0 && !best->is_in_world && best->seed != BOT_UNSET)
        ok = try_variant(known, (struct variant){best->input, .seed = BOT_UNSET}, path, error);
    return ok;
}

static char *path_of(const struct found_failures *found, const char *subfolder, uint32_t signature)
{
    return xasprintf("%s%s/failure-%08" PRIx32 ".db", found->folder, subfolder, signature);
}

/* The copy is the one to be shrunk. */
static bool copy_whole_tape(const struct found_failures *found, struct found_failure *known,
                            const char *whole_path, struct error *error)
{
    char *const path = path_of(found, "", known->signature);
    struct buffer contents = {0};

    if (file_read(whole_path, &contents, error) &&
        file_replace(path, buffer_span(&contents), error))
        known->path = path;
    else
        free(path);
    buffer_free(&contents);
    return known->path != NULL;
}

static bool explain_and_save(const struct found_failures *found, struct found_failure *known,
                             struct error *error)
{
    char *const folder = xasprintf("%s" WHOLE_TAPES, found->folder);
    char *const path = path_of(found, WHOLE_TAPES, known->signature);
    struct error later;
    bool ok = file_make_folder(folder, error) && find_cause(known, path, error);

    describe(known);
    if (known->repeat == REPEAT_FAILED)
        ok &= copy_whole_tape(found, known, path, ok ? error : &later);
    if (known->path != NULL)
        log_note("found %s: %s", known->path, buffer_text(&known->summary));
    free(folder);
    free(path);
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
    known->variant = *variant;
    known->bot.failure = *failure;
    known->repeat = REPEAT_UNTRIED;
    return explain_and_save(found, known, error);
}

bool found_failures_blame(const struct found_failures *found, const struct mutation_kind *kind)
{
    for (size_t i = 0; i < found->list.count; i++) {
        const struct variant *const variant = &found->list.items[i].variant;

        if (variant->count == 1 && variant->mutations[0].kind == kind)
            return true;
    }
    return false;
}

static bool shrink_tape(const struct found_failure *known, size_t jobs, int64_t time_us,
                        struct error *error)
{
    struct shrink_options options = {
        known->path,      .replaces = true,
        .jobs = jobs,     .deadline_us = clock_monotonic_us() + time_us,
        .is_quiet = true, .bot = known->variant.input->bot};
    struct tape *const tape = tape_open(known->path, error);

    options.bot.seed = BOT_UNSET;
    /* With a pattern, shrink would look for that and not for this failure. */
    if (!known->bot.has_matched)
        options.bot.pattern = NULL;
    const bool ok = (tape != NULL && shrink_run(tape, &options, error)) || interrupt_requested();
    /* A bot whose threads race may pass now and then. */
    const bool has_passed =
        !ok && span_starts_with(span_of(error->text), SPAN("nothing to shrink"));

    if (has_passed)
        log_warning("%s stays as it is: %s", known->path, error->text);
    tape_close(tape);
    return ok || has_passed;
}

bool found_failures_shrink(const struct found_failures *found, size_t jobs, int64_t time_each_us,
                           struct error *error)
{
    for (size_t i = 0; i < found->list.count && time_each_us > 0 && !interrupt_requested(); i++)
        if (found->list.items[i].path != NULL &&
            !shrink_tape(&found->list.items[i], jobs, time_each_us, error))
            return false;
    return true;
}

void found_failures_keep_files(struct found_failures *found)
{
    for (size_t i = 0; i < found->list.count; i++) {
        struct bot_outcome *const bot = &found->list.items[i].bot;

        bot_outcome_keep_files(bot, &bot->report);
    }
}

static void append_details(const struct found_failure *known, struct buffer *out)
{
    buffer_append(out, buffer_span(&known->bot.report));
    buffer_printf(out, "  It failed so in %zu run%s", known->runs, text_plural(known->runs));
    if (known->path == NULL) {
        buffer_printf(out, known->repeat == REPEAT_PASSED
                               ? ", but not when that was repeated, so there is no tape.\n"
                               : ". fuzz had to stop before it had saved a tape.\n");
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
        bot_outcome_free(&found->list.items[i].bot);
    }
    free(found->list.items);
}

#include "replay/check/reference.h"

#include "lib/util/clock.h"
#include "lib/util/file.h"
#include "lib/util/text.h"

void reference_open(struct reference *reference, const struct tape *tape,
                    const struct connection_group *group)
{
    *reference = (struct reference){
        .tape = tape,
        .group = group,
        .seed = group->run.seed,
        .is_of_release_1 = group->run.controls != 0 && group->run.id == 0 &&
                           !(group->run.controls & CONTROL_VIRTUAL_TIME),
    };
}

static char *path_of(const struct reference *reference, size_t index)
{
    return baseline_path(tape_path(reference->tape), reference->group->connections.items[index].id);
}

static bool add_baseline(struct reference *reference, size_t index, struct error *error)
{
    char *const path = path_of(reference, index);
    struct baseline baseline = {0};
    bool ok = (file_exists(path) || FAIL(error,
                                         "%s is missing, though other connections that are "
                                         "played with it have baselines",
                                         path)) &&
              baseline_load(path, &reference->group->connections.items[index], &baseline, error);

    if (index == 0) {
        reference->seed = baseline.seed;
        reference->is_of_release_1 = baseline.is_of_release_1;
    } else if (ok && (baseline.seed != reference->seed ||
                      baseline.is_of_release_1 != reference->is_of_release_1)) {
        ok = FAIL(error, "%s was not saved together with the others; --update replaces them all",
                  path);
    }
    ARRAY_PUSH(&reference->baselines, baseline);
    free(path);
    return ok;
}

/* Without it the bot would be held to the tape, which may be much less strict. */
static bool has_no_orphan(const struct reference *reference, size_t index, struct error *error)
{
    char *const orphan = baseline_find_orphan(tape_path(reference->tape),
                                              &reference->group->connections.items[index]);
    char *const path = path_of(reference, index);
    const bool ok = orphan == NULL || FAIL(error,
                                           "%s is a baseline of this recording, left behind when "
                                           "the tape was renamed; rename it to %s, or remove it",
                                           orphan, path);

    free(orphan);
    free(path);
    return ok;
}

bool reference_load_baselines(struct reference *reference, struct error *error)
{
    const size_t count = reference->group->connections.count;
    bool has_any = false;
    bool ok = true;

    for (size_t i = 0; i < count; i++) {
        char *const path = path_of(reference, i);

        has_any |= file_exists(path);
        free(path);
    }
    for (size_t i = 0; !has_any && ok && i < count; i++)
        ok = has_no_orphan(reference, i, error);
    for (size_t i = 0; has_any && ok && i < count; i++)
        ok = add_baseline(reference, i, error);
    return ok;
}

void reference_load_baselines_to_replace(struct reference *reference)
{
    struct error unused;

    if (reference_load_baselines(reference, &unused) && reference->baselines.count > 0 &&
        reference->baselines.items[0].has_settings)
        return;
    reference_free(reference);
    reference_open(reference, reference->tape, reference->group);
}

bool reference_save(const struct reference *reference, const struct bot_run *run, int64_t seed,
                    struct buffer *names, struct error *error)
{
    const size_t count = run->results.count;
    bool ok = true;

    for (size_t i = 0; ok && i < count; i++) {
        char *const path = path_of(reference, i);

        ok = baseline_save(path, &reference->group->connections.items[i],
                           &(struct baseline){.seed = seed,
                                              .settings = run->settings,
                                              .commands = run->results.items[i].live},
                           error);
        if (i == 0)
            text_append_printable(names, span_of(path));
        free(path);
    }
    if (count > 1)
        buffer_printf(names, " and %zu more", count - 1);
    return ok;
}

const char *reference_name(const struct reference *reference)
{
    return reference->baselines.count > 0 ? "the baseline" : "the tape";
}

const struct command_log *reference_commands(const struct reference *reference, size_t index,
                                             const struct bot_run *run)
{
    return reference->baselines.count > 0 ? &reference->baselines.items[index].commands
                                          : &run->results.items[index].recorded;
}

static bool is_cut(const struct connection_group *group)
{
    for (size_t i = 0; i < group->connections.count; i++)
        if (group->connections.items[i].paced_from_us > group->connections.items[i].start_us)
            return true;
    return false;
}

struct doubt reference_doubt(const struct reference *reference, const struct run_setup *setup,
                             const struct bot_run *run)
{
    const struct run *const recorded = &reference->group->run;

    if (reference->baselines.count > 0)
        return (struct doubt){NEVER, NULL};
    if (is_cut(reference->group))
        return (struct doubt){0,
                              "the tape was cut, so the bot has missed part of what it saw live"};
    if (setup->unrepeatable_us != NEVER && setup->unrepeatable_us <= run->bot.missed_timing_us)
        return (struct doubt){setup->unrepeatable_us, setup->unrepeatable_reason};
    if (recorded->id != 0 && recorded->controls != CONTROL_ALL)
        return (struct doubt){
            0, "it was recorded without the lockstep, the clock, the seed or the hashes in force"};
    return (struct doubt){run->bot.missed_timing_us,
                          "the bot thought for long there, and this time made other calls "
                          "meanwhile, so its timing could not be repeated"};
}

/* The first batch in which a command that the tape lacks may just have come too late for it. */
static int64_t first_unfinished_batch(const struct reference *reference, size_t index,
                                      const struct play_result *result, bool is_exact)
{
    const struct connection_group *const group = reference->group;
    const int64_t last_recorded =
        result->recorded.entries.count > 0 ? ARRAY_LAST(&result->recorded.entries).batch : 0;

    /* The recorded bot had failed, and a mended one plays on. */
    if (group->run.failure[0] != '\0')
        return last_recorded;
    if (is_exact && strcmp(group->connections.items[index].ending, ENDING_CLOSE) == 0)
        return INT64_MAX;
    return result->batches > 0 ? result->batches : INT64_MAX;
}

difference_list reference_compare(const struct reference *reference, size_t index,
                                  const struct match_rules *rules, const struct bot_run *run)
{
    const struct play_result *const result = &run->results.items[index];
    const struct command_log *const expected = reference_commands(reference, index, run);
    const struct run *const recorded = &reference->group->run;
    const bool is_exact = recorded->id != 0 && recorded->controls == CONTROL_ALL &&
                          run->settings.controls == CONTROL_ALL && !is_cut(reference->group);

    if (reference->baselines.count > 0)
        return differences_find_exact(rules, expected, &result->live);
    difference_list differences = (is_exact ? differences_find_exact : differences_find_loose)(
        rules, expected, &result->live);
    differences_allow_additions(&differences,
                                first_unfinished_batch(reference, index, result, is_exact));
    return differences;
}

void reference_free(struct reference *reference)
{
    for (size_t i = 0; i < reference->baselines.count; i++)
        command_log_free(&reference->baselines.items[i].commands);
    free(reference->baselines.items);
}

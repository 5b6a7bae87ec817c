#include "replay/check/reference.h"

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
    for (size_t i = 0; has_any && ok && i < count; i++)
        ok = add_baseline(reference, i, error);
    return ok;
}

bool reference_save(const struct reference *reference, const struct bot_run *outcome, int64_t seed,
                    struct buffer *names, struct error *error)
{
    const size_t count = outcome->results.count;
    bool ok = true;

    for (size_t i = 0; ok && i < count; i++) {
        char *const path = path_of(reference, i);

        ok = baseline_save(
            path, &reference->group->connections.items[i],
            &(struct baseline){.seed = seed, .commands = outcome->results.items[i].live}, error);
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
                                             const struct play_result *result)
{
    return reference->baselines.count > 0 ? &reference->baselines.items[index].commands
                                          : &result->recorded;
}

const char *reference_unfairness(const struct reference *reference)
{
    const struct connection_group *const group = reference->group;

    if (reference->baselines.count > 0)
        return NULL;
    if (group->run.id == 0 && group->run.controls == 0)
        return "This connection was not recorded with 'gbtape capture -- BOT', so the bot then "
               "had\n  another clock, other random numbers and other timing.";
    if (group->run.controls != CONTROL_ALL)
        return "It was recorded without the lockstep, the clock, the seed or the hashes in force.";
    for (size_t i = 0; i < group->connections.count; i++)
        if (group->connections.items[i].paced_from_us > group->connections.items[i].start_us)
            return "This tape was cut or shrunk, so the bot has missed part of what it saw live.";
    return NULL;
}

difference_list reference_compare(const struct reference *reference, size_t index,
                                  const struct bot_options *bot, const struct match_rules *rules,
                                  const struct play_result *result)
{
    const struct command_log *const expected = reference_commands(reference, index, result);
    const char *const ending = reference->group->connections.items[index].ending;
    const bool has_timing_of_tape = reference->group->run.id != 0 && bot->controls == CONTROL_ALL &&
                                    reference_unfairness(reference) == NULL;

    if (reference->baselines.count == 0 && !has_timing_of_tape)
        return compare_loosely(rules, expected, &result->live, result->batches);

    difference_list differences = compare_exactly(rules, expected, &result->live);
    /* The recording may have stopped before the bot had answered the last batch. */
    const bool may_be_cut_off =
        reference->baselines.count == 0 && strcmp(ending, ENDING_CLOSE) != 0;
    while (may_be_cut_off && differences.count > 0 &&
           ARRAY_LAST(&differences).expected == NO_COMMAND &&
           ARRAY_LAST(&differences).batch == result->batches)
        differences.count--;
    return differences;
}

void reference_free(struct reference *reference)
{
    for (size_t i = 0; i < reference->baselines.count; i++)
        command_log_free(&reference->baselines.items[i].commands);
    free(reference->baselines.items);
}

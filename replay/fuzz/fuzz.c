#include "replay/fuzz/fuzz.h"

#include <assert.h>
#include <inttypes.h>

#include "lib/util/file.h"
#include "lib/util/interrupt.h"
#include "lib/util/log.h"
#include "lib/util/text.h"
#include "lib/util/workers.h"
#include "replay/fuzz/found_failures.h"
#include "replay/rematch/match_series.h"

/*
 * A run is planned from the results of all but this many before it, and results are taken in
 * order. So a seed gives the same runs on any number of cores.
 */
enum { RUNS_AHEAD = 32 };

enum { SEED_COUNT = 1000000000 };

/* What a worker sends. The traits of the bot's behaviour follow. */
struct answer {
    bool ok;
    struct error error;
    uint32_t signature;
    struct failure failure;
};

struct slot {
    struct variant variant;
    bool is_done;
    struct buffer answer;
};

struct fuzzer {
    const struct fuzz_options *options;
    ARRAY(struct tape *) tapes;
    ARRAY(struct fuzz_input) inputs;
    size_t jobs;
    struct rng rng;
    ARRAY(struct variant) kept; /* those that drew new behaviour */
    struct behaviour seen;
    struct found_failures found;
    struct slot slots[RUNS_AHEAD];
    size_t kinds_planned;
    size_t planned;
    size_t started;
    size_t taken;
};

static bool load_tape(struct fuzzer *fuzzer, const char *path, struct error *error)
{
    struct tape *const tape = tape_open(path, error);
    connection_group_list groups = {0};

    if (tape == NULL)
        return false;
    ARRAY_PUSH(&fuzzer->tapes, tape);
    bool ok = connection_groups_choose(tape, &fuzzer->options->choice,
                                       (struct connection_group_rules){.is_for_a_bot = true},
                                       &groups, error);

    tape_close_file(tape);
    while (ok && groups.count > 0) {
        struct fuzz_input input = {tape, groups.items[0], .bot = fuzzer->options->bot};

        ARRAY_REMOVE(&groups, 0, 1);
        ok = fuzz_input_load(&input, fuzzer->inputs.count > 0 ? &ARRAY_LAST(&fuzzer->inputs) : NULL,
                             error);
        ARRAY_PUSH(&fuzzer->inputs, input);
    }
    connection_groups_free(&groups);
    return ok;
}

/* Early times are likelier, since the run must get there first. */
static struct mutation make_mutation(struct fuzzer *fuzzer, const struct variant *variant,
                                     const struct mutation_kind *kind)
{
    const double fraction = rng_fraction(&fuzzer->rng);
    const double length_us = (double)fuzz_input_length_us(variant->input, variant->is_in_world);

    return (struct mutation){kind, (int64_t)(fraction * fraction * length_us),
                             rng_next(&fuzzer->rng)};
}

/* One that is known to fail would mostly hide what else there is. */
static const struct mutation_kind *choose_kind(struct fuzzer *fuzzer, const struct variant *variant)
{
    enum { TRIES = 3 };

    for (int tries = 0;;) {
        const struct mutation_kind *const kind =
            &mutation_kinds[rng_below(&fuzzer->rng, mutation_kind_count)];

        if (fuzz_input_allows(variant->input, kind, variant->is_in_world) &&
            (++tries == TRIES || !found_failures_blame(&fuzzer->found, kind)))
            return kind;
    }
}

/* A tape has what the world lacks, such as sounds and people, so some runs stay on it. */
static struct variant plan_at_random(struct fuzzer *fuzzer)
{
    enum { ONE_ON_THE_TAPE_IN = 4, MOST_AT_ONCE = 3 };
    struct rng *const rng = &fuzzer->rng;
    struct variant variant = {.input = &fuzzer->inputs.items[rng_below(rng, fuzzer->inputs.count)]};

    variant.is_in_world =
        rng_below(rng, ONE_ON_THE_TAPE_IN) > 0 && fuzz_input_has_world(variant.input);
    if (fuzzer->kept.count > 0 && rng_below(rng, 2) == 0)
        variant = fuzzer->kept.items[rng_below(rng, fuzzer->kept.count)];
    for (size_t more = rng_below(rng, MOST_AT_ONCE + 1); more > 0; more--) {
        const size_t index =
            variant.count < MOST_MUTATIONS ? variant.count++ : rng_below(rng, MOST_MUTATIONS);

        variant.mutations[index] = make_mutation(fuzzer, &variant, choose_kind(fuzzer, &variant));
    }
    return variant;
}

/* In the world if that can be. False once every kind has had its run. */
static bool plan_next_kind(struct fuzzer *fuzzer, struct variant *variant)
{
    while (fuzzer->kinds_planned < mutation_kind_count) {
        const struct mutation_kind *const kind = &mutation_kinds[fuzzer->kinds_planned++];

        variant->is_in_world =
            fuzz_input_has_world(variant->input) && fuzz_input_allows(variant->input, kind, true);
        if (fuzz_input_allows(variant->input, kind, variant->is_in_world)) {
            variant->mutations[variant->count++] = make_mutation(fuzzer, variant, kind);
            return true;
        }
    }
    return false;
}

/* First each input as it is, then each with only a seed, each kind of mutation alone, and any. */
static struct variant plan(struct fuzzer *fuzzer, size_t number)
{
    const size_t count = fuzzer->inputs.count;

    assert(count > 0);
    struct variant variant = {&fuzzer->inputs.items[number % count], .seed = BOT_UNSET};

    if (number < count)
        return variant;
    if (number < 2 * count)
        variant.is_in_world = fuzz_input_has_world(variant.input);
    else if (!plan_next_kind(fuzzer, &variant))
        variant = plan_at_random(fuzzer);
    variant.seed = (int64_t)rng_below(&fuzzer->rng, SEED_COUNT);
    return variant;
}

static void work(void *context, size_t number, struct buffer *out)
{
    const struct fuzzer *const fuzzer = context;
    struct variant_result result;
    struct answer answer = {0};

    answer.ok = variant_run(&fuzzer->slots[number % RUNS_AHEAD].variant, (struct saving){0},
                            &result, &answer.error);
    answer.signature = result.signature;
    answer.failure = result.bot.failure;
    buffer_append(out, (struct span){(const char *)&answer, sizeof answer});
    buffer_append(out, (struct span){(const char *)result.behaviour.traits.items,
                                     result.behaviour.traits.count * sizeof(uint64_t)});
    variant_result_free(&result);
}

static bool cannot_play_the_tape(const struct variant *variant, enum failure_kind kind)
{
    return variant->seed == BOT_UNSET &&
           (kind == FAILURE_NEVER_CONNECTED || kind == FAILURE_TOO_FEW_CONNECTIONS ||
            kind == FAILURE_TOO_MANY_CONNECTIONS);
}

/* The bot may need something of a real server that the world lacks, which is no bug. */
static bool cannot_play_in_world(struct fuzzer *fuzzer, const struct variant *variant,
                                 const struct failure *failure)
{
    struct fuzz_input *const input = &fuzzer->inputs.items[variant->input - fuzzer->inputs.items];

    if (variant->is_in_world && variant->count == 0 && failure->awaited != NULL &&
        !input->avoids_world) {
        log_note(
            "only seeds, networks and attributes are varied: the bot does not join a simulated "
            "match of %s; see why with 'gbtape rematch'",
            tape_path(input->tape));
        input->avoids_world = true;
    }
    return variant->is_in_world && input->avoids_world;
}

static bool take_answer(struct fuzzer *fuzzer, const struct slot *slot, struct error *error)
{
    struct span bytes = buffer_span(&slot->answer);
    struct answer answer;
    bool is_new = false;

    if (bytes.size < sizeof answer)
        return FAIL(error, "a process that ran the bot failed");
    memcpy(&answer, bytes.data, sizeof answer);
    if (!answer.ok)
        return FAIL(error, "%s", answer.error.text);
    if (cannot_play_the_tape(&slot->variant, answer.failure.kind)) {
        struct buffer summary = {0};

        failure_append_summary(&answer.failure, &summary);
        error_set(error, "nothing to vary: on %s the bot %s; see why with 'gbtape replay'",
                  tape_path(slot->variant.input->tape), buffer_text(&summary));
        buffer_free(&summary);
        return false;
    }
    if (cannot_play_in_world(fuzzer, &slot->variant, &answer.failure))
        return true;
    if (answer.signature != 0)
        return found_failures_add(&fuzzer->found, &slot->variant, answer.signature, &answer.failure,
                                  error);
    for (bytes = span_skip(bytes, sizeof answer); bytes.size >= sizeof(uint64_t);) {
        uint64_t trait = 0;

        memcpy(&trait, bytes.data, sizeof trait);
        bytes = span_skip(bytes, sizeof trait);
        is_new |= behaviour_add(&fuzzer->seen, trait);
    }
    if (is_new && slot->variant.count > 0)
        ARRAY_PUSH(&fuzzer->kept, slot->variant);
    return true;
}

static void plan_ahead(struct fuzzer *fuzzer)
{
    for (; fuzzer->planned < fuzzer->taken + RUNS_AHEAD; fuzzer->planned++) {
        struct slot *const slot = &fuzzer->slots[fuzzer->planned % RUNS_AHEAD];

        slot->variant = plan(fuzzer, fuzzer->planned);
        slot->is_done = false;
    }
}

static bool collect(struct fuzzer *fuzzer, struct workers *workers, struct error *error)
{
    struct buffer answer = {0};
    struct slot *const slot = &fuzzer->slots[workers_collect(workers, &answer) % RUNS_AHEAD];

    buffer_free(&slot->answer);
    slot->answer = answer;
    slot->is_done = true;
    while (fuzzer->slots[fuzzer->taken % RUNS_AHEAD].is_done && !interrupt_requested()) {
        if (!take_answer(fuzzer, &fuzzer->slots[fuzzer->taken++ % RUNS_AHEAD], error))
            return false;
        plan_ahead(fuzzer);
    }
    return true;
}

static bool search(struct fuzzer *fuzzer, struct error *error)
{
    const struct fuzz_options *const options = fuzzer->options;
    const int64_t start_us = clock_monotonic_us();
    struct workers workers = {.work = work, .context = fuzzer};
    bool ok = true;

    plan_ahead(fuzzer);
    while (ok && !interrupt_requested()) {
        while (workers.running.count < fuzzer->jobs && fuzzer->started < fuzzer->planned &&
               (int64_t)fuzzer->started < options->most_runs &&
               clock_monotonic_us() - start_us < options->time_us)
            workers_start(&workers, fuzzer->started++);
        if (workers.running.count == 0)
            break;
        log_progress("fuzzing: %zu runs, %zu with new behaviour, %zu failure%s", fuzzer->taken,
                     fuzzer->kept.count, fuzzer->found.list.count,
                     text_plural(fuzzer->found.list.count));
        ok = collect(fuzzer, &workers, error);
    }
    workers_cancel(&workers);
    return ok;
}

static size_t choose_jobs(const struct fuzzer *fuzzer)
{
    for (size_t i = 0; fuzzer->options->jobs == 0 && i < fuzzer->inputs.count; i++)
        if (fuzzer->inputs.items[i].plan != NULL)
            return match_series_choose_jobs(fuzzer->inputs.items[i].plan, &fuzzer->options->bot);
    return fuzzer->options->jobs > 0 ? fuzzer->options->jobs : workers_count_cores();
}

static bool fuzz(struct fuzzer *fuzzer, struct error *error)
{
    const struct fuzz_options *const options = fuzzer->options;
    struct found_failures *const found = &fuzzer->found;

    for (size_t i = 0; i < options->path_count; i++)
        if (!load_tape(fuzzer, options->paths[i], error))
            return false;
    if (!file_make_folder(options->folder, error))
        return false;
    interrupt_catch();
    fuzzer->jobs = choose_jobs(fuzzer);
    /* A stop request may cut a run or a search for a cause short, which is no error. */
    const bool ok = (search(fuzzer, error) || interrupt_requested()) &&
                    found_failures_shrink(found, fuzzer->jobs, options->shrink_time_us, error);

    log_clear_status();
    found_failures_keep_files(found);
    found_failures_print(found);
    if (!ok)
        return false;
    if (fuzzer->taken == 0)
        return FAIL(error, "%s before any run had ended, so nothing was tested",
                    interrupt_requested() ? "stopped" : "--time ran out");
    printf("%zu run%s, %zu with new behaviour: %zu distinct failure%s%s\n", fuzzer->taken,
           text_plural(fuzzer->taken), fuzzer->kept.count, found->list.count,
           text_plural(found->list.count), interrupt_requested() ? "; stopped early" : "");
    return options->junit_path == NULL ||
           found_failures_save_junit(found, options->junit_path, error);
}

bool fuzz_run(const struct fuzz_options *options, size_t *failure_count, struct error *error)
{
    struct fuzzer fuzzer = {options, .rng = {(uint64_t)options->seed},
                            .found.folder = options->folder};
    const bool ok = fuzz(&fuzzer, error);

    *failure_count = fuzzer.found.list.count;
    found_failures_free(&fuzzer.found);
    for (size_t i = 0; i < RUNS_AHEAD; i++)
        buffer_free(&fuzzer.slots[i].answer);
    for (size_t i = 0; i < fuzzer.inputs.count; i++)
        fuzz_input_free(&fuzzer.inputs.items[i]);
    for (size_t i = 0; i < fuzzer.tapes.count; i++)
        tape_close(fuzzer.tapes.items[i]);
    free(fuzzer.inputs.items);
    free((void *)fuzzer.tapes.items);
    free(fuzzer.kept.items);
    behaviour_free(&fuzzer.seen);
    return ok;
}

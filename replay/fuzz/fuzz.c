#include "replay/fuzz/fuzz.h"

#include <assert.h>
#include <errno.h>
#include <inttypes.h>
#include <sys/stat.h>

#include "lib/util/interrupt.h"
#include "lib/util/log.h"
#include "lib/util/text.h"
#include "lib/util/workers.h"
#include "replay/fuzz/found_failures.h"

/*
 * A run is planned from the results of all but this many before it, and results are taken in
 * order. So a seed gives the same runs on any number of cores.
 */
enum { RUNS_AHEAD = 32 };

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
    struct rng rng;
    ARRAY(struct variant) kept; /* those that drew new behaviour */
    struct behaviour seen;
    struct found_failures found;
    struct slot slots[RUNS_AHEAD];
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
    const bool ok = connection_groups_choose(tape, &fuzzer->options->choice,
                                             (struct connection_group_rules){.is_for_a_bot = true},
                                             &groups, error);
    for (size_t i = 0; ok && i < groups.count; i++)
        ARRAY_PUSH(&fuzzer->inputs, fuzz_input_load(tape, &groups.items[i], &fuzzer->options->bot));
    connection_groups_free(&groups);
    return ok;
}

/* Early times are likelier, since the run must get there first. */
static struct mutation make_mutation(struct fuzzer *fuzzer, const struct fuzz_input *input,
                                     size_t kind)
{
    const double fraction = rng_fraction(&fuzzer->rng);
    const double offset_us = fraction * fraction * (double)(input->end_us - input->start_us);

    return (struct mutation){kind, input->start_us + (int64_t)offset_us, rng_next(&fuzzer->rng)};
}

/* One that is known to fail would mostly hide what else there is. */
static size_t choose_kind(struct fuzzer *fuzzer, const struct fuzz_input *input)
{
    enum { TRIES = 3, ONE_SEED_IN = 5 };
    size_t kind = MUTATION_OF_SEED;

    for (int i = 0; i < TRIES && (i == 0 || found_failures_blame(&fuzzer->found, kind)); i++)
        kind = rng_below(&fuzzer->rng, ONE_SEED_IN) == 0
                   ? MUTATION_OF_SEED
                   : input->kinds.items[rng_below(&fuzzer->rng, input->kinds.count)];
    return kind;
}

static struct variant plan_at_random(struct fuzzer *fuzzer)
{
    struct rng *const rng = &fuzzer->rng;
    struct variant variant = {.input = &fuzzer->inputs.items[rng_below(rng, fuzzer->inputs.count)]};

    if (fuzzer->kept.count > 0 && rng_below(rng, 2) == 0)
        variant = fuzzer->kept.items[rng_below(rng, fuzzer->kept.count)];
    for (size_t more = 1 + rng_below(rng, 3); more > 0; more--) {
        const size_t index =
            variant.count < MOST_MUTATIONS ? variant.count++ : rng_below(rng, MOST_MUTATIONS);

        variant.mutations[index] =
            make_mutation(fuzzer, variant.input, choose_kind(fuzzer, variant.input));
    }
    return variant;
}

/* First each input as it is, then each kind of mutation alone, and then any. */
static struct variant plan(struct fuzzer *fuzzer, size_t number)
{
    const size_t count = fuzzer->inputs.count;

    assert(count > 0);
    const struct fuzz_input *const input = &fuzzer->inputs.items[number % count];
    if (number < count)
        return (struct variant){.input = input};
    if (number - count >= input->kinds.count)
        return plan_at_random(fuzzer);
    return (struct variant){
        input, {make_mutation(fuzzer, input, input->kinds.items[number - count])}, .count = 1};
}

static void work(void *context, size_t number, struct buffer *out)
{
    const struct fuzzer *const fuzzer = context;
    struct variant_result result;
    struct answer answer = {0};

    answer.ok = variant_run(&fuzzer->slots[number % RUNS_AHEAD].variant, (struct saving){0},
                            &result, &answer.error);
    answer.signature = result.signature;
    answer.failure = result.outcome.bot.failure;
    buffer_append(out, (struct span){(const char *)&answer, sizeof answer});
    buffer_append(out, (struct span){(const char *)result.behaviour.traits.items,
                                     result.behaviour.traits.count * sizeof(uint64_t)});
    variant_result_free(&result);
}

static bool cannot_play_the_tape(const struct variant *variant, enum failure_kind kind)
{
    return variant->count == 0 &&
           (kind == FAILURE_NEVER_CONNECTED || kind == FAILURE_TOO_FEW_CONNECTIONS ||
            kind == FAILURE_TOO_MANY_CONNECTIONS);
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
        while (workers.running.count < options->jobs && fuzzer->started < fuzzer->planned &&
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

static bool fuzz(struct fuzzer *fuzzer, struct error *error)
{
    const struct fuzz_options *const options = fuzzer->options;
    const struct found_failures *const found = &fuzzer->found;

    for (size_t i = 0; i < options->path_count; i++)
        if (!load_tape(fuzzer, options->paths[i], error))
            return false;
    if (mkdir(options->folder, 0777) != 0 && errno != EEXIST)
        return FAIL_ERRNO(error, "cannot make the folder %s", options->folder);
    interrupt_catch();
    const bool ok = search(fuzzer, error);
    if (ok)
        found_failures_shrink(found, options->jobs, options->shrink_time_us);
    log_clear_status();
    found_failures_print(found);
    if (!ok)
        return false;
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

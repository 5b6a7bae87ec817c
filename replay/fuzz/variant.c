#include "replay/fuzz/variant.h"

#include <signal.h>
#include <sys/wait.h>

#include "lib/util/interrupt.h"
#include "replay/fuzz/varied_source.h"
#include "replay/rematch/match.h"
#include "replay/server/pace.h"
#include "replay/server/recording.h"

/* A bug shows soon after its cause, and the rest of a long match would only take time. */
static const int64_t TIME_AFTER_A_CHANGE_US = 20 * SECOND;
static const int64_t TIME_AFTER_A_FAILURE_US = SECOND;
static const int64_t LONGEST_PAUSE_US = 30 * SECOND;

struct run_state {
    const struct variant *variant;
    struct variation variation;
    struct play_options play;
    int64_t start_us;
    int64_t end_us; /* at which the server ends it */
};

static void activate(struct run_state *state, const struct mutation *mutation)
{
    const struct variant *const variant = state->variant;
    const struct mutation_kind *const kind = mutation->kind;
    struct faults *const faults = &state->play.faults;
    struct active_mutation active = {
        *mutation,
        .changes_lines = !variant->is_in_world || kind->happenings[0] == HAPPEN_NOTHING,
        .due_us = variant->is_in_world ? mutation->after_us
                                       : fuzz_input_edit_time_us(variant->input, mutation),
        .done_us = NEVER,
    };

    if (kind->effect == EFFECT_SPLIT || kind->effect == EFFECT_LAG || kind->effect == EFFECT_DROP)
        faults->rng.state = mutation->choice;
    faults->splits |= kind->effect == EFFECT_SPLIT;
    if (kind->effect == EFFECT_LAG)
        faults->most_lag_us = SECOND / 2;
    if (kind->effect == EFFECT_DROP)
        faults->drop_at_us = clock_earlier(faults->drop_at_us, active.due_us);
    /* These two last from the start, and their time only says how long the run is. */
    if (kind->effect == EFFECT_SPLIT || kind->effect == EFFECT_LAG)
        active.done_us = active.due_us;
    state->variation.mutations[state->variation.count++] = active;
}

/* In the world this moves as the mutations take effect. */
static int64_t choose_end_us(const struct run_state *state)
{
    const struct variant *const variant = state->variant;
    const int64_t length_us = fuzz_input_length_us(variant->input, variant->is_in_world);
    int64_t changed_us = variant->count > 0 ? 0 : NEVER;

    if (variant->length_us != 0)
        return state->start_us + variant->length_us;
    for (size_t i = 0; i < state->variation.count; i++) {
        const struct active_mutation *const active = &state->variation.mutations[i];

        changed_us =
            clock_later(changed_us, variant->is_in_world ? active->done_us : active->due_us);
    }
    return clock_earlier(changed_us, state->start_us + length_us) + TIME_AFTER_A_CHANGE_US;
}

/* One of the run's bots, which the mutation picks; NULL while none has joined. */
static struct game_connection *choose_bot(struct game_server *server, uint64_t choice)
{
    struct game_connection *bots[MOST_PLAYERS];
    size_t count = 0;

    FOR_EACH_CONNECTION (connection, server)
        if (connection->player != NULL)
            bots[count++] = connection;
    return count > 0 ? bots[choice % count] : NULL;
}

static void try_to_happen(struct active_mutation *active, struct game_server *server,
                          int64_t time_us)
{
    const struct mutation *const mutation = &active->mutation;
    const enum happening *const happenings = mutation->kind->happenings;
    struct game_connection *const bot = choose_bot(server, mutation->choice);

    if (bot == NULL || (active->happened == 0 && !game_connection_is_up_to_date(bot)) ||
        !game_server_make_happen(server, bot, happenings[active->happened],
                                 mutation_text(mutation->kind, bot->player->name)))
        return;
    if (++active->happened == COUNT_OF(mutation->kind->happenings) ||
        happenings[active->happened] == HAPPEN_NOTHING)
        active->done_us = time_us;
    active->due_us = time_us + SECOND + (int64_t)(mutation->choice % (uint64_t)LONGEST_PAUSE_US);
}

static void vary_world(void *context, struct game_server *server, int64_t time_us)
{
    struct run_state *const state = context;

    for (size_t i = 0; i < state->variation.count; i++) {
        struct active_mutation *const active = &state->variation.mutations[i];

        if (!active->changes_lines && active->done_us == NEVER && time_us >= active->due_us)
            try_to_happen(active, server, time_us);
    }
    state->end_us = choose_end_us(state);
    /* A bot that does not join is given up on by its session. */
    if (time_us >= state->end_us && !game_server_is_waiting(server))
        game_server_end(server);
}

static bool run_in_world(struct run_state *state, struct variant_result *result,
                         struct error *error)
{
    const struct variant *const variant = state->variant;
    const struct match_request request = {variant->input->plan, variant->seed,
                                          .play = state->play,  .vary = vary_world,
                                          .context = state,     .first_bot = &result->bot};
    struct match_outcome outcome;
    const bool ok = match_play(&request, &outcome, error);

    match_outcome_free(&outcome);
    return ok;
}

/* Where the bot has chosen otherwise than the recorded one, the tape cannot follow it. */
static bool is_beyond_the_tape(const struct connection_group *group, const struct bot_run *run)
{
    const enum failure_kind kind = run->bot.failure.kind;
    bool has_recorded_bot_left = false;
    bool lacks_reply = false;

    for (size_t i = 0; i < group->connections.count; i++)
        has_recorded_bot_left |=
            strcmp(group->connections.items[i].ended_by, side_name(SIDE_CLIENT)) == 0;
    for (size_t i = 0; i < run->results.count; i++)
        lacks_reply |= run->results.items[i].unanswered_requests > 0;
    return kind == FAILURE_TOO_FEW_CONNECTIONS || kind == FAILURE_TOO_MANY_CONNECTIONS ||
           (kind == FAILURE_LEFT && has_recorded_bot_left) ||
           (kind == FAILURE_SILENT && lacks_reply);
}

static bool run_on_tape(struct run_state *state, struct variant_result *result, struct error *error)
{
    const struct fuzz_input *const input = state->variant->input;
    const bool is_varied = state->variation.is_varied;
    struct bot_run run;

    if (!tape_open_file(input->tape, error))
        return false;
    state->end_us = choose_end_us(state);
    struct playback playback =
        playback_open(input->tape, &input->group, (struct window){0, state->end_us});

    playback.setup.settings.is_derived = true;
    playback.ignores_timings = is_varied;
    state->play.computes_paths = state->variation.drops_unasked = is_varied;
    if (is_varied)
        state->play.bot.seed = state->variant->seed;
    const bool ok = bot_run_play(&playback, NULL, bot_run_least_grace_us(&input->bot), &state->play,
                                 &run, error);

    if (!is_varied || !is_beyond_the_tape(&input->group, &run)) {
        result->bot = run.bot;
        run.bot = (struct bot_outcome){0};
    }
    bot_run_free(&run);
    playback_close(&playback);
    tape_close_file(input->tape);
    return ok && interrupt_check(error);
}

static void note_output(void *behaviour, int stream, struct span line)
{
    behaviour_note_output(behaviour, stream, line);
}

static uint32_t signature_of(const struct variant_result *result)
{
    const struct failure *const failure = &result->bot.failure;
    const bool is_segfault =
        WIFSIGNALED(failure->wait_status) && WTERMSIG(failure->wait_status) == SIGSEGV;
    struct rng hash = {failure->identity};

    if (failure->kind == FAILURE_MATCHED)
        hash.state = behaviour_kind_of_text(span_of(failure->cause));
    else if (failure->identity == 0)
        hash.state = key_of_pair(failure->kind, failure->wait_status);
    /* With no exception, its last words are all that tells one assertion from another. */
    if (failure->identity == 0 && failure->kind == FAILURE_CRASHED && !is_segfault)
        hash.state ^= result->behaviour.last_complaint;
    return (uint32_t)rng_next(&hash) | 1;
}

bool variant_run(const struct variant *variant, struct saving saving, struct variant_result *result,
                 struct error *error)
{
    struct writer *const writer =
        saving.path ? recording_open_tape(saving.path, true, error) : NULL;
    struct run_state state = {
        variant,
        {.is_varied = variant->seed != BOT_UNSET, .behaviour = &result->behaviour},
        {.speed = SPEED_DEFAULT,
         .is_quiet = true,
         .faults = NO_FAULTS,
         .bot = variant->input->bot,
         .writer = writer,
         .filter = {varied_source_wrap, &state.variation},
         .output = {note_output, &result->behaviour},
         .judges_drop = true},
        .start_us = variant->is_in_world ? 0 : variant->input->group.run.start_us,
    };

    *result = (struct variant_result){0};
    if (saving.path != NULL && writer == NULL)
        return false;
    state.play.bot.skips_stacks = writer == NULL;
    for (size_t i = 0; i < variant->count; i++)
        activate(&state, &variant->mutations[i]);
    const bool ok = (variant->is_in_world ? run_in_world : run_on_tape)(&state, result, error);

    if (ok && result->bot.failure.kind != FAILURE_NONE)
        result->signature = signature_of(result);
    result->length_us =
        clock_earlier(state.end_us, result->bot.failed_at_us + TIME_AFTER_A_FAILURE_US) -
        state.start_us;
    if (writer != NULL && ok && result->signature == saving.signature)
        return writer_close(writer, error);
    if (writer != NULL)
        writer_abandon(writer);
    return ok;
}

void variant_result_free(struct variant_result *result)
{
    bot_outcome_free(&result->bot);
    behaviour_free(&result->behaviour);
}

#include "replay/fuzz/variant.h"

#include <sys/wait.h>

#include "lib/protocol/roles.h"
#include "lib/tape/block.h"
#include "lib/tape/write/copy.h"
#include "replay/fuzz/responder.h"

enum { BATCHES_AFTER_A_CHANGE = 80 };

/* A bot's buffered output appears only when it exits. */
static const int64_t TIME_TO_FLUSH_US = SECOND / 4;

/* One connection of the run. It plays the varied tape first, and then what was recorded of that. */
struct played_connection {
    struct editable_reader reader; /* first, so that its source leads back here */

    struct responder responder;
    size_t reads_begun;
    struct span unsent;
    enum message_type last_event; /* of the latest read */
    struct block recorded;
    struct block_position recorded_position;
};

struct run_state {
    struct varied_tape varied;
    struct played_connection *connections;
    struct behaviour *behaviour;
    bool is_recording;
    int64_t time_us;
    uint32_t tie;
};

static struct varied_tape copy_input(const struct fuzz_input *input)
{
    return (struct varied_tape){editable_tape_copy(&input->editable), NO_FAULTS, input->bot.seed,
                                .empty_paths_from_us = NEVER};
}

struct fuzz_input fuzz_input_load(struct tape *tape, const struct connection_group *group,
                                  const struct bot_options *bot)
{
    struct fuzz_input input = {tape, editable_tape_load(tape, group, false),
                               playback_without_sources(tape, group), *bot,
                               .start_us = group->run.start_us};

    for (size_t i = 0; i < group->connections.count; i++)
        input.end_us = clock_later(input.end_us, group->connections.items[i].end_us);
    for (size_t kind = 0; kind < mutation_kind_count(); kind++) {
        struct varied_tape varied = copy_input(&input);

        if (mutation_apply(&(struct mutation){kind, .time_us = input.end_us}, &varied))
            ARRAY_PUSH(&input.kinds, kind);
        editable_tape_free(&varied.editable);
    }
    return input;
}

void fuzz_input_free(struct fuzz_input *input)
{
    editable_tape_free(&input->editable);
    playback_free(&input->playback);
    free(input->kinds.items);
}

static bool next_recorded(struct record_source *source, struct record *record)
{
    struct played_connection *const played = (struct played_connection *)source;

    return block_next(&played->recorded, &played->recorded_position, record);
}

static struct played_connection *find_played(const struct run_state *state, int64_t connection)
{
    struct played_connection *played = state->connections;

    while (played->reader.source.connection.id != connection)
        played++;
    return played;
}

static struct span rewrite(void *context, int64_t connection, struct span read)
{
    struct run_state *const state = context;
    struct played_connection *const played = find_played(state, connection);
    const struct entry *const last =
        &played->reader.connection->entries.items[played->reader.position - 1];

    played->reads_begun++;
    played->last_event = role_is_event(last->type) ? last->type : GB_UNKNOWN;
    played->responder.empties_paths = last->time_us >= state->varied.empty_paths_from_us;
    return played->unsent = responder_rewrite(&played->responder, read);
}

static void record_on(struct run_state *state, struct played_connection *played,
                      struct record record)
{
    if (!state->is_recording || (record.kind == RECORD_DATA && record.bytes.size == 0))
        return;
    record.tie = state->tie = record.time_us > state->time_us ? 0 : state->tie + 1;
    record.time_us = state->time_us = clock_later(state->time_us, record.time_us);
    block_append(&played->recorded, &record);
}

static void note(void *context, int64_t connection, struct record record)
{
    struct run_state *const state = context;
    struct played_connection *const played = find_played(state, connection);
    struct buffer command = {0};

    if (record.side == SIDE_SERVER) {
        played->unsent = span_skip(played->unsent, record.bytes.size);
    } else {
        responder_hear(&played->responder, record.bytes);
        behaviour_note_command(state->behaviour, record.bytes, played->last_event);
        buffer_append(&command, record.bytes);
        buffer_append(&command, SPAN("\r\n"));
        record.bytes = buffer_span(&command);
    }
    record_on(state, played, record);
    buffer_free(&command);
}

static void note_output(void *context, int stream, struct span line)
{
    behaviour_note_output(((struct run_state *)context)->behaviour, stream, line);
}

/* A bot that left or hung shows that only by what it never read. */
static void record_the_rest(struct run_state *state, struct played_connection *played)
{
    size_t reads = 0;

    record_on(state, played, (struct record){.bytes = played->unsent});
    played->reader.position = 0;
    for (struct record record; played->reader.source.next(&played->reader.source, &record);) {
        if (record.kind == RECORD_DATA &&
            (record.side == SIDE_CLIENT || reads++ < played->reads_begun))
            continue;
        if (record.kind == RECORD_DATA)
            record.bytes = responder_rewrite(&played->responder, record.bytes);
        record_on(state, played, record);
    }
    played->reader.source.next = next_recorded;
    played->reader.source.connection.identity[0] = '\0';
}

static bool save(struct run_state *state, const struct variant *variant, struct playback *playback,
                 const char *path, struct error *error)
{
    struct writer *const writer = copy_open_target(variant->input->tape, path, true, error);
    const int64_t failed_us = state->time_us;

    if (writer == NULL)
        return false;
    for (size_t i = 0; i < playback->sources.count; i++) {
        state->time_us = failed_us;
        record_the_rest(state, &state->connections[i]);
    }
    playback_save(playback, variant->input->tape, writer);
    return writer_close(writer, error);
}

/* A bug shows soon after its cause, and the rest of a long tape would only take time. */
static int64_t choose_end_us(const struct varied_tape *varied)
{
    const struct editable_connection *const first = &varied->editable.connections.items[0];
    size_t batches = 0;

    for (size_t i = 0; varied->changed_us > 0 && i < first->entries.count; i++) {
        const struct entry *const entry = &first->entries.items[i];

        if (entry->type == GB_BEG && entry->time_us > varied->changed_us &&
            ++batches > BATCHES_AFTER_A_CHANGE)
            return entry->time_us;
    }
    return NEVER;
}

/* Where the bot has chosen otherwise than the recorded one, the tape cannot follow it. */
static bool is_beyond_the_tape(const struct variant *variant, const struct run_state *state,
                               const struct bot_run *outcome)
{
    const enum failure_kind kind = outcome->bot.failure.kind;

    return variant->count > 0 &&
           (kind == FAILURE_TOO_FEW_CONNECTIONS || kind == FAILURE_TOO_MANY_CONNECTIONS ||
            (kind == FAILURE_LEFT && outcome->bot.blamed != 0 &&
             find_played(state, outcome->bot.blamed)->reader.connection->has_client_left));
}

static uint32_t signature_of(const struct variant_result *result)
{
    const struct failure *const failure = &result->outcome.bot.failure;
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

static void open_connections(struct run_state *state, struct playback *playback)
{
    const struct editable_tape *const editable = &state->varied.editable;

    state->connections = xcalloc(editable->connections.count, sizeof *state->connections);
    for (size_t i = 0; i < editable->connections.count; i++) {
        const struct editable_connection *const connection = &editable->connections.items[i];

        state->connections[i] = (struct played_connection){
            .responder.path_finder = connection->self.size > 0 ? path_finder_new() : NULL,
            .unsent = SPAN(""),
        };
        editable_reader_start(&state->connections[i].reader, connection);
        ARRAY_PUSH(&playback->sources, &state->connections[i].reader.source);
    }
}

static void free_state(struct run_state *state)
{
    for (size_t i = 0; i < state->varied.editable.connections.count; i++) {
        buffer_free(&state->connections[i].reader.read);
        responder_free(&state->connections[i].responder);
        block_free(&state->connections[i].recorded);
    }
    free(state->connections);
    editable_tape_free(&state->varied.editable);
}

bool variant_run(const struct variant *variant, struct saving saving, struct variant_result *result,
                 struct error *error)
{
    const struct fuzz_input *const input = variant->input;
    struct run_state state = {copy_input(input), .behaviour = &result->behaviour,
                              .is_recording = saving.path != NULL};
    const struct play_tap tap = {rewrite, note, note_output, &state};
    struct playback playback = input->playback;

    for (size_t i = 0; i < variant->count; i++)
        mutation_apply(&variant->mutations[i], &state.varied);
    *result = (struct variant_result){
        .until_us = variant->until_us != 0 ? variant->until_us : choose_end_us(&state.varied)};
    editable_tape_close(&state.varied.editable, result->until_us);
    open_connections(&state, &playback);

    struct play_options play = {.speed = SPEED_MAX,
                                .is_quiet = true,
                                .faults = state.varied.faults,
                                .bot = input->bot,
                                .tap = &tap};
    play.bot.seed = state.varied.seed;
    play.bot.skips_stacks = saving.path == NULL;
    bool ok = bot_run_play(&playback, NULL, play.bot.pattern != NULL ? TIME_TO_FLUSH_US : 0, &play,
                           &result->outcome, error);
    if (ok && result->outcome.bot.failure.kind != FAILURE_NONE &&
        !is_beyond_the_tape(variant, &state, &result->outcome))
        result->signature = signature_of(result);
    if (saving.path != NULL && result->signature == saving.signature)
        ok = save(&state, variant, &playback, saving.path, error);
    free((void *)playback.sources.items);
    free_state(&state);
    return ok;
}

void variant_result_free(struct variant_result *result)
{
    bot_run_free(&result->outcome);
    behaviour_free(&result->behaviour);
}

#include "replay/fuzz/input.h"

#include "lib/tape/read/lines.h"
#include "lib/util/clock.h"
#include "lib/util/log.h"

/* So that something can happen to a bot that was recorded alone. */
enum { OPPONENTS_OF_A_LONE_BOT = 2 };

static const int64_t SHORTEST_MATCH_US = 60 * SECOND;
static const int64_t LONGEST_MATCH_US = 600 * SECOND;

static void note_editable(struct fuzz_input *input, const struct addressee *bot,
                          enum message_type type, const struct line *line)
{
    struct buffer copy = {0};

    for (size_t i = 0; i < mutation_kind_count; i++) {
        const size_t count = input->edit_times[i].count;

        if (mutation_kinds[i].type != type || type == GB_UNKNOWN ||
            (count > 0 && llabs(line->time_us - ARRAY_LAST(&input->edit_times[i])) < SECOND))
            continue;
        copy.size = 0;
        buffer_append(&copy, line->text);
        if (mutation_edit(&mutation_kinds[i], bot, &copy))
            ARRAY_PUSH(&input->edit_times[i], line->time_us);
    }
    buffer_free(&copy);
}

static void find_editable_lines(struct fuzz_input *input, int64_t connection)
{
    struct line_reader *const reader =
        line_reader_open(input->tape, &(struct selection){.connection = connection});
    struct addressee bot = {0};

    for (struct line line; line_reader_next(reader, &line);) {
        const enum message_type type =
            line.side == SIDE_SERVER ? message_type(line.text) : GB_UNKNOWN;

        addressee_note(&bot, type, line.text);
        note_editable(input, &bot, type, &line);
    }
    line_reader_close(reader);
}

static size_t count_of_kind(const struct connection_group *group, const char *kind)
{
    size_t count = 0;

    for (size_t i = 0; i < group->connections.count; i++)
        count += strcmp(group->connections.items[i].kind, kind) == 0;
    return count;
}

static bool plan_world(struct fuzz_input *input, struct error *error)
{
    const struct connection_group *const group = &input->group;
    const struct match_options options = {.opponents = OPPONENTS_OF_THE_TAPE, .skips_drift = true};

    if (count_of_kind(group, KIND_OBSERVER) > 0 || count_of_kind(group, KIND_BOT) == 0)
        return FAIL(error, "the world has no place for the observer or control connection on %s",
                    tape_path(input->tape));
    input->plan = match_plan_for_group(input->tape, group, &options, input->bot.command, error);
    input->owns_plan = true;
    if (input->plan != NULL &&
        input->plan->scenario->players.count <= count_of_kind(group, KIND_BOT))
        input->plan->options.opponents = OPPONENTS_OF_A_LONE_BOT;
    return input->plan != NULL;
}

bool fuzz_input_load(struct fuzz_input *input, const struct fuzz_input *previous,
                     struct error *error)
{
    const struct connection *const connections = input->group.connections.items;
    struct error reason;

    input->edit_times = xcalloc(mutation_kind_count, sizeof *input->edit_times);
    if (!tape_open_file(input->tape, error))
        return false;
    for (size_t i = 0; i < input->group.connections.count; i++)
        find_editable_lines(input, connections[i].id);
    if (previous != NULL && previous->tape == input->tape &&
        strcmp(previous->group.connections.items[0].map, connections[0].map) == 0)
        input->plan = previous->plan;
    else if (!plan_world(input, &reason))
        log_note("only seeds, networks and attributes are varied: %s", reason.text);
    tape_close_file(input->tape);
    return true;
}

void fuzz_input_free(struct fuzz_input *input)
{
    for (size_t i = 0; i < mutation_kind_count; i++)
        free(input->edit_times[i].items);
    free(input->edit_times);
    free(input->group.connections.items);
    if (input->owns_plan)
        match_plan_free(input->plan);
}

bool fuzz_input_has_world(const struct fuzz_input *input)
{
    return input->plan != NULL && !input->avoids_world;
}

bool fuzz_input_allows(const struct fuzz_input *input, const struct mutation_kind *kind,
                       bool is_in_world)
{
    if (is_in_world)
        return input->plan != NULL && !kind->needs_tape;
    if (kind->type != GB_UNKNOWN)
        return input->edit_times[kind - mutation_kinds].count > 0;
    return kind->effect != EFFECT_NONE;
}

int64_t fuzz_input_length_us(const struct fuzz_input *input, bool is_in_world)
{
    const int64_t length_us = input->group.run.end_us - input->group.run.start_us;

    return is_in_world ? clock_earlier(clock_later(length_us, SHORTEST_MATCH_US), LONGEST_MATCH_US)
                       : length_us;
}

int64_t fuzz_input_edit_time_us(const struct fuzz_input *input, const struct mutation *mutation)
{
    const size_t kind = (size_t)(mutation->kind - mutation_kinds);
    const int64_t wanted_us = input->group.run.start_us + mutation->after_us;
    int64_t first_us = NEVER;
    int64_t last_us = input->edit_times[kind].count > 0 ? 0 : wanted_us;

    for (size_t i = 0; i < input->edit_times[kind].count; i++) {
        const int64_t time_us = input->edit_times[kind].items[i];

        first_us = time_us >= wanted_us ? clock_earlier(first_us, time_us) : first_us;
        last_us = clock_later(last_us, time_us);
    }
    return clock_earlier(first_us, last_us);
}

#include "analyze/read/reader.h"

#include "lib/util/parse.h"

/* Far beyond any map, score or match, and small enough that no sum overflows. */
static const double LARGEST_NUMBER = 1e8;

double field_number(struct span value)
{
    double number = 0;

    return parse_number(span_trim(value), &number) && fabs(number) <= LARGEST_NUMBER ? number : NAN;
}

double field_integer(struct span value)
{
    return trunc(field_number(value));
}

struct fact_time reader_now(const struct reader *reader)
{
    const struct witness *const witness = reader->witness;
    const struct tick *const tick = reader->is_in_batch ? &ARRAY_LAST(&witness->ticks) : NULL;

    /* A batch whose END was lost does not last for ever. */
    const bool is_on_tick = tick != NULL && reader->line.time_us - tick->tape_us < SECOND / 4;
    return (struct fact_time){
        .game_time = is_on_tick ? tick->game_time : NAN,
        .tape_us = reader->line.time_us,
        .connection = reader->line.connection,
        .ticks = (uint32_t)witness->ticks.count,
        .line = (uint32_t)witness->lines,
    };
}

static void add_witness(struct reader *reader, struct witness start)
{
    reader->witness = xmalloc(sizeof *reader->witness);
    *reader->witness = start;
    reader->witness->level = reader->level;
    reader->witness->start_us = reader->witness->end_us = reader->line.time_us;
    reader->witness->number = reader->witness_count++;
    reader->level->users++;
    ARRAY_PUSH(&reader->findings->witnesses, reader->witness);
}

void reader_next_witness(struct reader *reader, bool is_reset)
{
    struct witness *const last = reader->witness;

    last->lint = linter_take_findings(&reader->linter);
    add_witness(reader, (struct witness){.connection = last->connection,
                                         .kind = last->kind,
                                         .has_commands = last->has_commands,
                                         .dialect_hints = last->dialect_hints,
                                         .follows_reset = is_reset});
    reader->is_in_batch = false;
    reader->is_alive = false;
    reader->weapon = NULL;
    reader->silence.seconds = 0;
    reader->has_state_in_life = false;
}

static void add_level(struct reader *reader)
{
    reader->level = xcalloc(1, sizeof *reader->level);
    reader->linking_point = NO_INDEX;
}

void reader_next_level(struct reader *reader)
{
    add_level(reader);
    reader->known_players.count = 0;
    lookup_free(&reader->known_players_by_id);
    reader_next_witness(reader, true);
}

void reader_tick(struct reader *reader, double game_time)
{
    struct witness *const witness = reader->witness;
    const struct tick tick = {game_time, reader->line.time_us};

    if (witness->ticks.count == 0 || game_time > ARRAY_LAST(&witness->ticks).game_time)
        ARRAY_PUSH(&witness->ticks, tick);
}

/* For a connection whose greeting is not on the tape. */
static enum witness_kind recorded_kind(const struct connection *connection)
{
    if (strcmp(connection->kind, KIND_OBSERVER) == 0)
        return WITNESS_OBSERVER;
    return strcmp(connection->kind, KIND_CONTROL) == 0 ? WITNESS_CONTROL : WITNESS_BOT;
}

struct reader reader_begin(struct findings *findings, struct names *names,
                           const struct connection *connection)
{
    struct reader reader = {
        .findings = findings,
        .names = names,
        .line.time_us = connection->start_us,
        .restart_us = NEVER,
        .reactions = NO_REACTIONS,
        .spawn_us = NEVER,
        .health = NAN,
    };

    add_level(&reader);
    add_witness(&reader,
                (struct witness){.connection = connection, .kind = recorded_kind(connection)});
    return reader;
}

void reader_end(struct reader *reader)
{
    reader->witness->is_last = true;
    reactions_finish(&reader->reactions, reader->witness);
    linter_finish(&reader->linter);
    reader->witness->lint = linter_take_findings(&reader->linter);
    linter_free(&reader->linter);
    free(reader->arsenal.items);
    free(reader->known_players.items);
    lookup_free(&reader->known_players_by_id);
    lookup_free(&reader->shots_seen);
}

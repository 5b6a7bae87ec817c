/* Reads the lines that give the game time, or that begin, pause or end a match. */
#include "analyze/read/handlers.h"

#include "analyze/read/people.h"

/* A clock that goes back by more than this is another game's. */
static const double CLOCK_SLACK = 1;

/* On the same level, and with the same player. */
static void begin_next_match(struct fact_reader *reader)
{
    const char *const self = reader->facts->self;

    reader_next_facts(reader, true);
    people_keep_self(reader, self);
}

bool read_time(struct fact_reader *reader)
{
    const struct connection_facts *const facts = reader->facts;
    const double game_time = typed_number(reader->typed, ATTR_Time);

    if (isnan(game_time))
        return false;
    if (facts->ticks.count > 0 && game_time < ARRAY_LAST(&facts->ticks).game_time - CLOCK_SLACK)
        begin_next_match(reader);
    reader_tick(reader, game_time);
    return true;
}

static void lengthen_silence(struct fact_reader *reader)
{
    struct connection_facts *const facts = reader->facts;
    struct silence_stretch *const silence = &facts->last_silence;

    if (facts->ticks.count < 2 || !reader->is_alive || reader->is_paused || reader->has_gap ||
        reader->is_in_backlog)
        return;
    const struct tick *const tick = &ARRAY_LAST(&facts->ticks);
    if (silence->seconds == 0)
        silence->at = (struct fact_time){tick[-1].game_time, tick[-1].tape_us,
                                         .connection = reader->facts->connection->id};
    silence->seconds += tick->game_time - tick[-1].game_time;
    if (silence->seconds > facts->longest_silence.seconds)
        facts->longest_silence = *silence;
}

bool read_batch_start(struct fact_reader *reader)
{
    reader->is_in_batch = read_time(reader);
    if (reader->is_in_batch)
        lengthen_silence(reader);
    reader->batches_alive++;
    return reader->is_in_batch;
}

bool read_batch_end(struct fact_reader *reader)
{
    reader->is_in_batch = false;
    return true;
}

bool read_greeting(struct fact_reader *reader)
{
    const enum message_type type = reader->typed->shape->type;

    /* Logs that were joined end to end greet more than once. */
    if (reader->facts->ticks.count > 0)
        reader_next_level(reader);
    reader->has_greeting = true;
    reader->facts->kind = CONNECTION_BOT;
    if (type != GB_HELLO_BOT)
        reader->facts->kind = type == GB_HELLO_OBSERVER ? CONNECTION_OBSERVER : CONNECTION_CONTROL;
    return true;
}

bool read_restart(struct fact_reader *reader)
{
    if (reader->restart_us == NEVER) {
        if (reader->facts->ending == ENDING_NONE)
            reader->facts->ending = ENDING_RESTART;
        begin_next_match(reader);
        reader->facts->follows_restart = true;
    }
    reader->restart_us = typed_is_true(reader->typed, ATTR_Finished) ? NEVER : reader->time_us;
    return true;
}

bool read_map_change(struct fact_reader *reader)
{
    /* A match that has already finished keeps that ending. */
    if (reader->facts->ending == ENDING_NONE) {
        reader->facts->ending = ENDING_MAP_CHANGE;
        reader->facts->finish_us = reader->time_us;
    }
    return true;
}

bool read_finish(struct fact_reader *reader)
{
    /* The server says FIN to a bot that quits, too. */
    if (reader->facts->ending == ENDING_NONE && !reader->facts->has_quit) {
        reader->facts->ending = ENDING_FINISH;
        reader->facts->finish_us = reader->time_us;
    }
    return true;
}

bool read_quit(struct fact_reader *reader)
{
    reader->facts->has_quit |= reader->facts->ending == ENDING_NONE;
    return true;
}

bool read_speed_change(struct fact_reader *reader)
{
    ARRAY_PUSH(&reader->facts->speed_changes_us, reader->time_us);
    return true;
}

/* A paused bot is not stuck. */
bool read_pause(struct fact_reader *reader)
{
    reader->is_paused = reader->typed->shape->type == GB_PAUSED;
    return read_stop(reader) && read_speed_change(reader);
}

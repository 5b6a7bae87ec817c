#include "analyze/read/reader.h"

#include "lib/protocol/command_values.h"

/* A constant is looked up once for all the lines of its shape. */
static struct name *find_name(struct fact_reader *reader, enum attribute_name name)
{
    struct shape_value *const value = shape_find(reader->typed->shape, name);

    if (value == NULL)
        return NULL;
    if (value->form != VALUE_CONSTANT)
        return names_find(reader->names, typed_text(reader->typed, name));
    if (value->meaning == NULL)
        value->meaning = names_find(reader->names, value->text);
    return value->meaning;
}

const char *reader_id(struct fact_reader *reader, enum attribute_name name)
{
    return name_id(find_name(reader, name));
}

const struct game_class *reader_class(struct fact_reader *reader, enum attribute_name name)
{
    return name_class(reader->names, find_name(reader, name));
}

struct vector reader_commanded_place(const struct fact_reader *reader, enum attribute_name name)
{
    const struct vector meant = reader_place(reader, name);

    return reader->has_greeting && vector_is_known(meant) &&
                   span_contains(shape_find(reader->typed->shape, name)->text, SPAN(" "))
               ? command_read_vector(typed_text(reader->typed, name))
               : meant;
}

struct fact_time reader_now(const struct fact_reader *reader)
{
    const struct connection_facts *const facts = reader->facts;
    const struct tick *const tick = reader->is_in_batch ? &ARRAY_LAST(&facts->ticks) : NULL;

    /* A batch whose END was lost does not last for ever. */
    const bool is_on_tick = tick != NULL && reader->time_us - tick->tape_us < SECOND / 4;
    return (struct fact_time){
        .game_time = is_on_tick ? tick->game_time : NAN,
        .tape_us = reader->time_us,
        .connection = facts->connection->id,
        .ticks = (uint32_t)facts->ticks.count,
        .line = (uint32_t)facts->lines,
    };
}

static void add_facts(struct fact_reader *reader, struct connection_facts start)
{
    reader->facts = xmalloc(sizeof *reader->facts);
    *reader->facts = start;
    reader->facts->level = reader->level;
    reader->facts->start_us = reader->facts->end_us = reader->time_us;
    reader->facts->number = reader->facts_count++;
    reader->level->users++;
    ARRAY_PUSH(reader->all_facts, reader->facts);
}

void reader_next_facts(struct fact_reader *reader, bool is_reset)
{
    struct connection_facts *const last = reader->facts;

    last->lint = linter_take_findings(&reader->linter);
    add_facts(reader, (struct connection_facts){.connection = last->connection,
                                                .run = last->run,
                                                .kind = last->kind,
                                                .has_commands = last->has_commands,
                                                .dialect_hints = last->dialect_hints,
                                                .follows_reset = is_reset});
    reader->is_in_batch = false;
    reader->is_alive = false;
    reader->weapon = NULL;
    reader->has_state_in_life = false;
}

static void add_level(struct fact_reader *reader)
{
    reader->level = level_new();
    reader->level_reader = level_reader_begin(reader->level, reader->names);
}

void reader_next_level(struct fact_reader *reader)
{
    add_level(reader);
    reader->known_players.count = 0;
    lookup_free(&reader->known_players_by_id);
    reader_next_facts(reader, true);
}

void reader_tick(struct fact_reader *reader, double game_time)
{
    struct connection_facts *const facts = reader->facts;
    const struct tick tick = {game_time, reader->time_us, reader->waited_us};

    reader->is_in_backlog = tick.waited_us > 0 && facts->ticks.count > 0 &&
                            tick_earliest_us(tick) <= ARRAY_LAST(&facts->ticks).tape_us;
    facts->longest_wait_us = clock_later(facts->longest_wait_us, tick.waited_us);
    if (facts->ticks.count == 0 || game_time > ARRAY_LAST(&facts->ticks).game_time)
        ARRAY_PUSH(&facts->ticks, tick);
}

/* For a connection whose greeting is not on the tape. */
static enum connection_kind recorded_kind(const struct connection *connection)
{
    if (strcmp(connection->kind, KIND_OBSERVER) == 0)
        return CONNECTION_OBSERVER;
    return strcmp(connection->kind, KIND_CONTROL) == 0 ? CONNECTION_CONTROL : CONNECTION_BOT;
}

struct fact_reader reader_begin(const struct connection *connection, struct detail detail,
                                struct names *names, facts_list *all_facts)
{
    struct fact_reader reader = {
        .all_facts = all_facts,
        .detail = detail,
        .names = names,
        .time_us = connection->start_us,
        .restart_us = NEVER,
        .reactions = NO_REACTIONS,
        .spawn_us = NEVER,
        .health = NAN,
    };

    add_level(&reader);
    add_facts(&reader, (struct connection_facts){.connection = connection,
                                                 .kind = recorded_kind(connection)});
    return reader;
}

struct connection_facts *reader_copy_facts(const struct fact_reader *reader)
{
    struct connection_facts *const copy = connection_facts_copy(reader->facts);
    struct linter linter = reader->linter;

    linter.findings = lint_findings_copy(&linter.findings);
    copy->lint = linter_take_findings(&linter);
    copy->is_last = true;
    reactions_finish(&reader->reactions, copy);
    return copy;
}

void reader_end(struct fact_reader *reader)
{
    reader->facts->is_last = true;
    reactions_finish(&reader->reactions, reader->facts);
    linter_finish(&reader->linter);
    reader->facts->lint = linter_take_findings(&reader->linter);
    linter_free(&reader->linter);
    free(reader->owned_weapons.items);
    free(reader->known_players.items);
    lookup_free(&reader->known_players_by_id);
    lookup_free(&reader->shots_seen);
}

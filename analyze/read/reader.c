/* Goes through a connection's lines, keeps its time and cuts it into witnesses. */
#include "analyze/read/reader.h"

#include "lib/util/parse.h"

enum { MOST_SKIPPED_TYPES = 20, LONGEST_SKIPPED_TYPE = 32 };

/* Of one connection. A short line can begin a witness, and each takes kilobytes. */
enum { MOST_WITNESSES = 20000 };

/* Far beyond any map, score or match, and small enough that no sum overflows. */
static const double LARGEST_NUMBER = 1e8;

/* A clock that goes back by more than this is another game's. */
static const double CLOCK_SLACK = 1;

/* A restart whose end was lost is over after this long. */
static const int64_t LONGEST_RESTART_US = 30 * SECOND;

double field_number(struct span value)
{
    double number = 0;

    return parse_number(span_trim(value), &number) && fabs(number) <= LARGEST_NUMBER ? number : NAN;
}

double field_integer(struct span value)
{
    return trunc(field_number(value));
}

struct vector field_place(struct span value)
{
    struct vector place;

    if (value_vector(value, &place) &&
        fabs(place.x) + fabs(place.y) + fabs(place.z) <= LARGEST_NUMBER)
        return place;
    return NOWHERE;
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
    reader->witness_count++;
    ARRAY_PUSH(&reader->findings->witnesses, reader->witness);
}

void reader_next_witness(struct reader *reader, bool is_reset)
{
    const struct witness *const last = reader->witness;

    add_witness(reader, (struct witness){.connection = last->connection,
                                         .kind = last->kind,
                                         .has_commands = last->has_commands,
                                         .signs = last->signs,
                                         .follows_reset = is_reset});
    reader->is_in_batch = false;
    reader->is_alive = false;
    reader->weapon = NULL;
    if (is_reset && last->self != NULL)
        reader->witness->self = reader_meet_player(reader, span_of(last->self));
}

static void add_level(struct reader *reader)
{
    reader->level = xcalloc(1, sizeof *reader->level);
    reader->linking_point = NO_INDEX;
    ARRAY_PUSH(&reader->findings->levels, reader->level);
}

void reader_next_level(struct reader *reader)
{
    add_level(reader);
    reader->acquaintances.count = 0;
    lookup_free(&reader->acquaintances_by_id);
    reader_next_witness(reader, false);
    reader->witness->follows_reset = true;
}

void reader_tick(struct reader *reader, double game_time)
{
    struct witness *const witness = reader->witness;
    const struct tick tick = {game_time, reader->line.time_us};

    if (witness->ticks.count == 0 || game_time > ARRAY_LAST(&witness->ticks).game_time)
        ARRAY_PUSH(&witness->ticks, tick);
}

static bool read_time(struct reader *reader)
{
    const struct witness *const witness = reader->witness;
    FIELDS(time, reader, SPAN("Time"));
    const double game_time = field_number(time[0]);

    if (isnan(game_time))
        return false;
    if (witness->ticks.count > 0 && game_time < ARRAY_LAST(&witness->ticks).game_time - CLOCK_SLACK)
        reader_next_witness(reader, true);
    reader_tick(reader, game_time);
    return true;
}

static bool read_batch_start(struct reader *reader)
{
    reader->is_in_batch = read_time(reader);
    reader->batch_end_us = NEVER;
    reader->batches_alive++;
    return reader->is_in_batch;
}

static bool read_batch_end(struct reader *reader)
{
    reader->is_in_batch = false;
    reader->batch_end_us = reader->line.time_us;
    return true;
}

static bool read_greeting(struct reader *reader)
{
    const enum message_type type = message_type(reader->line.text);

    /* Logs that were joined end to end greet more than once. */
    if (reader->witness->ticks.count > 0)
        reader_next_level(reader);
    reader->has_greeting = true;
    reader->witness->kind = WITNESS_BOT;
    if (type != GB_HELLO_BOT)
        reader->witness->kind = type == GB_HELLO_OBSERVER ? WITNESS_OBSERVER : WITNESS_CONTROL;
    return true;
}

static bool read_restart(struct reader *reader)
{
    FIELDS(finished, reader, SPAN("Finished"));

    if (reader->restart_us == NEVER) {
        reader->witness->ending = ENDING_RESTART;
        reader_next_witness(reader, true);
        reader->witness->follows_restart = true;
    }
    reader->restart_us = value_is_true(finished[0]) ? NEVER : reader->line.time_us;
    return true;
}

static bool read_map_change(struct reader *reader)
{
    reader->witness->ending = ENDING_MAP_CHANGE;
    return true;
}

static bool read_finish(struct reader *reader)
{
    if (reader->witness->ending == ENDING_NONE)
        reader->witness->ending = ENDING_FINISH;
    return true;
}

static bool read_pace_change(struct reader *reader)
{
    ARRAY_PUSH(&reader->witness->pace_changes_us, reader->line.time_us);
    return true;
}

/* A paused bot is not stuck. */
static bool read_pause(struct reader *reader)
{
    reader->is_paused = message_type(reader->line.text) == GB_PAUSED;
    return read_stop(reader) && read_pace_change(reader);
}

typedef bool (*line_handler)(struct reader *reader);

static const line_handler frame_handlers[GB_TYPE_COUNT] = {
    [GB_HELLO_BOT] = read_greeting,
    [GB_HELLO_OBSERVER] = read_greeting,
    [GB_HELLO_CONTROL_SERVER] = read_greeting,
    [GB_NFO] = read_game_info,
    [GB_MUT] = read_mutator,
    [GB_ITC] = read_item_category,
    [GB_NAV] = read_nav_point,
    [GB_INGP] = read_nav_link,
    [GB_INV] = read_item,
    [GB_INITED] = read_inited,
    [GB_JOIN] = read_join,
    [GB_BEG] = read_batch_start,
    [GB_END] = read_batch_end,
    [GB_ALIVE] = read_time,
    [GB_PAUSED] = read_pause,
    [GB_RESUMED] = read_pause,
    [GB_GAMERESTART] = read_restart,
    [GB_MAPCHANGE] = read_map_change,
    [GB_FIN] = read_finish,
    [GB_SPW] = read_spawn,
    [GB_CWP] = read_weapon_change,
    [GB_SEN] = read_sensor,
};

/* These are left out while the game restarts. */
static const line_handler play_handlers[GB_TYPE_COUNT] = {
    [GB_SLF] = read_self,         [GB_UPD] = read_location_update,
    [GB_PLR] = read_player,       [GB_SEE] = read_player,
    [GB_PLS] = read_player_score, [GB_TES] = read_team_score,
    [GB_GAM] = read_game_status,  [GB_IPK] = read_pickup,
    [GB_AIN] = read_inventory,    [GB_WAL] = read_wall,
    [GB_FAL] = read_fall,         [GB_DAM] = read_damage,
    [GB_HIT] = read_hit,          [GB_DIE] = read_death,
    [GB_KIL] = read_kill,         [GB_FLG] = read_flag,
    [GB_BOM] = read_ball,         [GB_DOM] = read_domination_point,
    [GB_PRJ] = read_projectile,
};

static const line_handler command_handlers[GB_TYPE_COUNT] = {
    [GB_INIT] = read_init,
    [GB_MOVE] = read_move,
    [GB_RUNTO] = read_move,
    [GB_STRAFE] = read_move,
    [GB_CMOVE] = read_keep_moving,
    [GB_STOP] = read_stop,
    [GB_CONFGAME] = read_pace_change,
};

static void count_skipped(struct reader *reader, bool is_malformed)
{
    struct witness *const witness = reader->witness;
    const struct span word = span_head(message_word(reader->line.text), LONGEST_SKIPPED_TYPE);
    const bool is_full = witness->skipped.count >= MOST_SKIPPED_TYPES;

    for (size_t i = 0; i < witness->skipped.count; i++) {
        struct skipped *const known = &witness->skipped.items[i];

        if (known->is_malformed == is_malformed &&
            (known->type ? span_equal_nocase(span_of(known->type), word) : is_full)) {
            known->lines++;
            return;
        }
    }
    const char *const type = is_full ? NULL : names_id(reader->names, word);
    ARRAY_PUSH(&witness->skipped, (struct skipped){reader->line.time_us, type, is_malformed, 1});
}

static void take_server_line(struct reader *reader, enum message_type type)
{
    if (type == GB_UNKNOWN) {
        count_skipped(reader, false);
        return;
    }
    if (reader->line.time_us - reader->restart_us > LONGEST_RESTART_US)
        reader->restart_us = NEVER;
    const bool is_play = play_handlers[type] != NULL && reader->restart_us == NEVER;
    const line_handler read = is_play ? play_handlers[type] : frame_handlers[type];
    if (read != NULL && !read(reader))
        count_skipped(reader, true);
}

static void take_command(struct reader *reader, enum message_type type)
{
    reader->witness->has_commands = true;
    if (reader->batch_end_us != NEVER)
        ARRAY_PUSH(&reader->witness->reactions_us, reader->line.time_us - reader->batch_end_us);
    reader->batch_end_us = NEVER;
    if (command_handlers[type] != NULL)
        command_handlers[type](reader);
}

/* The last line of a log is whole, though it may lack its line end. */
static bool is_broken_off(const struct line *line, enum message_type type)
{
    return line->is_cut_off && line->text.data[line->text.size - 1] != '}' && type != GB_FIN &&
           type != GB_END;
}

void reader_take(struct reader *reader, const struct line *line)
{
    const enum message_type type = message_type(line->text);

    reader->line = *line;
    if (line->follows_gap) {
        reader->has_gap = true;
        reader->is_in_batch = false;
        reader->batch_end_us = NEVER;
        read_stop(reader);
    }
    if (type == GB_UNKNOWN && span_trim(line->text).size == 0)
        return;
    if (line->side == SIDE_CLIENT)
        take_command(reader, type);
    else if (is_broken_off(line, type) || reader->witness_count > MOST_WITNESSES)
        count_skipped(reader, true);
    else
        take_server_line(reader, type);
    reader->witness->lines++;
    reader->witness->end_us = line->time_us;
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
        .batch_end_us = NEVER,
        .spawn_us = NEVER,
        .health = NAN,
    };

    add_level(&reader);
    add_witness(&reader,
                (struct witness){.connection = connection, .kind = recorded_kind(connection)});
    return reader;
}

void reader_free(struct reader *reader)
{
    free(reader->acquaintances.items);
    lookup_free(&reader->acquaintances_by_id);
    lookup_free(&reader->shots_seen);
}

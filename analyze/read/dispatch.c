#include "analyze/read/dispatch.h"

#include "analyze/read/handlers.h"
#include "analyze/read/states.h"
#include "lib/protocol/vocabulary.h"

enum { MOST_SKIPPED_TYPES = 20, LONGEST_SKIPPED_TYPE = 32 };

/* For one connection. A short line can start a new connection_facts, which takes kilobytes. */
enum { MOST_CONNECTION_FACTS = 20000 };

/* A restart whose end was lost is over after this long. */
static const int64_t LONGEST_RESTART_US = 30 * SECOND;

typedef bool (*line_handler)(struct fact_reader *reader);

/* These read the server's lines at any time. */
static const line_handler setup_handlers[GB_TYPE_COUNT] = {
    [GB_HELLO_BOT] = read_greeting,
    [GB_HELLO_OBSERVER] = read_greeting,
    [GB_HELLO_CONTROL_SERVER] = read_greeting,
    [GB_NFO] = read_game_info,
    [GB_MUT] = read_level_line,
    [GB_ITC] = read_level_line,
    [GB_NAV] = read_nav_point,
    [GB_INGP] = read_level_line,
    [GB_MOV] = read_item_or_mover,
    [GB_INV] = read_item_or_mover,
    [GB_INITED] = read_inited,
    [GB_JOIN] = read_join,
    [GB_LEFT] = read_departure,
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

/* These read the server's lines too, but not while the game restarts. */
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
    [GB_INIT] = read_init,         [GB_MOVE] = read_move,
    [GB_RUNTO] = read_move,        [GB_STRAFE] = read_move,
    [GB_CMOVE] = read_keep_moving, [GB_STOP] = read_stop,
    [GB_DRIVETO] = read_move,      [GB_SETGAMESPEED] = read_speed_change,
    [GB_QUIT] = read_quit,         [GB_DISCONNECT] = read_quit,
    [GB_KICK] = read_departure,    [GB_SHOOT] = read_trigger,
    [GB_STOPSHOOT] = read_trigger,
};

static void count_skipped(struct fact_reader *reader, bool is_malformed)
{
    struct connection_facts *const facts = reader->facts;
    const struct span word =
        span_head(message_word(typed_line_spell(reader->typed)), LONGEST_SKIPPED_TYPE);
    const bool is_full = facts->skipped.count >= MOST_SKIPPED_TYPES;

    for (size_t i = 0; i < facts->skipped.count; i++) {
        struct skipped *const known = &facts->skipped.items[i];

        if (known->is_malformed == is_malformed &&
            (known->type ? span_equal_nocase(span_of(known->type), word) : is_full)) {
            known->lines++;
            return;
        }
    }
    const char *const type = is_full ? NULL : names_id(reader->names, word);
    ARRAY_PUSH(&facts->skipped, (struct skipped){reader->time_us, type, is_malformed, 1});
}

static void take_server_line(struct fact_reader *reader, enum message_type type)
{
    if (type == GB_UNKNOWN) {
        if (!vocabulary_is_notice(reader->typed->shape->text))
            count_skipped(reader, false);
        return;
    }
    if (reader->time_us - reader->restart_us > LONGEST_RESTART_US)
        reader->restart_us = NEVER;
    const bool is_play = play_handlers[type] != NULL && reader->restart_us == NEVER;
    const line_handler read = is_play ? play_handlers[type] : setup_handlers[type];
    if (read != NULL && !read(reader))
        count_skipped(reader, true);
}

static void take_command(struct fact_reader *reader, enum message_type type)
{
    struct connection_facts *const facts = reader->facts;

    facts->has_commands = true;
    /* A timer can go on pinging for a bot that has frozen. */
    if (type != GB_PING) {
        facts->longest_pause = fmax(facts->longest_pause, facts->last_silence.seconds);
        facts->last_silence.seconds = 0;
    }
    const bool is_ignored =
        reader->has_greeting && (reader->typed->line.has_bare_lf ||
                                 !message_is_heard_by_server(reader->typed->shape->text));
    if (command_handlers[type] != NULL && !is_ignored)
        command_handlers[type](reader);
}

/* The last line of a log is whole, though it may lack its line end. */
static bool is_broken_off(const struct line *line, enum message_type type)
{
    return line->is_cut_off && line->text.data[line->text.size - 1] != '}' && type != GB_FIN &&
           type != GB_END;
}

static void lint_line(struct fact_reader *reader)
{
    /* A reply that waited for the bot was not late. */
    reader->typed->line.time_us -= reader->waited_us;
    linter_note(&reader->linter, reader->typed);
    reader->typed->line.time_us = reader->time_us;
}

void dispatch_line(struct fact_reader *reader, struct typed_line *typed)
{
    const struct line *const line = &typed->line;
    const enum message_type type = typed->shape->type;

    reader->typed = typed;
    reader->time_us = line->time_us;
    reader->waited_us =
        line->side == SIDE_SERVER ? run_facts_delay_us(reader->facts->run, line->time_us) : 0;
    if (reader->detail.has_lint)
        lint_line(reader);
    if (line->follows_gap) {
        reader->has_gap = true;
        reader->is_in_batch = false;
        read_stop(reader);
    }
    if (type == GB_UNKNOWN && span_trim(typed_line_spell(typed)).size == 0)
        return;
    reactions_note(&reader->reactions, reader->facts, type, line);
    if (line->side == SIDE_CLIENT)
        take_command(reader, type);
    else if (is_broken_off(line, type) || reader->facts_count > MOST_CONNECTION_FACTS)
        count_skipped(reader, true);
    else
        take_server_line(reader, type);
    if (reader->detail.has_states && !line->is_cut_off)
        states_note_line(reader, type);
    reader->facts->lines++;
    reader->facts->end_us = line->time_us;
}

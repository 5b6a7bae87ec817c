#include "lib/tape/read/moment.h"

#include <ctype.h>
#include <inttypes.h>

#include "lib/protocol/message.h"
#include "lib/tape/read/internal.h"
#include "lib/tape/read/lines.h"
#include "lib/util/clock.h"
#include "lib/util/parse.h"

enum { LAST_OCCURRENCE = -1 };

struct moment {
    enum { AT_TAPE_TIME, AT_GAME_TIME, AT_START, AT_END, AT_EVENT } kind;
    int64_t time_us;
    struct span name; /* of the event, as the user wrote it */
    struct span type; /* of its message */
    int64_t occurrence;
    int64_t offset_us;
};

static struct span type_of_event(struct span name)
{
    static const char *const aliases[][2] = {
        {"death", "DIE"},  {"kill", "KIL"},   {"spawn", "SPW"},
        {"damage", "DAM"}, {"pickup", "IPK"}, {"batch", "BEG"},
    };

    for (size_t i = 0; i < COUNT_OF(aliases); i++)
        if (span_equal_nocase(name, span_of(aliases[i][0])))
            return span_of(aliases[i][1]);
    return name;
}

static bool take_offset(struct span *text, int64_t *offset_us)
{
    for (size_t at = 1; at < text->size; at++) {
        const char sign = text->data[at];

        if (sign != '+' && sign != '-')
            continue;
        if (!parse_duration(span_skip(*text, at + 1), offset_us))
            return false;
        *offset_us *= sign == '-' ? -1 : 1;
        text->size = at;
    }
    return true;
}

static bool parse_moment(struct span text, struct moment *moment)
{
    *moment = (struct moment){.kind = AT_TAPE_TIME, .occurrence = 1};
    if (text.size == 0 || !take_offset(&text, &moment->offset_us))
        return false;
    if (!isalpha((unsigned char)text.data[0]))
        return parse_duration(text, &moment->time_us);

    const bool has_argument = span_cut(&text, ':', &moment->name);
    if (span_equal_nocase(moment->name, SPAN("game"))) {
        moment->kind = AT_GAME_TIME;
        return parse_duration(text, &moment->time_us);
    }
    const bool is_start = span_equal_nocase(moment->name, SPAN("start"));
    if (!has_argument && (is_start || span_equal_nocase(moment->name, SPAN("end")))) {
        moment->kind = is_start ? AT_START : AT_END;
        return true;
    }
    moment->kind = AT_EVENT;
    moment->type = type_of_event(moment->name);
    if (span_equal_nocase(text, SPAN("last"))) {
        moment->occurrence = LAST_OCCURRENCE;
        return true;
    }
    return !has_argument || (parse_integer(text, &moment->occurrence) && moment->occurrence >= 1);
}

/* Steps `row`, zeroed at first, through a connection's blocks. It stops early at damage. */
static bool next_block(struct tape *tape, const struct connection *connection,
                       struct block_row *row)
{
    return block_row_end(row) < connection->records &&
           store_find(tape->store, connection->id, block_row_end(row), row);
}

static int64_t find_game_time(struct tape *tape, const struct connection *connection,
                              int64_t from_us, int64_t game_us)
{
    struct selection selection = {.connection = connection->id};
    int64_t found_us = NEVER;
    double seconds = 0;

    for (struct block_row row = {0}; next_block(tape, connection, &row);) {
        selection.from_us = clock_later(row.first_us, from_us);
        if (row.max_game_ms >= game_us / MILLISECOND && row.last_us >= from_us)
            break;
    }
    struct line_reader *const reader = line_reader_open(tape, &selection);
    for (struct line line; found_us == NEVER && line_reader_next(reader, &line);)
        if (line.side == SIDE_SERVER && message_type(line.text) == GB_BEG &&
            message_find_number(line.text, SPAN("Time"), &seconds) &&
            seconds >= clock_seconds(game_us))
            found_us = line.time_us;
    line_reader_close(reader);
    return found_us;
}

static bool is_wanted(const struct selection *scope, const struct connection *connection)
{
    if (scope->wants != NULL)
        return scope->wants(connection, scope->context);
    return scope->connection == 0 || scope->connection == connection->id;
}

int64_t moment_of_game_time(struct tape *tape, const struct selection *scope, int64_t game_us)
{
    int64_t found_us = NEVER;

    for (size_t i = 0; i < tape_connection_count(tape); i++) {
        const struct connection *const connection = tape_connection_at(tape, i);

        if (is_wanted(scope, connection) && connection->start_us < found_us &&
            connection->end_us >= scope->from_us)
            found_us =
                clock_earlier(found_us, find_game_time(tape, connection, scope->from_us, game_us));
    }
    return found_us;
}

/* Finds where to start reading for the wanted death, and returns how many lie before that. */
static int64_t skip_deaths(struct tape *tape, const struct connection *connection, int64_t wanted,
                           int64_t *from_us)
{
    int64_t skipped = 0;
    int64_t passed = 0;
    int64_t previous_us = -1;

    for (struct block_row row = {0}; next_block(tape, connection, &row);) {
        if (row.deaths > 0 && row.first_us > previous_us) {
            *from_us = row.first_us;
            skipped = passed;
        }
        passed += row.deaths;
        previous_us = row.last_us;
        if (wanted != LAST_OCCURRENCE && passed >= wanted)
            break;
    }
    return skipped;
}

int64_t moment_record_before_death(struct tape *tape, const struct connection *connection,
                                   int64_t time_us)
{
    int64_t record = 0;

    for (struct block_row row = {0}; next_block(tape, connection, &row) && row.last_us < time_us;)
        if (row.deaths > 0)
            record = row.first_record;
    return record;
}

/* Every bot is told of every kill; "kill" means this bot's own. */
static bool is_own_kill(struct span line, struct buffer *own_id)
{
    const enum message_type type = message_type(line);
    struct span id;

    if (type == GB_SLF && own_id->size == 0 &&
        (message_find(line, SPAN("BotId"), &id) || message_find(line, SPAN("Id"), &id)))
        buffer_append(own_id, span_starts_with(id, SPAN("SELF_")) ? span_skip(id, 5) : id);
    return type == GB_KIL && message_find(line, SPAN("Killer"), &id) &&
           span_equal_nocase(id, buffer_span(own_id));
}

static bool find_event(struct tape *tape, const struct connection *connection,
                       const struct moment *moment, int64_t *time_us, struct error *error)
{
    struct selection selection = {.connection = connection->id};
    const bool wants_own_kill = span_equal_nocase(moment->name, SPAN("kill"));
    struct buffer own_id = {0};
    int64_t count = 0;

    if (message_type_named(moment->type) == GB_DIE)
        count = skip_deaths(tape, connection, moment->occurrence, &selection.from_us);
    struct line_reader *const reader = line_reader_open(tape, &selection);
    for (struct line line; count != moment->occurrence && line_reader_next(reader, &line);) {
        if (wants_own_kill ? is_own_kill(line.text, &own_id)
                           : span_equal_nocase(message_word(line.text), moment->type)) {
            *time_us = line.time_us;
            count++;
        }
    }
    line_reader_close(reader);
    buffer_free(&own_id);
    if (count > 0 && count >= moment->occurrence)
        return true;
    return FAIL(error, "connection %" PRId64 " has %" PRId64 " of the event '%.*s'", connection->id,
                count, SPAN_ARGS(moment->name));
}

static bool locate(struct tape *tape, const struct selection *scope, const struct moment *moment,
                   int64_t *time_us, struct error *error)
{
    const struct connection *const one =
        scope->connection != 0 ? tape_connection(tape, scope->connection, error) : NULL;

    if (moment->kind == AT_TAPE_TIME)
        *time_us = moment->time_us;
    else if (moment->kind == AT_GAME_TIME)
        *time_us = moment_of_game_time(tape, scope, moment->time_us);
    else if (moment->kind == AT_START)
        *time_us = one ? one->start_us : 0;
    else if (moment->kind == AT_END)
        *time_us = one ? one->end_us : tape_end_us(tape);
    if (moment->kind != AT_EVENT || (one != NULL && find_event(tape, one, moment, time_us, error)))
        return true;
    for (size_t i = 0; i < tape_connection_count(tape); i++) {
        const struct connection *const other = tape_connection_at(tape, i);
        const bool is_same_bot = one == NULL || strcmp(other->bot_name, one->bot_name) == 0;

        if (other != one && is_same_bot && is_wanted(scope, other) &&
            find_event(tape, other, moment, time_us, error))
            return true;
    }
    return one == NULL && FAIL(error, "no connection has that event");
}

bool moment_resolve(struct tape *tape, const struct selection *scope, const char *text,
                    int64_t *time_us, struct error *error)
{
    struct moment moment;

    if (scope->connection != 0 && !tape_connection(tape, scope->connection, error))
        return false;
    if (!parse_moment(span_of(text), &moment))
        return FAIL(error,
                    "'%s' is no time or event; write 90, match:1:30, game:312.5 or death:3-10s",
                    text);
    if (!locate(tape, scope, &moment, time_us, error))
        return FAIL_WRAP(error, "cannot find '%s'", text);
    if (*time_us != NEVER)
        *time_us = clock_later(*time_us + moment.offset_us, 0);
    return true;
}

bool window_resolve(struct tape *tape, const struct selection *scope, const char *from,
                    const char *to, struct window *window, struct error *error)
{
    *window = WHOLE_WINDOW;
    if ((from != NULL && !moment_resolve(tape, scope, from, &window->from_us, error)) ||
        (to != NULL && !moment_resolve(tape, scope, to, &window->to_us, error)))
        return false;
    if (window->from_us == NEVER)
        return FAIL(error, "cannot find '%s': the game never reaches that time", from);
    return window->from_us <= window->to_us ||
           FAIL(error, "'%s' (%s) comes after '%s' (%s)", from,
                clock_duration(window->from_us).text, to, clock_duration(window->to_us).text);
}

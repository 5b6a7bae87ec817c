#include "replay/source/handover.h"

#include "lib/bot/failure/detector.h"
#include "lib/protocol/message.h"
#include "lib/protocol/roles.h"
#include "lib/tape/read/cursor.h"
#include "lib/tape/read/lines.h"
#include "lib/world/server/takeover.h"

/* Where on one connection the world can take over: from `first_us` to `last_us`. */
struct playable_time {
    int64_t first_us; /* NEVER if its handshake never ends */
    int64_t last_us;
};

struct handover {
    const struct connection_group *group;
    int64_t moment_us;
    struct takeover *takeover;
    struct splitter (*splitters)[SIDE_COUNT]; /* for each of the group's connections */
    const char *map;
    struct line_reader *others;
    struct line other_line; /* the next of those */
    bool has_other_line;
};

/* The ids of bots that must still be in the game when the world takes over. */
typedef ARRAY(char *) id_list;

static void add_bot_id(struct tape *tape, const struct connection *connection, id_list *ids)
{
    struct line_reader *const reader =
        line_reader_open(tape, &(struct selection){.connection = connection->id});

    for (struct line line; line_reader_next(reader, &line);) {
        if (line.side == SIDE_SERVER && message_type(line.text) == GB_INITED) {
            ARRAY_PUSH(ids, xasprintf("%.*s", SPAN_ARGS(message_value(line.text, SPAN("BotId")))));
            break;
        }
    }
    line_reader_close(reader);
}

static bool has_id(const id_list *ids, struct span id)
{
    for (size_t i = 0; i < ids->count; i++)
        if (span_equal(span_of(ids->items[i]), id))
            return true;
    return false;
}

static struct playable_time
find_playable_time(struct tape *tape, const struct connection *connection, const id_list *staying)
{
    const bool is_control = strcmp(connection->kind, KIND_CONTROL) == 0;
    struct cursor *const cursor = cursor_open(tape, connection->id);
    struct playable_time time = {NEVER, connection->end_us};
    struct splitter lines = {0};
    struct frame_position frames = {0};
    bool is_whole = true;
    bool is_over = false;

    for (struct record record; !is_over && cursor_next(cursor, &record);) {
        if (record.side != SIDE_SERVER)
            continue;
        if (is_whole)
            time.last_us = record.time_us - 1;
        is_over = record.kind == RECORD_CLOSE || record.kind == RECORD_RESET;
        for (struct span line; splitter_next(&lines, &record.bytes, &line);) {
            const enum message_type type = frame_position_note(&frames, line);

            is_over |= type == GB_FIN || type == GB_MAPCHANGE;
            /* The server can tell the team of a crash before the recorder has seen the close. */
            is_over |= type == GB_LEFT && has_id(staying, message_value(line, SPAN("Id")));
            if (is_control ? role_ends_description(type) : role_ends_handshake(type))
                time.first_us = clock_earlier(time.first_us, record.time_us);
        }
        is_whole = frames.depth == 0 && splitter_partial(&lines).size == 0;
    }
    if (is_whole && !is_over)
        time.last_us = connection->end_us;
    splitter_free(&lines);
    cursor_close(cursor);
    return time;
}

static bool is_open_at(const struct connection *connection, int64_t time_us)
{
    return connection->start_us <= time_us && time_us <= connection->end_us;
}

/* A bot that crashes closes its connections one by one. One that was replaced is over for good. */
static bool lasts_to_the_end(const struct connection_group *group, size_t index, int64_t end_us)
{
    const struct connection *const connections = group->connections.items;

    for (size_t i = 0; i < group->connections.count; i++)
        if (connections[i].start_us >= connections[index].end_us && i != index)
            return false;
    return connections[index].end_us >= end_us - VIRTUAL_TIME_TO_DIE_US;
}

static void find_playable_times(struct tape *tape, const struct connection_group *group,
                                int64_t end_us, struct playable_time *times)
{
    const struct connection *const connections = group->connections.items;
    id_list staying = {0};

    for (size_t i = 0; i < group->connections.count; i++)
        if (strcmp(connections[i].kind, KIND_BOT) == 0 && lasts_to_the_end(group, i, end_us))
            add_bot_id(tape, &connections[i], &staying);
    for (size_t i = 0; i < group->connections.count; i++)
        times[i] = find_playable_time(tape, &connections[i], &staying);
    for (size_t i = 0; i < staying.count; i++)
        free(staying.items[i]);
    free((void *)staying.items);
}

int64_t handover_choose_moment(struct tape *tape, const struct connection_group *group,
                               int64_t wanted_us)
{
    const struct connection *const connections = group->connections.items;
    const size_t count = group->connections.count;
    struct playable_time *const times = xcalloc(count, sizeof *times);
    int64_t last_end_us = 0;
    bool has_player = false;

    for (size_t i = 0; i < count; i++)
        last_end_us = clock_later(last_end_us, connections[i].end_us);
    find_playable_times(tape, group, last_end_us, times);
    int64_t moment_us = clock_earlier(wanted_us, last_end_us);

    for (int64_t before_us = NEVER; moment_us != before_us;) {
        before_us = moment_us;
        for (size_t i = 0; i < count; i++) {
            if (is_open_at(&connections[i], moment_us) ||
                (times[i].first_us != NEVER && lasts_to_the_end(group, i, last_end_us)))
                moment_us = clock_earlier(moment_us, times[i].last_us);
            if (is_open_at(&connections[i], moment_us) && moment_us < times[i].first_us)
                moment_us = connections[i].start_us - 1;
        }
    }
    for (size_t i = 0; i < count; i++)
        has_player |=
            is_open_at(&connections[i], moment_us) && strcmp(connections[i].kind, KIND_BOT) == 0;
    free(times);
    return has_player ? moment_us : -1;
}

static bool is_of_another_player(const struct connection *connection, const void *context)
{
    const struct handover *const handover = context;

    return is_open_at(connection, handover->moment_us) &&
           span_equal_nocase(span_of(connection->map), span_of(handover->map)) &&
           !connection_group_has(connection, handover->group);
}

struct handover *handover_new(struct tape *tape, const struct connection_group *group,
                              int64_t moment_us, struct game_server *server)
{
    struct handover *const handover = xmalloc(sizeof *handover);

    *handover = (struct handover){
        .group = group,
        .moment_us = moment_us,
        .takeover = takeover_new(server),
        .splitters = xcalloc(group->connections.count, sizeof *handover->splitters),
        .map = server_map_name(server),
    };
    handover->others = line_reader_open(
        tape, &(struct selection){.wants = is_of_another_player, .context = handover});
    handover->has_other_line = line_reader_next(handover->others, &handover->other_line);
    return handover;
}

bool handover_keeps(const struct handover *handover, const struct connection *connection)
{
    return is_open_at(connection, handover->moment_us);
}

static void note_others_until(struct handover *handover, int64_t time_us)
{
    struct line *const line = &handover->other_line;

    while (handover->has_other_line &&
           line->time_us <= clock_earlier(time_us, handover->moment_us)) {
        takeover_note(handover->takeover, line->connection, line->side, line->text);
        handover->has_other_line = line_reader_next(handover->others, line);
    }
}

void handover_note(struct handover *handover, int64_t connection, struct record record)
{
    size_t index = 0;

    while (handover->group->connections.items[index].id != connection)
        index++;
    struct splitter *const splitter = &handover->splitters[index][record.side];

    splitter->side = record.side;
    note_others_until(handover, record.time_us);
    for (struct span line; splitter_next(splitter, &record.bytes, &line);)
        takeover_note(handover->takeover, connection, record.side, line);
}

struct game_connection *handover_keep(struct handover *handover, int64_t connection)
{
    note_others_until(handover, NEVER);
    return takeover_keep(handover->takeover, connection);
}

void handover_finish(struct handover *handover)
{
    takeover_finish(handover->takeover);
    line_reader_close(handover->others);
    for (size_t i = 0; i < handover->group->connections.count; i++)
        for (size_t side = 0; side < SIDE_COUNT; side++)
            splitter_free(&handover->splitters[i][side]);
    free((void *)handover->splitters);
    free(handover);
}

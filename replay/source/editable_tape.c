#include "replay/source/editable_tape.h"

#include "lib/protocol/frame_position.h"
#include "lib/protocol/message.h"
#include "lib/protocol/splitter.h"
#include "lib/tape/read/cursor.h"
#include "lib/tape/write/copy.h"
#include "lib/util/clock.h"

struct span script_keep(struct script *script, struct span text)
{
    ARRAY_PUSH(&script->texts, span_dup(text));
    return (struct span){ARRAY_LAST(&script->texts), text.size};
}

static void add_lines(struct script *script, struct script_connection *loaded,
                      struct splitter *splitter, struct record record)
{
    struct entry entry = {record.time_us, record.tie, record.side, .begins_read = true};

    for (struct span text; splitter_next(splitter, &record.bytes, &text);) {
        entry.text = script_keep(script, text);
        entry.type = record.side == SIDE_SERVER ? message_type(text) : GB_UNKNOWN;
        ARRAY_PUSH(&loaded->entries, entry);
        if (entry.type == GB_INITED)
            loaded->self = entry_value(&entry, "BotId");
        entry.begins_read = false;
    }
}

static struct script_connection load_connection(struct script *script, struct tape *tape,
                                                const struct connection *connection)
{
    struct script_connection loaded = {copy_connection(tape, connection), .self = SPAN("")};
    struct splitter splitters[] = {{.side = SIDE_SERVER}, {.side = SIDE_CLIENT}};
    struct cursor *const cursor = cursor_open(tape, connection->id);
    bool has_server_left = false;

    for (struct record record; cursor_next(cursor, &record);) {
        add_lines(script, &loaded, &splitters[record.side], record);
        if (record.kind != RECORD_CLOSE && record.kind != RECORD_RESET)
            continue;
        has_server_left |= record.side == SIDE_SERVER;
        loaded.has_client_left |= !has_server_left;
        if (record.side == SIDE_SERVER || loaded.has_client_left)
            ARRAY_PUSH(&loaded.entries, (struct entry){record.time_us, record.tie, record.side,
                                                       record.kind, .text = SPAN("")});
    }
    cursor_close(cursor);
    splitter_free(&splitters[SIDE_SERVER]);
    splitter_free(&splitters[SIDE_CLIENT]);
    return loaded;
}

struct script script_load(struct tape *tape, const struct connection_group *group)
{
    struct script script = {0};

    for (size_t i = 0; i < group->connections.count; i++) {
        const struct script_connection loaded =
            load_connection(&script, tape, &group->connections.items[i]);

        ARRAY_PUSH(&script.connections, loaded);
    }
    return script;
}

struct script script_copy(const struct script *script)
{
    struct script copy = {0};

    for (size_t i = 0; i < script->connections.count; i++) {
        const struct script_connection *const original = &script->connections.items[i];
        struct script_connection connection = {original->connection, original->self,
                                               .has_client_left = original->has_client_left};

        for (size_t k = 0; k < original->entries.count; k++)
            ARRAY_PUSH(&connection.entries, original->entries.items[k]);
        ARRAY_PUSH(&copy.connections, connection);
    }
    return copy;
}

void script_free(struct script *script)
{
    for (size_t i = 0; i < script->connections.count; i++)
        free(script->connections.items[i].entries.items);
    for (size_t i = 0; i < script->texts.count; i++)
        free(script->texts.items[i]);
    free(script->connections.items);
    free((void *)script->texts.items);
}

void script_insert(struct script *script, struct script_connection *connection, size_t index,
                   struct span text)
{
    const struct entry before = connection->entries.items[index - 1];
    const struct entry entry = {before.time_us, before.tie, .type = message_type(text),
                                .text = script_keep(script, text), .begins_read = true};

    ARRAY_INSERT(&connection->entries, index, entry);
}

void entry_remove(struct entry *entry)
{
    entry->kind = RECORD_GAP;
    entry->type = GB_UNKNOWN;
}

struct span entry_value(const struct entry *entry, const char *name)
{
    struct span value = SPAN("");

    message_find(entry->text, span_of(name), &value);
    return value;
}

static void replace_part(struct script *script, struct entry *entry, struct span part,
                         struct span replacement)
{
    const size_t start = (size_t)(part.data - entry->text.data);
    struct buffer text = {0};

    buffer_append(&text, span_head(entry->text, start));
    buffer_append(&text, replacement);
    buffer_append(&text, span_skip(entry->text, start + part.size));
    entry->text = script_keep(script, buffer_span(&text));
    buffer_free(&text);
}

bool script_set_value(struct script *script, struct entry *entry, const char *name,
                      struct span value)
{
    struct span old;

    if (!message_find(entry->text, span_of(name), &old))
        return false;
    replace_part(script, entry, old, value);
    return true;
}

bool script_remove_value(struct script *script, struct entry *entry, const char *name)
{
    struct span rest = entry->text;
    const char *start = rest.data + message_word(rest).size;

    for (struct attribute attribute; message_next_attribute(&rest, &attribute); start = rest.data) {
        if (span_equal_nocase(attribute.name, span_of(name))) {
            replace_part(script, entry, (struct span){start, (size_t)(rest.data - start)},
                         SPAN(""));
            return true;
        }
    }
    return false;
}

void script_delay(struct script *script, struct script_connection *connection, size_t index,
                  int64_t delay_us)
{
    const int64_t from_us = connection->entries.items[index - 1].time_us;

    for (size_t i = 0; i < script->connections.count; i++) {
        struct script_connection *const each = &script->connections.items[i];

        for (size_t k = 0; k < each->entries.count; k++)
            if (each == connection ? k >= index : each->entries.items[k].time_us > from_us)
                each->entries.items[k].time_us += delay_us;
        each->connection.start_us += each->connection.start_us > from_us ? delay_us : 0;
        each->connection.end_us += each->connection.end_us >= from_us ? delay_us : 0;
    }
}

/* The first of the server's lines after that time; or the count of entries. */
static size_t find_line_after(const struct script_connection *connection, int64_t time_us,
                              bool is_between_frames)
{
    struct frame_position frames = {0};
    size_t index = 0;

    for (; index < connection->entries.count; index++) {
        const struct entry *const entry = &connection->entries.items[index];

        if (entry->side != SIDE_SERVER || entry->kind != RECORD_DATA)
            continue;
        if (entry->time_us > time_us && (frames.depth == 0 || !is_between_frames))
            break;
        frame_position_note(&frames, entry->text);
    }
    return index;
}

static void end_connection(struct script_connection *connection, int64_t time_us,
                           enum record_kind kind)
{
    const size_t index = find_line_after(connection, time_us, kind == RECORD_CLOSE);
    struct connection *const row = &connection->connection;

    if (index == connection->entries.count)
        return;
    struct entry *const last = &connection->entries.items[index];
    const struct entry end = {last->time_us, last->tie, SIDE_SERVER, kind, .text = SPAN("")};
    last->text.size /= 2;
    last->lacks_line_end = true;
    connection->entries.count = index + (kind == RECORD_RESET);
    ARRAY_PUSH(&connection->entries, end);
    row->end_us = end.time_us;
    span_copy(span_of(side_name(SIDE_SERVER)), row->ended_by, sizeof row->ended_by);
    span_copy(kind == RECORD_RESET ? SPAN(ENDING_DROPPED) : SPAN(ENDING_CLOSE), row->ending,
              sizeof row->ending);
}

static void end_all(struct script *script, int64_t time_us, enum record_kind kind)
{
    for (size_t i = script->connections.count; i-- > 0;) {
        struct script_connection *const connection = &script->connections.items[i];

        if (connection->connection.start_us <= time_us || script->connections.count == 1) {
            end_connection(connection, time_us, kind);
        } else {
            free(connection->entries.items);
            ARRAY_REMOVE(&script->connections, i, 1);
        }
    }
}

void script_close(struct script *script, int64_t time_us)
{
    end_all(script, time_us, RECORD_CLOSE);
}

void script_drop(struct script *script, int64_t time_us)
{
    end_all(script, time_us, RECORD_RESET);
}

bool script_next_record(const struct script_connection *connection, size_t *position,
                        struct buffer *bytes, struct record *record)
{
    bool has_begun = false;

    bytes->size = 0;
    for (; *position < connection->entries.count; ++*position) {
        const struct entry *const entry = &connection->entries.items[*position];

        if (entry->kind == RECORD_GAP)
            continue;
        if (has_begun && (entry->begins_read || entry->side != record->side ||
                          entry->time_us != record->time_us || entry->kind != RECORD_DATA ||
                          record->kind != RECORD_DATA))
            break;
        has_begun = true;
        buffer_append(bytes, entry->text);
        if (entry->kind == RECORD_DATA && !entry->lacks_line_end)
            buffer_append(bytes, SPAN("\r\n"));
        *record = (struct record){entry->time_us, entry->tie, entry->side, entry->kind,
                                  .bytes = buffer_span(bytes)};
    }
    return has_begun;
}

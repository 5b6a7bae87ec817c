#include "replay/source/editable_tape.h"

#include "lib/protocol/frame_position.h"
#include "lib/protocol/message.h"
#include "lib/protocol/splitter.h"
#include "lib/tape/read/cursor.h"
#include "lib/tape/write/copy.h"
#include "lib/util/clock.h"

struct span editable_tape_keep(struct editable_tape *editable, struct span text)
{
    ARRAY_PUSH(&editable->texts, span_dup(text));
    return (struct span){ARRAY_LAST(&editable->texts), text.size};
}

static struct span line_end_of(const struct splitter *splitter, size_t size)
{
    if (splitter->side == SIDE_CLIENT)
        return splitter->has_bare_lf ? SPAN("\n") : SPAN("\r\n");
    return span_skip(SPAN("\r\n"), strlen("\r\n") - size);
}

static void add_lines(struct editable_tape *editable, struct editable_connection *loaded,
                      struct splitter *splitter, struct record record, bool keeps_split_lines)
{
    struct entry entry = {
        .time_us = record.time_us, .tie = record.tie, .side = record.side, .begins_read = true};
    size_t before = splitter_partial(splitter).size;
    struct span rest = record.bytes;

    for (struct span text; splitter_next(splitter, &record.bytes, &text); rest = record.bytes) {
        entry.text = editable_tape_keep(editable, text);
        entry.line_end = line_end_of(splitter, before + rest.size - record.bytes.size - text.size);
        entry.sent_before = keeps_split_lines ? before : 0;
        entry.type = record.side == SIDE_SERVER ? message_type(text) : GB_UNKNOWN;
        ARRAY_PUSH(&loaded->entries, entry);
        if (entry.type == GB_INITED)
            loaded->self = entry_value(&entry, "BotId");
        entry.begins_read = false;
        before = 0;
    }
    if (keeps_split_lines && rest.size > 0) {
        const struct span start = editable_tape_keep(editable, rest);

        ARRAY_PUSH(&loaded->entries,
                   (struct entry){record.time_us, record.tie, .text = start, .is_line_start = true,
                                  .begins_read = entry.begins_read});
    }
}

static struct editable_connection load_connection(struct editable_tape *editable, struct tape *tape,
                                                  const struct connection *connection,
                                                  bool keeps_split_lines)
{
    struct editable_connection loaded = {copy_connection(tape, connection), .self = SPAN("")};
    struct splitter splitters[] = {{.side = SIDE_SERVER}, {.side = SIDE_CLIENT}};
    struct cursor *const cursor = cursor_open(tape, connection->id);
    bool has_server_left = false;

    for (struct record record; cursor_next(cursor, &record);) {
        add_lines(editable, &loaded, &splitters[record.side], record,
                  keeps_split_lines && record.side == SIDE_SERVER);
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

struct editable_tape editable_tape_load(struct tape *tape, const struct connection_group *group,
                                        bool keeps_split_lines)
{
    struct editable_tape editable = {0};

    for (size_t i = 0; i < group->connections.count; i++) {
        const struct editable_connection loaded =
            load_connection(&editable, tape, &group->connections.items[i], keeps_split_lines);

        ARRAY_PUSH(&editable.connections, loaded);
    }
    return editable;
}

struct editable_tape editable_tape_copy(const struct editable_tape *editable)
{
    struct editable_tape copy = {0};

    for (size_t i = 0; i < editable->connections.count; i++) {
        const struct editable_connection *const original = &editable->connections.items[i];
        struct editable_connection connection = {original->connection, original->self,
                                                 .has_client_left = original->has_client_left};

        for (size_t k = 0; k < original->entries.count; k++)
            ARRAY_PUSH(&connection.entries, original->entries.items[k]);
        ARRAY_PUSH(&copy.connections, connection);
    }
    return copy;
}

void editable_tape_free(struct editable_tape *editable)
{
    for (size_t i = 0; i < editable->connections.count; i++)
        free(editable->connections.items[i].entries.items);
    for (size_t i = 0; i < editable->texts.count; i++)
        free(editable->texts.items[i]);
    free(editable->connections.items);
    free((void *)editable->texts.items);
}

void editable_tape_insert(struct editable_tape *editable, struct editable_connection *connection,
                          size_t index, struct span text)
{
    const struct entry before = connection->entries.items[index - 1];
    const struct entry entry = {before.time_us,
                                before.tie,
                                .type = message_type(text),
                                .text = editable_tape_keep(editable, text),
                                .line_end = SPAN("\r\n"),
                                .begins_read = true};

    ARRAY_INSERT(&connection->entries, index, entry);
}

void entry_remove(struct entry *entry)
{
    for (struct entry *start = entry; entry->sent_before > 0;) {
        if ((--start)->is_line_start) {
            entry->sent_before -= start->text.size;
            start->kind = RECORD_GAP;
        }
    }
    entry->kind = RECORD_GAP;
    entry->type = GB_UNKNOWN;
}

struct span entry_value(const struct entry *entry, const char *name)
{
    struct span value = SPAN("");

    message_find(entry->text, span_of(name), &value);
    return value;
}

static void replace_part(struct editable_tape *editable, struct entry *entry, struct span part,
                         struct span replacement)
{
    const size_t start = (size_t)(part.data - entry->text.data);
    struct buffer text = {0};

    buffer_append(&text, span_head(entry->text, start));
    buffer_append(&text, replacement);
    buffer_append(&text, span_skip(entry->text, start + part.size));
    entry->text = editable_tape_keep(editable, buffer_span(&text));
    buffer_free(&text);
}

bool editable_tape_set_value(struct editable_tape *editable, struct entry *entry, const char *name,
                             struct span value)
{
    struct span old;

    if (!message_find(entry->text, span_of(name), &old))
        return false;
    replace_part(editable, entry, old, value);
    return true;
}

bool editable_tape_remove_value(struct editable_tape *editable, struct entry *entry,
                                const char *name)
{
    struct span rest = entry->text;
    const char *start = rest.data + message_word(rest).size;

    for (struct attribute attribute; message_next_attribute(&rest, &attribute); start = rest.data) {
        if (span_equal_nocase(attribute.name, span_of(name))) {
            replace_part(editable, entry, (struct span){start, (size_t)(rest.data - start)},
                         SPAN(""));
            return true;
        }
    }
    return false;
}

void editable_tape_delay(struct editable_tape *editable, struct editable_connection *connection,
                         size_t index, int64_t delay_us)
{
    const int64_t from_us = connection->entries.items[index - 1].time_us;

    for (size_t i = 0; i < editable->connections.count; i++) {
        struct editable_connection *const each = &editable->connections.items[i];

        for (size_t k = 0; k < each->entries.count; k++)
            if (each == connection ? k >= index : each->entries.items[k].time_us > from_us)
                each->entries.items[k].time_us += delay_us;
        each->connection.start_us += each->connection.start_us > from_us ? delay_us : 0;
        each->connection.end_us += each->connection.end_us >= from_us ? delay_us : 0;
    }
}

/* The first of the server's lines after that time; or the count of entries. */
static size_t find_line_after(const struct editable_connection *connection, int64_t time_us,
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

static void end_connection(struct editable_connection *connection, int64_t time_us,
                           enum record_kind kind)
{
    const size_t index = find_line_after(connection, time_us, kind == RECORD_CLOSE);
    struct connection *const row = &connection->connection;

    if (index == connection->entries.count)
        return;
    struct entry *const last = &connection->entries.items[index];
    const struct entry end = {last->time_us, last->tie, SIDE_SERVER, kind, .text = SPAN("")};
    last->text.size /= 2;
    last->line_end.size = 0;
    connection->entries.count = index + (kind == RECORD_RESET);
    ARRAY_PUSH(&connection->entries, end);
    row->end_us = end.time_us;
    span_copy(span_of(side_name(SIDE_SERVER)), row->ended_by, sizeof row->ended_by);
    span_copy(kind == RECORD_RESET ? SPAN(ENDING_DROPPED) : SPAN(ENDING_CLOSE), row->ending,
              sizeof row->ending);
}

static void end_all(struct editable_tape *editable, int64_t time_us, enum record_kind kind)
{
    for (size_t i = editable->connections.count; i-- > 0;) {
        struct editable_connection *const connection = &editable->connections.items[i];

        if (connection->connection.start_us <= time_us || editable->connections.count == 1) {
            end_connection(connection, time_us, kind);
        } else {
            free(connection->entries.items);
            ARRAY_REMOVE(&editable->connections, i, 1);
        }
    }
}

void editable_tape_close(struct editable_tape *editable, int64_t time_us)
{
    end_all(editable, time_us, RECORD_CLOSE);
}

void editable_tape_drop(struct editable_tape *editable, int64_t time_us)
{
    end_all(editable, time_us, RECORD_RESET);
}

static bool next_record(struct record_source *source, struct record *record)
{
    struct editable_reader *const reader = (struct editable_reader *)source;
    struct buffer *const bytes = &reader->read;
    bool has_begun = false;
    bool is_in_next_read = false;

    bytes->size = 0;
    for (; reader->position < reader->connection->entries.count; reader->position++) {
        const struct entry *const entry = &reader->connection->entries.items[reader->position];

        is_in_next_read |= has_begun && entry->begins_read;
        if (entry->kind == RECORD_GAP)
            continue;
        if (has_begun &&
            (is_in_next_read || entry->side != record->side || entry->time_us != record->time_us ||
             entry->kind != RECORD_DATA || record->kind != RECORD_DATA))
            break;
        has_begun = true;
        buffer_append(bytes, entry->text);
        buffer_append(bytes, entry->line_end);
        /* Only the first line of a read can have begun before it. */
        if (entry->sent_before > 0)
            buffer_drop_front(bytes, entry->sent_before);
        *record = (struct record){entry->time_us, entry->tie, entry->side, entry->kind,
                                  .bytes = buffer_span(bytes)};
    }
    return has_begun;
}

void editable_reader_start(struct editable_reader *reader,
                           const struct editable_connection *connection)
{
    *reader = (struct editable_reader){
        .source = {.connection = connection->connection, .next = next_record},
        .connection = connection,
        .read = reader->read};
}

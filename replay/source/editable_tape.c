#include "replay/source/editable_tape.h"

#include "lib/protocol/frame_position.h"
#include "lib/protocol/message.h"
#include "lib/protocol/splitter.h"
#include "lib/tape/read/cursor.h"
#include "lib/tape/write/copy.h"
#include "lib/util/clock.h"

/* A copy of the text that lasts as long as the editable tape. */
static struct span keep_text(struct editable_tape *editable, struct span text)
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
                      struct splitter *splitter, struct record record)
{
    const bool keeps_split_lines = record.side == SIDE_SERVER;
    struct entry entry = {
        .time_us = record.time_us, .tie = record.tie, .side = record.side, .begins_read = true};
    size_t before = splitter_partial(splitter).size;
    struct span rest = record.bytes;

    for (struct span text; splitter_next(splitter, &record.bytes, &text); rest = record.bytes) {
        entry.text = keep_text(editable, text);
        entry.line_end = line_end_of(splitter, before + rest.size - record.bytes.size - text.size);
        entry.sent_before = keeps_split_lines ? before : 0;
        entry.type = record.side == SIDE_SERVER ? message_type(text) : GB_UNKNOWN;
        ARRAY_PUSH(&loaded->entries, entry);
        entry.begins_read = false;
        before = 0;
    }
    if (keeps_split_lines && rest.size > 0) {
        const struct span start = keep_text(editable, rest);

        ARRAY_PUSH(&loaded->entries,
                   (struct entry){record.time_us, record.tie, .text = start, .is_line_start = true,
                                  .begins_read = entry.begins_read});
    }
}

static struct editable_connection load_connection(struct editable_tape *editable, struct tape *tape,
                                                  const struct connection *connection)
{
    struct editable_connection loaded = {.connection = copy_connection(tape, connection)};
    struct splitter splitters[] = {{.side = SIDE_SERVER}, {.side = SIDE_CLIENT}};
    struct cursor *const cursor = cursor_open(tape, connection->id);
    bool has_server_left = false;

    for (struct record record; cursor_next(cursor, &record);) {
        add_lines(editable, &loaded, &splitters[record.side], record);
        if (record.kind != RECORD_CLOSE && record.kind != RECORD_RESET)
            continue;
        has_server_left |= record.side == SIDE_SERVER;
        if (record.side == SIDE_SERVER || !has_server_left)
            ARRAY_PUSH(&loaded.entries, (struct entry){record.time_us, record.tie, record.side,
                                                       record.kind, .text = SPAN("")});
    }
    cursor_close(cursor);
    splitter_free(&splitters[SIDE_SERVER]);
    splitter_free(&splitters[SIDE_CLIENT]);
    return loaded;
}

struct editable_tape editable_tape_load(struct tape *tape, const struct connection_group *group)
{
    struct editable_tape editable = {0};

    for (size_t i = 0; i < group->connections.count; i++) {
        const struct editable_connection loaded =
            load_connection(&editable, tape, &group->connections.items[i]);

        ARRAY_PUSH(&editable.connections, loaded);
    }
    return editable;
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

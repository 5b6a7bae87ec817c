#include "tests/import/inspect.h"

#include <inttypes.h>

#include "lib/tape/read/merge.h"
#include "lib/util/clock.h"
#include "lib/util/log.h"
#include "lib/util/text.h"

static void ignore_text(struct span text)
{
    (void)text;
}

static struct tape *open_quietly(const char *path)
{
    struct error error;

    log_redirect(ignore_text);
    struct tape *const tape = tape_open(path, &error);
    assert_ok(tape, error);
    return tape;
}

static void describe_bytes(struct buffer *text, struct span bytes)
{
    while (bytes.size > 0) {
        const bool is_line_end = span_starts_with(bytes, SPAN("\r\n"));

        text_append_escaped(text, is_line_end ? SPAN("|") : span_head(bytes, 1));
        bytes = span_skip(bytes, is_line_end ? 2 : 1);
    }
}

const char *inspect_records(const char *tape)
{
    struct tape *const opened = open_quietly(tape);
    struct merge *const merge = merge_open(opened, &(struct selection){0});
    struct buffer text = {0};

    for (struct merge_item item; merge_next(merge, &item);) {
        buffer_printf(&text, "%.12g %" PRId64 " %c ", clock_seconds(item.record.time_us),
                      item.connection, item.record.side == SIDE_SERVER ? 'S' : 'C');
        if (item.record.kind == RECORD_DATA)
            describe_bytes(&text, item.record.bytes);
        else if (item.record.kind == RECORD_GAP)
            buffer_printf(&text, "<gap %" PRIu64 ">", item.record.lost);
        else
            buffer_printf(&text, item.record.kind == RECORD_CLOSE ? "<close>" : "<reset>");
        buffer_push(&text, '\n');
    }
    merge_close(merge);
    tape_close(opened);
    return keep(&text).data;
}

struct span inspect_stream(const char *tape, int64_t connection, enum side side)
{
    struct tape *const opened = open_quietly(tape);
    struct merge *const merge = merge_open(opened, &(struct selection){.connection = connection});
    struct buffer bytes = {0};

    for (struct merge_item item; merge_next(merge, &item);) {
        if (item.record.side != side)
            continue;
        buffer_append(&bytes, item.record.bytes);
        for (uint64_t i = 0; i < item.record.lost; i++)
            buffer_push(&bytes, '?');
    }
    merge_close(merge);
    tape_close(opened);
    return keep(&bytes);
}

struct connection inspect_connection(const char *tape, int64_t id)
{
    struct error error;
    struct tape *const opened = open_quietly(tape);
    const struct connection *const found = tape_connection(opened, id, &error);

    assert_ok(found, error);
    const struct connection connection = *found;
    tape_close(opened);
    return connection;
}

#include "lib/bot/bot_connection.h"

#include <inttypes.h>

#include "lib/net/far_end.h"
#include "lib/protocol/message.h"
#include "lib/protocol/roles.h"
#include "lib/util/text.h"

static void append_present_context(const struct bot_connection *connection, struct buffer *out)
{
    traffic_summary_append_place(&connection->traffic, out);
    bot_connection_append_name(connection, out);
    buffer_printf(out, ".\n");
    if (connection->traffic.lines_sent > 0)
        buffer_printf(out, "  The last lines it was sent:\n");
    traffic_summary_append_recent(&connection->traffic, out);
}

enum input_state bot_connection_check_input(struct bot_connection *connection, int64_t now_us)
{
    const uint64_t bytes_sent = connection->traffic.bytes_sent;
    struct far_end far_end;

    if (connection->bytes_read >= bytes_sent || connection->fd < 0 ||
        connection->is_closed_by_bot || !far_end_look_up(connection->fd, &far_end) ||
        far_end.inode == 0 || far_end.bytes_read >= bytes_sent) {
        connection->bytes_read = bytes_sent;
        connection->is_behind = false;
        return INPUT_ALL_READ;
    }
    if (!connection->is_behind || far_end.bytes_read != connection->bytes_read) {
        connection->behind_since_us = now_us;
        connection->context.size = 0;
        append_present_context(connection, &connection->context);
    }
    connection->bytes_read = far_end.bytes_read;
    connection->is_behind = true;
    return far_end.bytes_waiting > 0 ? INPUT_WAITING : INPUT_ON_ITS_WAY;
}

size_t bot_connection_find_line_end(const struct bot_connection *connection, struct span bytes,
                                    bool (*is_wanted)(enum message_type type))
{
    struct span rest = bytes;
    /* The type of a line that is already open lies in what was sent before. */
    struct span start = splitter_partial(&connection->traffic.sent);

    for (struct span line; span_cut(&rest, '\n', &line); start = SPAN(""))
        if (is_wanted(message_type(start.size > 0 ? start : line)))
            return bytes.size - rest.size;
    return 0;
}

bool bot_connection_is_of_player(const struct bot_connection *connection)
{
    return connection->traffic.has_heard_init || !connection->has_siblings;
}

void bot_connection_append_name(const struct bot_connection *connection, struct buffer *out)
{
    if (!connection->has_siblings)
        return;
    buffer_printf(out, connection->traffic.name[0] != '\0' ? ", as " : ",");
    text_append_printable(out, span_of(connection->traffic.name));
    buffer_printf(out, " on connection %" PRId64, connection->number);
}

void bot_connection_append_last_command_place(const struct bot_connection *connection,
                                              struct buffer *out)
{
    const struct traffic_summary then = {.frames = connection->traffic.silence.last_spoke,
                                         .is_mid_match = connection->traffic.is_mid_match};

    traffic_summary_append_place(&then, out);
    bot_connection_append_name(connection, out);
}

void bot_connection_append_context(const struct bot_connection *connection, struct buffer *out)
{
    if (connection->is_behind)
        buffer_append(out, buffer_span(&connection->context));
    else
        append_present_context(connection, out);
}

void bot_connection_free(struct bot_connection *connection)
{
    traffic_summary_free(&connection->traffic);
    buffer_free(&connection->context);
}

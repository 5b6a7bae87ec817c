#include "lib/bot/bot_connection.h"

#include <inttypes.h>

#include "lib/net/far_end.h"
#include "lib/protocol/message.h"
#include "lib/protocol/roles.h"
#include "lib/util/text.h"

static void append_present_scene(const struct bot_connection *connection, struct buffer *out)
{
    dialogue_append_place(&connection->dialogue, out);
    bot_connection_append_name(connection, out);
    buffer_printf(out, ".\n");
    if (connection->dialogue.lines_sent > 0)
        buffer_printf(out, "  The last lines it was sent:\n");
    dialogue_append_recent(&connection->dialogue, out);
}

enum input_state bot_connection_check_input(struct bot_connection *connection, int64_t now_us)
{
    const uint64_t bytes_sent = connection->dialogue.bytes_sent;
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
        connection->scene.size = 0;
        append_present_scene(connection, &connection->scene);
    }
    connection->bytes_read = far_end.bytes_read;
    connection->is_behind = true;
    return far_end.bytes_waiting > 0 ? INPUT_WAITING : INPUT_ON_ITS_WAY;
}

size_t bot_connection_find_batch_end(const struct bot_connection *connection, struct span bytes)
{
    struct span rest = bytes;
    /* The type of a line that is already open lies in what was sent before. */
    struct span start = splitter_partial(&connection->dialogue.sent);

    for (struct span line; span_cut(&rest, '\n', &line); start = SPAN(""))
        if (role_ends_batch(message_type(start.size > 0 ? start : line)))
            return bytes.size - rest.size;
    return 0;
}

bool bot_connection_is_of_player(const struct bot_connection *connection)
{
    return connection->dialogue.has_heard_init || !connection->has_siblings;
}

void bot_connection_append_name(const struct bot_connection *connection, struct buffer *out)
{
    if (!connection->has_siblings)
        return;
    buffer_printf(out, connection->dialogue.name[0] != '\0' ? ", as " : ",");
    text_append_printable(out, span_of(connection->dialogue.name));
    buffer_printf(out, " on connection %" PRId64, connection->number);
}

void bot_connection_append_last_command_place(const struct bot_connection *connection,
                                              struct buffer *out)
{
    const struct dialogue then = {.conversation = connection->dialogue.silence.last_spoke,
                                  .is_mid_match = connection->dialogue.is_mid_match};

    dialogue_append_place(&then, out);
    bot_connection_append_name(connection, out);
}

void bot_connection_append_scene(const struct bot_connection *connection, struct buffer *out)
{
    if (connection->is_behind)
        buffer_append(out, buffer_span(&connection->scene));
    else
        append_present_scene(connection, out);
}

void bot_connection_free(struct bot_connection *connection)
{
    dialogue_free(&connection->dialogue);
    buffer_free(&connection->scene);
}

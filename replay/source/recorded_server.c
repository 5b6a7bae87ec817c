#include "replay/source/recorded_server.h"

#include "lib/protocol/message.h"
#include "lib/util/clock.h"

enum { BATCHES_OF_GRACE = 2 };

static const int64_t TIME_FOR_LAST_COMMANDS_US = SECOND / 4;

static void hear_recorded(struct recorded_server *server, struct record record)
{
    server->has_recorded_client_left |= record.kind == RECORD_CLOSE || record.kind == RECORD_RESET;
    for (struct span command; splitter_next(&server->recorded_lines, &record.bytes, &command);) {
        if (message_word(command).size > 0)
            awaited_commands_note_recorded(&server->awaited, message_type(command));
        reply_ids_note_recorded(&server->reply_ids, command);
        server->hear_recorded(server->context, command);
    }
}

static struct record make_up_end(const struct recorded_server *server)
{
    const struct connection *const connection = &server->source->connection;
    const bool is_cut_off = strcmp(connection->ending, ENDING_UNKNOWN) == 0;

    return (struct record){.time_us = clock_later(connection->end_us, server->next.time_us) +
                                      (is_cut_off ? TIME_FOR_LAST_COMMANDS_US : 0),
                           .kind = RECORD_CLOSE};
}

void recorded_server_advance(struct recorded_server *server)
{
    struct record record;

    while (!(server->is_next_made_up = !server->source->next(server->source, &record)) &&
           (record.side == SIDE_CLIENT || record.kind == RECORD_GAP))
        if (record.side == SIDE_CLIENT)
            hear_recorded(server, record);
    server->next = server->is_next_made_up ? make_up_end(server) : record;
    awaited_commands_note_read(&server->awaited, server->next.bytes);
}

void recorded_server_start(struct recorded_server *server)
{
    const struct connection *const connection = &server->source->connection;

    server->awaited.starts_mid_match = connection->paced_from_us > connection->start_us;
    server->awaited.has_all_commands = connection->run != 0 && connection->controls != 0;
    server->recorded_lines.side = SIDE_CLIENT;
    recorded_server_advance(server);
}

void recorded_server_hear(struct recorded_server *server, struct span command, int64_t batch)
{
    if (message_word(command).size > 0)
        awaited_commands_note_live(&server->awaited, message_type(command));
    reply_ids_note_live(&server->reply_ids, command, batch);
}

struct span recorded_server_compute_path(struct recorded_server *server, struct buffer *request)
{
    const struct open_request *const open =
        server->path_finder != NULL ? reply_ids_find_unrecorded(&server->reply_ids, GB_GETPATH)
                                    : NULL;

    server->computed.size = 0;
    if (open != NULL &&
        path_finder_answer(server->path_finder, buffer_span(&open->line), &server->computed)) {
        buffer_append(request, buffer_span(&open->line));
        reply_ids_forget(&server->reply_ids, open);
    }
    return buffer_span(&server->computed);
}

bool recorded_server_was_left_here(struct recorded_server *server)
{
    const int64_t last_batch = server->awaited.frames.batch + BATCHES_OF_GRACE;

    for (struct record record; !server->has_recorded_client_left &&
                               server->awaited.frames.batch <= last_batch &&
                               server->source->next(server->source, &record);) {
        if (record.side == SIDE_SERVER)
            awaited_commands_note_read(&server->awaited, record.bytes);
        else if (record.kind != RECORD_DATA || server->source->connection.run != 0)
            hear_recorded(server, record);
    }
    return server->has_recorded_client_left;
}

void recorded_server_free(struct recorded_server *server)
{
    awaited_commands_free(&server->awaited);
    reply_ids_free(&server->reply_ids);
    path_finder_free(server->path_finder);
    splitter_free(&server->recorded_lines);
    buffer_free(&server->computed);
}

#include "replay/source/recorded_server.h"

#include "lib/protocol/message.h"
#include "lib/util/clock.h"
#include "replay/source/computed_paths.h"
#include "replay/source/reply_ids.h"

enum { BATCHES_OF_GRACE = 2, BATCHES_TO_ANSWER = 8 };

static const int64_t TIME_FOR_LAST_COMMANDS_US = SECOND / 4;

struct recorded_server {
    struct traffic_source source;
    struct record_source *records;
    struct recorded_server_options options;
    struct awaited_commands awaited;
    struct reply_ids reply_ids;
    struct splitter recorded_commands;
    struct splitter live_commands;
    bool has_recorded_client_left;

    struct record next; /* a read, a close or a reset */
    bool is_next_made_up;
    bool is_between_frames; /* before `next` */
    int64_t sent_batches;

    struct computed_paths *paths; /* NULL unless they are computed */
    bool has_inserted_read;       /* which goes before `next`, and may be empty */
    struct buffer inserted;
};

static struct recorded_server *server_of(struct traffic_source *source)
{
    return (struct recorded_server *)source;
}

static void hear_recorded(struct recorded_server *server, struct record record)
{
    const struct recorded_server_listener *const listener = &server->options.listener;
    struct splitter *const commands = &server->recorded_commands;

    server->has_recorded_client_left |= record.kind == RECORD_CLOSE || record.kind == RECORD_RESET;
    for (struct span command; splitter_next(commands, &record.bytes, &command);) {
        if (message_word(command).size > 0)
            awaited_commands_note_recorded(&server->awaited, message_type(command));
        reply_ids_note_recorded(&server->reply_ids, command);
        listener->note_recorded_command(listener->context, command, commands->has_bare_lf);
    }
}

static struct record make_up_end(const struct recorded_server *server)
{
    const struct connection *const connection = &server->source.connection;
    const bool is_cut_off = strcmp(connection->ending, ENDING_UNKNOWN) == 0;

    return (struct record){.time_us = clock_later(connection->end_us, server->next.time_us) +
                                      (is_cut_off ? TIME_FOR_LAST_COMMANDS_US : 0),
                           .kind = RECORD_CLOSE};
}

/* A tape of fuzz stops at the failure, with the match still going on. */
static bool stops_in_mid_match(const struct recorded_server *server)
{
    return server->options.is_derived &&
           strcmp(server->source.connection.ending, ENDING_STOPPED) == 0;
}

/* Moves `next` on, past the recorded commands before it. */
static void advance(struct recorded_server *server)
{
    struct awaited_commands *const awaited = &server->awaited;
    struct record record;

    while (!(server->is_next_made_up = !server->records->next(server->records, &record)) &&
           (record.side == SIDE_CLIENT || record.kind == RECORD_GAP))
        if (record.side == SIDE_CLIENT)
            hear_recorded(server, record);
    server->next = server->is_next_made_up ? make_up_end(server) : record;
    server->is_between_frames =
        awaited->frames.depth == 0 && splitter_partial(&awaited->lines).size == 0;
    if (server->next.kind != RECORD_DATA) {
        buffer_append(&server->inserted, reply_ids_take_held(&server->reply_ids));
        server->has_inserted_read =
            server->inserted.size > 0 ||
            (stops_in_mid_match(server) && awaited_commands_note_stop(awaited));
    } else {
        awaited_commands_note_read(awaited, server->next.bytes);
    }
}

static void hear(struct traffic_source *source, struct span bytes)
{
    struct recorded_server *const server = server_of(source);

    for (struct span command; splitter_next(&server->live_commands, &bytes, &command);) {
        if (message_word(command).size > 0)
            awaited_commands_note_live(&server->awaited, message_type(command));
        reply_ids_note_live(&server->reply_ids, command, server->sent_batches);
    }
}

static struct server_step next_step(const struct traffic_source *source)
{
    const struct recorded_server *const server = (const struct recorded_server *)source;

    return (struct server_step){server->next.time_us, server->next.tie,
                                server->has_inserted_read ? RECORD_DATA : server->next.kind,
                                server->is_next_made_up ? STEP_MADE_UP : STEP_RECORDED};
}

static struct awaited_commands *awaited(struct traffic_source *source)
{
    return &server_of(source)->awaited;
}

static void compute_path(struct recorded_server *server)
{
    const struct recorded_server_listener *const listener = &server->options.listener;
    const struct open_request *const request =
        reply_ids_find_unrecorded(&server->reply_ids, GB_GETPATH);

    if (request == NULL ||
        !computed_paths_answer(server->paths, buffer_span(&request->line), &server->inserted))
        return;
    server->has_inserted_read = true;
    listener->note_computed_path(listener->context, buffer_span(&request->line));
    reply_ids_forget(&server->reply_ids, request);
}

static struct span begin_read(struct traffic_source *source)
{
    struct recorded_server *const server = server_of(source);

    if (server->paths != NULL && server->is_between_frames)
        compute_path(server);
    if (server->has_inserted_read)
        return buffer_span(&server->inserted);
    if (server->paths != NULL)
        computed_paths_note_sent(server->paths, server->next.bytes);
    server->sent_batches = server->awaited.frames.batch;
    return reply_ids_rewrite(&server->reply_ids, server->next.bytes);
}

static void report_unanswered(struct recorded_server *server, int64_t up_to_batch)
{
    const struct recorded_server_listener *const listener = &server->options.listener;

    for (const struct open_request *request;
         (request = reply_ids_next_overdue(&server->reply_ids, up_to_batch)) != NULL;)
        listener->note_unanswered(listener->context, request);
}

static void end_read(struct traffic_source *source)
{
    struct recorded_server *const server = server_of(source);

    if (server->has_inserted_read) {
        server->has_inserted_read = false;
        server->inserted.size = 0;
        return;
    }
    report_unanswered(server, server->sent_batches - BATCHES_TO_ANSWER);
    advance(server);
}

/* The bot may leave where the recorded one did, and after the last read. */
static bool leave(struct traffic_source *source)
{
    struct recorded_server *const server = server_of(source);
    const int64_t last_batch = server->awaited.frames.batch + BATCHES_OF_GRACE;

    if (server->next.kind != RECORD_DATA)
        return !stops_in_mid_match(server);
    for (struct record record; !server->has_recorded_client_left &&
                               server->awaited.frames.batch <= last_batch &&
                               server->records->next(server->records, &record);) {
        if (record.side == SIDE_SERVER)
            awaited_commands_note_read(&server->awaited, record.bytes);
        else if (record.kind != RECORD_DATA || source->connection.run != 0)
            hear_recorded(server, record);
    }
    return server->has_recorded_client_left;
}

static void release(struct traffic_source *source)
{
    struct recorded_server *const server = server_of(source);

    report_unanswered(server, INT64_MAX);
    awaited_commands_free(&server->awaited);
    reply_ids_free(&server->reply_ids);
    computed_paths_free(server->paths);
    splitter_free(&server->recorded_commands);
    splitter_free(&server->live_commands);
    buffer_free(&server->inserted);
    free(server);
}

struct traffic_source *recorded_server_new(struct record_source *records,
                                           struct recorded_server_options options)
{
    static const struct traffic_calls calls = {hear,     next_step, awaited, begin_read,
                                               end_read, leave,     release};
    const struct connection *const connection = &records->connection;
    struct recorded_server *const server = xmalloc(sizeof *server);

    *server = (struct recorded_server){
        .source = {&calls, *connection},
        .records = records,
        .options = options,
        .awaited = {.awaits_commands = options.awaits_commands,
                    .starts_mid_match = connection->paced_from_us > connection->start_us,
                    .has_all_commands = connection->run != 0 && connection->controls != 0},
        .recorded_commands.side = SIDE_CLIENT,
        .live_commands.side = SIDE_CLIENT,
        .paths = options.computes_paths ? computed_paths_new() : NULL,
    };
    advance(server);
    return &server->source;
}

void recorded_server_take_requests(struct traffic_source *source, struct buffer *out)
{
    struct reply_ids *const ids = &server_of(source)->reply_ids;

    for (const struct open_request *request;
         (request = reply_ids_next_overdue(ids, INT64_MAX)) != NULL;) {
        buffer_append(out, buffer_span(&request->line));
        buffer_append(out, SPAN("\r\n"));
    }
}

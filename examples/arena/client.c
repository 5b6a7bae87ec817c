#include "examples/arena/client.h"

#include "lib/protocol/line_writer.h"

/* Bounds the memory of a client that never sends a CR. */
enum { LONGEST_COMMAND = 1 << 16 };

void client_greet(struct client *client, const char *greeting, const char *password)
{
    client->stage = password ? STAGE_LOCKED : STAGE_GREETED;
    line_whole(&client->outbox, greeting);
}

/* Like the game, and unlike the library's splitter, this ends a command only at a CR. */
bool client_next_command(struct client *client, struct span *bytes, struct span *line)
{
    struct span piece;

    if (bytes->size == 0 || client->stage == STAGE_CLOSING)
        return false;
    const bool is_complete = span_cut(bytes, '\r', &piece);
    buffer_append(&client->inbox, span_head(piece, LONGEST_COMMAND - client->inbox.size));
    if (!is_complete)
        return false;
    const struct span whole = buffer_span(&client->inbox);
    *line = span_skip(whole, span_starts_with(whole, SPAN("\n")) ? 1 : 0);
    client->inbox.size = 0;
    if (!message_is_heard_by_server(*line))
        line->size = 0;
    return true;
}

bool client_try_unlock(struct client *client, const char *password, struct span line)
{
    const enum message_type type = message_type(line);
    struct span given;

    if (type == GB_READY)
        line_whole(&client->outbox, "PASSWORD {BlockedByIP 127.0.0.1}");
    if (type != GB_PASSWORD)
        return false;
    const bool is_right =
        message_find(line, SPAN("Password"), &given) && span_equal(given, span_of(password));
    client->stage = is_right ? STAGE_GREETED : STAGE_CLOSING;
    line_whole(&client->outbox, is_right ? "PASSWDOK" : "PASSWDWRONG");
    return is_right;
}

void client_send_fin(struct client *client)
{
    if (!client->has_had_fin)
        line_whole(&client->outbox, "FIN");
    client->has_had_fin = true;
}

void client_finish(struct client *client)
{
    if (client->stage == STAGE_VACANT || client->stage == STAGE_CLOSING)
        return;
    client_send_fin(client);
    client->stage = STAGE_CLOSING;
}

void client_free(struct client *client)
{
    buffer_free(&client->inbox);
    buffer_free(&client->outbox);
    client->stage = STAGE_VACANT;
}

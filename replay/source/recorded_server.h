/*
 * What the server does next on one recorded connection: which read comes, what the live bot must
 * have said first, and how the read is fitted to the live bot's requests.
 */
#ifndef GBTAPE_REPLAY_SOURCE_RECORDED_SERVER_H
#define GBTAPE_REPLAY_SOURCE_RECORDED_SERVER_H

#include "lib/protocol/splitter.h"
#include "lib/tape/record_source.h"
#include "replay/source/awaited_commands.h"
#include "replay/source/path_finder.h"
#include "replay/source/reply_ids.h"

/* Set `source`, `hear_recorded`, `context`, `path_finder` and `awaited.awaits_commands`; then start
 * it. */
struct recorded_server {
    struct record_source *source;
    void (*hear_recorded)(void *context,
                          struct span command); /* gets the recorded bot's commands */
    void *context;
    struct path_finder *path_finder; /* NULL unless paths are computed */
    struct awaited_commands awaited;

    struct record next;   /* a read, a close or a reset */
    bool is_next_made_up; /* the source has no end of its own */
    struct reply_ids reply_ids;
    struct splitter recorded_lines;
    bool has_recorded_client_left;
    struct buffer computed;
};

void recorded_server_start(struct recorded_server *server);

/* Moves `next` on, past the recorded commands before it. */
void recorded_server_advance(struct recorded_server *server);

/* A command of the live bot's. */
void recorded_server_hear(struct recorded_server *server, struct span command, int64_t batch);

/*
 * A reply to a GETPATH that the tape lacks, to be sent before the next read; or nothing. It appends
 * the request to `request`.
 */
struct span recorded_server_compute_path(struct recorded_server *server, struct buffer *request);

/* Whether the recorded bot left about here too. It uses the source up. */
bool recorded_server_was_left_here(struct recorded_server *server);

void recorded_server_free(struct recorded_server *server);

#endif

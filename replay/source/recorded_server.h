/*
 * A recorded connection as a source of traffic: which read comes next, what the live bot must have
 * said first, and how the read is fitted to the live bot's requests.
 */
#ifndef GBTAPE_REPLAY_SOURCE_RECORDED_SERVER_H
#define GBTAPE_REPLAY_SOURCE_RECORDED_SERVER_H

#include "lib/protocol/open_requests.h"
#include "lib/tape/record_source.h"
#include "replay/source/traffic_source.h"

struct recorded_server_listener {
    void (*note_recorded_command)(void *context, struct span command, bool has_bare_lf);
    /* These two are requests of the live bot's that the tape lacks. */
    void (*note_unanswered)(void *context, const struct open_request *request);
    void (*note_computed_path)(void *context, struct span request);
    void *context;
};

struct recorded_server_options {
    bool awaits_commands;
    bool computes_paths;
    bool is_derived; /* the tape is one that shrink or fuzz made */
    struct recorded_server_listener listener;
};

/* The records must outlast it. */
struct traffic_source *recorded_server_new(struct record_source *records,
                                           struct recorded_server_options options);

/* Appends the live bot's recent requests that still lack a reply, as lines, and forgets them. */
void recorded_server_take_requests(struct traffic_source *source, struct buffer *out);

#endif

/*
 * A varied run takes another course than the tape. Like the real server, this sees to it that every
 * request gets a reply, and that no reply comes unasked.
 */
#ifndef GBTAPE_REPLAY_FUZZ_RESPONDER_H
#define GBTAPE_REPLAY_FUZZ_RESPONDER_H

#include "lib/protocol/frame_position.h"
#include "lib/protocol/open_requests.h"
#include "replay/source/path_finder.h"

/* Set `path_finder`, and zero the rest. */
struct responder {
    struct path_finder *path_finder; /* NULL for a dialect whose replies cannot be made up */
    bool empties_paths;
    open_requests open;
    struct frame_position frames;
    bool skips_path;
    struct buffer out;
};

void responder_hear(struct responder *responder, struct span command);

/* Takes a read of whole lines, and gives what to send; valid until the next call. */
struct span responder_rewrite(struct responder *responder, struct span read);

void responder_free(struct responder *responder);

#endif

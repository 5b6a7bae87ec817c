/* Plays one source to one client, a step at a time. It never waits, but says what it waits for. */
#ifndef GBTAPE_REPLAY_SERVER_REPLAYER_H
#define GBTAPE_REPLAY_SERVER_REPLAYER_H

#include "lib/bot/supervisor.h"
#include "lib/tape/record_source.h"
#include "replay/server/awaited_commands.h"
#include "replay/server/client.h"
#include "replay/server/path_finder.h"
#include "replay/server/play.h"
#include "replay/server/reply_ids.h"

enum player_state {
    PLAYER_SENDING, /* its next step is a read, or a piece of one */
    PLAYER_ENDING,  /* it is the server's close or reset */
    PLAYER_CLOSING, /* the client has yet to read the last of it */
    PLAYER_DONE,
};

enum player_need {
    NEEDS_NOTHING,
    NEEDS_CONNECTION,
    NEEDS_COMMAND,
    NEEDS_READING, /* the client must take in what it was sent */
};

/* A need that held the next step up when its time had come. */
struct player_wait {
    enum player_need need;
    struct cue cue;
    int64_t since_us; /* tape time */
    int64_t since_real_us;
    bool is_mentioned;
};

struct player {
    struct record_source *source;
    const struct play_options *options;
    struct supervisor *supervisor; /* NULL for a client that was started elsewhere */
    struct client client;
    struct faults faults;
    struct cues cues;
    struct reply_ids reply_ids;
    struct path_finder *path_finder; /* NULL unless paths are computed */
    struct buffer computed;
    struct splitter recorded_lines;
    struct splitter shown_lines;
    bool has_recorded_client_left;

    enum player_state state;
    struct record next;
    bool is_next_made_up; /* the source has no end of its own */
    struct span unsent;   /* of the next read, once that has begun */
    bool has_begun_read;
    bool is_sending_computed; /* `unsent` is of that, and the read is still to begin */
    int64_t due_us;           /* the tape time of the next step */
    int64_t delay_us;         /* by which waiting has put its steps back */
    int64_t patient_until_us; /* real: the end of a pause between two steps */
    struct player_wait wait;

    struct play_result result;
};

struct player *player_new(struct record_source *source, const struct play_options *options,
                          struct supervisor *supervisor);

/* Takes over the socket. */
void player_connect(struct player *player, int fd);

/* Hears its client. `events` are what poll said of it, if anything. */
void player_listen(struct player *player, short events);

/* What its next step lacks. A command is described in `cue`. */
enum player_need player_need(struct player *player, struct cue *cue);

/* Takes the next step at that tape time. Returns 0, or the real time at which to try again. */
int64_t player_step(struct player *player, int64_t time_us);

/* It takes no more steps. */
void player_stop(struct player *player);

/* Stops it, and hands its result over. */
struct play_result player_take_result(struct player *player);

void player_free(struct player *player);

#endif

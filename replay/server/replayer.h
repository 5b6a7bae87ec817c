/* Plays one source to one client, a step at a time. It never waits, but says what it waits for. */
#ifndef GBTAPE_REPLAY_SERVER_REPLAYER_H
#define GBTAPE_REPLAY_SERVER_REPLAYER_H

#include "lib/bot/supervisor.h"
#include "replay/server/client.h"
#include "replay/server/play_log.h"
#include "replay/source/recorded_server.h"

enum replayer_state {
    REPLAYER_SENDING, /* its next step is a read, or a piece of one */
    REPLAYER_ENDING,  /* it is the server's close or reset */
    REPLAYER_CLOSING, /* the client has yet to read the last of it */
    REPLAYER_DONE,
};

enum replayer_need {
    NEEDS_NOTHING,
    NEEDS_CONNECTION,
    NEEDS_COMMAND,
    NEEDS_READING, /* the client must take in what it was sent */
};

/* A need that held the next step up when its time had come. */
struct replayer_wait {
    enum replayer_need need;
    struct awaited_command expected;
    int64_t since_us; /* tape time */
    int64_t since_real_us;
    bool is_mentioned;
};

struct replayer {
    struct record_source *source;
    const struct play_options *options;
    struct supervisor *supervisor; /* NULL for a client that was started elsewhere */
    struct client client;
    struct recorded_server server;
    struct play_log log;
    struct faults faults;

    enum replayer_state state;
    struct span unsent; /* of the next read, once that has begun */
    bool has_begun_read;
    bool is_sending_computed; /* `unsent` is a computed path, and the read is still to begin */
    int64_t due_us;           /* the tape time of the next step */
    int64_t delay_us;         /* by which waiting has put its steps back */
    int64_t patient_until_us; /* real: the end of a pause between two steps */
    struct replayer_wait wait;
};

struct replayer *replayer_new(struct record_source *source, const struct play_options *options,
                              struct supervisor *supervisor);

/* Takes over the socket. */
void replayer_connect(struct replayer *replayer, int fd);

/* Hears its client. `events` are what poll said of it, if anything. */
void replayer_listen(struct replayer *replayer, short events);

/* What its next step lacks. A command is described in `expected`. */
enum replayer_need replayer_need(struct replayer *replayer, struct awaited_command *expected);

/* Takes the next step at that tape time. Returns 0, or the real time at which to try again. */
int64_t replayer_step(struct replayer *replayer, int64_t time_us);

/* It takes no more steps. */
void replayer_stop(struct replayer *replayer);

/* Stops it, and hands its result over. */
struct play_result replayer_take_result(struct replayer *replayer);

void replayer_free(struct replayer *replayer);

#endif

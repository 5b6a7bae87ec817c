/* Plays one source to one client, a step at a time. It never waits, but says what it waits for. */
#ifndef GBTAPE_REPLAY_SERVER_REPLAYER_H
#define GBTAPE_REPLAY_SERVER_REPLAYER_H

#include "lib/bot/supervisor.h"
#include "replay/server/client.h"
#include "replay/server/play_log.h"
#include "replay/server/recording.h"
#include "replay/source/traffic_source.h"

enum replayer_state {
    REPLAYER_IDLE,    /* the source has no step yet */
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
    struct traffic_source *source;
    const struct play_options *options;
    struct supervisor *supervisor; /* NULL for a client that was started elsewhere */
    struct client client;
    struct play_log log;
    struct faults faults;
    struct recording *recording;
    struct track *track; /* NULL unless it is being recorded */
    bool has_begun;      /* a client has connected and stayed */

    enum replayer_state state;
    struct server_step step;
    bool has_begun_read;
    struct span unsent;       /* of that read */
    size_t unsent_of_piece;   /* if the socket had no room for all of it */
    int64_t due_us;           /* the tape time of the step */
    int64_t delay_us;         /* by which waiting has put its recorded steps back */
    int64_t patient_until_us; /* real: the end of a pause between two steps */
    struct replayer_wait wait;
};

/* It can do nothing before replayer_start. */
struct replayer *replayer_new(const struct play_options *options, struct supervisor *supervisor,
                              struct recording *recording);

/* Takes over the source. */
void replayer_start(struct replayer *replayer, struct traffic_source *source);

/* Takes over the socket. */
void replayer_connect(struct replayer *replayer, int fd);

/* Hears its client. `events` are what poll said of it, if anything. */
void replayer_listen(struct replayer *replayer, short events);

/*
 * Passes on to the source and the recording what the client has done since the last call. Call it
 * only when the bot is idle, so that it does not matter when poll saw what.
 */
void replayer_pass_on(struct replayer *replayer, int64_t time_us);

/* Asks an idle source for its next step. */
void replayer_look_ahead(struct replayer *replayer);

/* What its next step lacks. A command is described in `expected`. */
enum replayer_need replayer_need(struct replayer *replayer, struct awaited_command *expected);

/* Takes the next step at that tape time. Returns 0, or the real time at which to try again. */
int64_t replayer_step(struct replayer *replayer, int64_t time_us);

/* It takes no more steps. */
void replayer_stop(struct replayer *replayer);

/* Stops it at that tape time, and hands its result over. Only replayer_free may follow. */
struct play_result replayer_finish(struct replayer *replayer, int64_t time_us);

void replayer_free(struct replayer *replayer);

#endif

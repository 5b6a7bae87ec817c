/*
 * Gives a bot that plays live its events, in lockstep for as long as the match can wait. The
 * overview in lockstep.h says what happens after that. Times here are real.
 */
#ifndef GBTAPE_BOT_SCHEDULE_LIVE_TURNS_H
#define GBTAPE_BOT_SCHEDULE_LIVE_TURNS_H

#include "lib/bot/schedule/lockstep.h"

/* How long gbtape has kept the bot's reads, timers and paused threads waiting while it played. */
struct delays {
    int64_t count;
    int64_t total_us;
    int64_t longest_us;
    int64_t longest_while_joining_us; /* of a read, before a whole team had joined */
};

/* Set `lockstep`, `sink` and `start_us`, and zero the rest. */
struct live_turns {
    struct lockstep *lockstep;
    struct run_event_sink sink;
    int64_t start_us;

    struct delays delays;
    int64_t unrepeatable_us; /* 0 while a replay can repeat the run */
    const char *unrepeatable_reason;

    bool is_playing;          /* the bot has joined */
    int64_t class_loading_us; /* for how long that has held events up since */
    int64_t joins_until_us;   /* more bots of its team may come until then */
    int64_t excused_until_us; /* until then it could not have taken an event anyway */
    int64_t paused_since_us;  /* 0 while no thread is paused */
    int64_t behind_since_us;  /* 0 while no timer is overdue */
    int64_t peer_contact_us;  /* the latest that has been seen */
    int64_t next_survey_us;
    bool fires_together;
    pid_t endless_threads[MOST_OVERLAPS]; /* whose work the tape already says did not end */
    struct buffer timings;                /* that are not yet on the tape */
    int64_t next_store_us;
};

/*
 * Whether to give the bot an event now. `read_since_us` is since when the oldest read has been
 * waiting for it, or NEVER.
 */
bool live_turns_is_ready(struct live_turns *turns, int64_t read_since_us, int64_t *retry_us);

/* Fires a timer or resumes a thread, unless it is the read's turn or there is nothing to do. */
bool live_turns_give_event(struct live_turns *turns, int64_t now_us, int64_t read_since_us);

/* For a read that is delivered now. Returns the time to set the bot's clock to. */
int64_t live_turns_note_read(struct live_turns *turns, int64_t now_us, int64_t read_since_us);

/* With the bot ready and nothing to give it: when to look at it again. */
int64_t live_turns_rest(struct live_turns *turns, int64_t now_us);

/* The earliest moment stands. */
void live_turns_note_unrepeatable(struct live_turns *turns, int64_t from_us, const char *reason);

/* Call it before the bot learns that the server has closed a connection. */
void live_turns_note_close(struct live_turns *turns);

/* Call the first while the bot still runs, and the second when it has ended. */
void live_turns_end_match(struct live_turns *turns);
void live_turns_finish(struct live_turns *turns);

#endif

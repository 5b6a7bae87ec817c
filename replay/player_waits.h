/* The player's state, and what it waits for before a read. It hears the bot all the while. */
#ifndef GBTAPE_REPLAY_PLAYER_WAITS_H
#define GBTAPE_REPLAY_PLAYER_WAITS_H

#include "lib/bot/lockstep.h"
#include "replay/client.h"
#include "replay/cues.h"
#include "replay/play.h"
#include "replay/reply_ids.h"

struct player {
    struct record_source *source;
    const struct play_options *options;
    struct play_result *result;
    struct client client;
    struct lockstep lockstep;
    struct pace pace;
    struct faults faults;
    struct cues cues;
    struct reply_ids reply_ids;
    struct splitter recorded_lines;
    int64_t clock_offset_us; /* from tape time to the bot's */
    bool has_recorded_client_left;
    bool has_unsent_read;
    bool ends_with_reset;
};

/* Every wait ends early once this is false. */
bool player_can_go_on(const struct player *player);

bool player_is_in_lockstep(const struct player *player);

/* Until something happens, or the monotonic deadline. */
void player_wait_until(struct player *player, int64_t deadline_us);

/* For the commands that must come before the read at this tape time. */
void player_await_cues(struct player *player, int64_t time_us);

/* Until that read is due and the console is not paused. It looks at both at least once. */
void player_await_time(struct player *player, int64_t time_us);

/* Until the bot is ready for the step that starts `next`. */
void player_await_idleness(struct player *player, struct span next);

/* Records that the bot hangs or spins. `awaited` names the command that never came, or is NULL. */
void player_give_up(struct player *player, int64_t waited_us, const char *awaited);

#endif

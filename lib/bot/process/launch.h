/* What a bot is started with. */
#ifndef GBTAPE_BOT_PROCESS_LAUNCH_H
#define GBTAPE_BOT_PROCESS_LAUNCH_H

#include "lib/preload/shared_page.h"
#include "lib/tape/connection.h"
#include "lib/tape/run_setup.h"
#include "lib/util/buffer.h"

enum { BOT_UNSET = SETTING_UNSET };

struct attachment;

/* What the user asked for. */
struct bot_options {
    char *const *command;       /* NULL if gbtape is not in charge of a bot */
    int64_t controls;           /* CONTROL_ bits */
    int64_t seed;               /* or BOT_UNSET */
    int64_t settle_us;          /* or BOT_UNSET */
    int64_t timeout_us;         /* for one step */
    int64_t connect_timeout_us; /* for starting up */
    bool is_exact;              /* live, an exact replay matters more than the match */
    bool changes_real_files;    /* outside a live match too */
    bool shows_output;
    bool skips_stacks;             /* nobody reads the report */
    bool is_debugged;              /* it shares the terminal, and may stand at breakpoints */
    struct attachment *attachment; /* to wait for a program with, in place of `command`; or NULL */
    const char *pattern;           /* a regular expression to look for in its output; may be NULL */

    /* Adds a report's line with the command that replays a tape to the bot, with these options. */
    void (*append_replay_command)(const struct bot_options *options, const char *tape,
                                  struct span more_options, struct buffer *out);
};

enum route_kind { ROUTE_BOT, ROUTE_CONTROL, ROUTE_OBSERVER, ROUTE_KIND_COUNT };

struct bot_launch {
    const struct address *addresses[ROUTE_KIND_COUNT]; /* the first is needed; others may be NULL */
    size_t redirect_count;                             /* the first that fits is taken */
    struct redirect redirects[MOST_REDIRECTS];
    int64_t start_us; /* in tape time */
    int64_t clock_origin_us;
    int64_t seed;
    bool is_live;
    bool follows_timings;          /* of `setup` */
    const struct run_setup *setup; /* must outlast the bot */
    struct run_event_sink sink;    /* live only */
};

/* Gives it the seed that the user chose, if that is another, and a clock to go with it. */
void bot_apply_seed(const struct bot_options *options, int64_t *seed, int64_t *clock_origin_us);

/* Each gets what the other has: the settings what the user chose, and the options what was stored.
 */
void bot_merge_settings(struct bot_options *options, struct run_settings *settings);

/* Has connections to `from` reach a port that gbtape listens on. */
void bot_launch_redirect(struct bot_launch *launch, const struct address *from,
                         const struct address *listening);

#endif

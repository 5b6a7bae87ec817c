#include "lib/bot/schedule/lockstep.h"

#include "lib/protocol/roles.h"
#include "lib/util/clock.h"

/* In real time Pogamut sleeps 16 ms after its logic, looks idle, and skips a batch meanwhile. */
static const int64_t POGAMUT_SETTLE_US = 18 * MILLISECOND;
/* Other lines can go meanwhile, after a moment: a JVM also looks idle as it ends a collection. */
static const int64_t POGAMUT_QUIET_US = 2 * MILLISECOND;

/* Live, the bot's timers wait for real time anyway, and the game does not wait. */
static const int64_t PATIENCE_WITH_PEER_LIVE_US = 30 * MILLISECOND;
static const int64_t PATIENCE_WITH_PEER_US = 2 * SECOND;

/* Most steps are short, so the first looks come quickly. */
static const int64_t RETRY_STEP_US = 15;
static const int64_t LONGEST_RETRY_US = MILLISECOND;

static const int64_t ADD_TIMES_EVERY_US = 50 * MILLISECOND;

static int64_t time_for_input_us(const struct lockstep *lockstep)
{
    return lockstep->is_live ? clock_monotonic_us() : bot_clock_elapsed_us(lockstep->clock);
}

enum input_state lockstep_check_input(const struct lockstep *lockstep)
{
    const int64_t now_us = time_for_input_us(lockstep);
    enum input_state overall = INPUT_ALL_READ;

    for (size_t i = 0; i < lockstep->connections->count; i++) {
        struct bot_connection *const connection = lockstep->connections->items[i];
        const enum input_state state = bot_connection_check_input(connection, now_us);

        if (state > overall &&
            (state == INPUT_ON_ITS_WAY || bot_connection_is_of_player(connection)))
            overall = state;
    }
    return overall;
}

int64_t lockstep_behind_us(const struct lockstep *lockstep, const struct bot_connection *connection)
{
    return connection->is_behind && bot_connection_is_of_player(connection)
               ? time_for_input_us(lockstep) - connection->behind_since_us
               : 0;
}

/* A timer, or input on another connection, may be what has it read on. */
static bool may_read_later(const struct lockstep *lockstep)
{
    const struct waiting_threads waiting = bot_clock_survey(lockstep->clock, 0);

    return lockstep->connections->count > 1 || bot_page(lockstep->clock->bot)->overlap_count > 0 ||

           (lockstep->is_virtual && (waiting.first_timer_us != NEVER || waiting.paused > 0));
}

static bool awaits_peer(const struct lockstep *lockstep)
{
    const int64_t asked_at_us = idle_watch_peer_asked_at_us(bot_watch(lockstep->clock->bot));
    const int64_t patience_us =
        lockstep->is_live ? PATIENCE_WITH_PEER_LIVE_US : PATIENCE_WITH_PEER_US;

    return lockstep->is_virtual && asked_at_us != 0 &&
           asked_at_us > clock_monotonic_us() - patience_us;
}

static bool is_idle(struct lockstep *lockstep)
{
    struct bot *const bot = lockstep->clock->bot;
    const enum activity activity = idle_watch_probe(bot_watch(bot));

    lockstep->running_looks += activity == ACTIVITY_RUNNING;
    /* What the debugger runs may have to wait for its turn, which takes no time. */
    if (activity == ACTIVITY_AT_BREAKPOINT)
        bot_clock_fire_timer(lockstep->clock, bot_clock_now_us(lockstep->clock));
    /* It may have been blocked on printing what is taken only now. */
    return activity == ACTIVITY_IDLE && !bot_listen(bot) && !bot_is_held_up(bot) &&
           !awaits_peer(lockstep);
}

static void add_busy_times(struct lockstep *lockstep, int64_t now_us)
{
    struct processor_times of_earlier_steps = {0};

    if (now_us - clock_later(lockstep->times_added_at_us, lockstep->busy_since_us) <
        ADD_TIMES_EVERY_US)
        return;
    idle_watch_add_times(bot_watch(lockstep->clock->bot), lockstep->times_added_at_us != 0
                                                              ? &lockstep->busy_times
                                                              : &of_earlier_steps);
    lockstep->times_added_at_us = now_us;
}

/* Returns when to look again. */
static int64_t note_busy(struct lockstep *lockstep)
{
    const int64_t now_us = clock_monotonic_us();

    if (lockstep->busy_looks++ == 0 || bot_is_held_up(lockstep->clock->bot)) {
        lockstep->busy_since_us = now_us;
        lockstep->times_added_at_us = 0;
        lockstep->busy_times = (struct processor_times){0};
    }
    if (!lockstep->is_live)
        add_busy_times(lockstep, now_us);
    return now_us + clock_earlier(lockstep->busy_looks * RETRY_STEP_US, LONGEST_RETRY_US);
}

bool lockstep_is_quiet(struct lockstep *lockstep, int64_t *retry_us)
{
    if (!is_idle(lockstep)) {
        *retry_us = note_busy(lockstep);
        return false;
    }
    lockstep_forget_busy_time(lockstep);
    return true;
}

static int64_t settle_time_us(const struct lockstep *lockstep,
                              const struct bot_connection *connection)
{
    if (lockstep->options->settle_us != BOT_UNSET)
        return lockstep->options->settle_us;
    return connection->traffic.is_pogamut && !lockstep->is_virtual ? POGAMUT_SETTLE_US : 0;
}

/* Returns whether a batch has ended since the last time, after which the bot gets real time. */
static bool begin_to_settle(struct lockstep *lockstep)
{
    bool has_begun = false;

    for (size_t i = 0; i < lockstep->connections->count; i++) {
        struct bot_connection *const connection = lockstep->connections->items[i];
        const int64_t settle_us = settle_time_us(lockstep, connection);

        if (settle_us == 0 ||
            connection->settled_batches == connection->traffic.frames.ended_batches)
            continue;
        connection->settled_batches = connection->traffic.frames.ended_batches;
        connection->next_batch_end_us = clock_monotonic_us() + settle_us;
        lockstep->settled_at_us = lockstep->options->settle_us != BOT_UNSET
                                      ? connection->next_batch_end_us
                                      : clock_monotonic_us() + POGAMUT_QUIET_US;
        has_begun = true;
    }
    return has_begun;
}

/* A bot that reads or answers its way through many batches has the whole timeout for each. */
static void allow_for_backlog(struct lockstep *lockstep)
{
    if (lockstep_busy_us(lockstep) < lockstep->options->timeout_us / 4)
        return;
    for (size_t i = 0; i < lockstep->connections->count; i++) {
        struct bot_connection *const connection = lockstep->connections->items[i];
        const uint64_t progress = connection->bytes_read + connection->traffic.bytes_heard +
                                  connection->bytes_after_close;

        if (progress == connection->backlog.progress ||
            connection->backlog.batches_done + 1 >= connection->traffic.frames.ended_batches)
            continue;
        connection->backlog.progress = progress;
        connection->backlog.batches_done++;
        connection->behind_since_us = time_for_input_us(lockstep);
        lockstep_forget_busy_time(lockstep);
    }
}

bool lockstep_is_ready(struct lockstep *lockstep, int64_t *retry_us)
{
    *retry_us = lockstep->settled_at_us;
    if (*retry_us != 0 && clock_monotonic_us() < *retry_us)
        return false;
    /* In this order: a bot that reads between the two questions is then seen to have run. */
    const enum input_state input = lockstep_check_input(lockstep);
    if (!is_idle(lockstep) || input == INPUT_ON_ITS_WAY ||
        (input == INPUT_WAITING && !may_read_later(lockstep))) {
        allow_for_backlog(lockstep);
        *retry_us = note_busy(lockstep);
        return false;
    }
    lockstep_forget_busy_time(lockstep);
    for (size_t i = 0; i < lockstep->connections->count; i++)
        if (!lockstep->connections->items[i]->is_behind)
            lockstep->connections->items[i]->backlog.batches_done =
                lockstep->connections->items[i]->traffic.frames.ended_batches;
    const bool must_settle = begin_to_settle(lockstep);
    *retry_us = lockstep->settled_at_us;
    return !must_settle;
}

int64_t lockstep_busy_us(const struct lockstep *lockstep)
{
    if (lockstep->busy_looks == 0)
        return 0;
    const int64_t real_us = clock_monotonic_us() - lockstep->busy_since_us;

    /* Its own threads queue behind each other too, so whatever they have run counts in any case. */
    return clock_later(real_us - lockstep->busy_times.queued_us,
                       clock_earlier(real_us, lockstep->busy_times.run_us));
}

bool lockstep_is_spinning(const struct lockstep *lockstep)
{
    if (lockstep->busy_looks == 0)
        return idle_watch_probe(bot_watch(lockstep->clock->bot)) == ACTIVITY_RUNNING;
    return lockstep->running_looks * 2 > lockstep->busy_looks;
}

void lockstep_forget_busy_time(struct lockstep *lockstep)
{
    lockstep->busy_looks = lockstep->running_looks = 0;
}

static bool ends_list_of_maps(enum message_type type)
{
    return type == GB_EMAP;
}

/*
 * Pogamut's logic starts at a batch's end, and would race with its reader for what follows. So
 * would the thread that starts its control connection, which asks for the maps twice and goes on at
 * the first answer.
 */
size_t lockstep_step_size(const struct lockstep *lockstep, const struct bot_connection *connection,
                          struct span bytes, int64_t *not_before_us)
{
    const bool is_in_lockstep = lockstep->options->controls & CONTROL_LOCKSTEP;
    const bool is_cut =
        is_in_lockstep && (settle_time_us(lockstep, connection) > 0 ||
                           (lockstep->is_virtual && connection->traffic.is_pogamut));
    size_t size = is_cut ? bot_connection_find_line_end(connection, bytes, role_ends_batch) : 0;

    *not_before_us = size > 0 ? connection->next_batch_end_us : 0;
    if (size == 0 && is_in_lockstep && !connection->traffic.has_heard_init)
        size = bot_connection_find_line_end(connection, bytes, ends_list_of_maps);
    return size > 0 ? size : bytes.size;
}

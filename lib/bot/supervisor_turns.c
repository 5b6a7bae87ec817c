/* Decides when the bot gets its next event, and when it has taken too long over the last. */
#include "lib/bot/supervisor.h"
#include "lib/bot/supervisor_state.h"
#include "lib/util/clock.h"
#include "lib/util/log.h"

/* A bot that has once needed its timers while busy will need them again. */
static const int64_t HOLD_AFTER_OVERRUN_US = 50 * MILLISECOND;

static int64_t patience_us(const struct supervisor *supervisor)
{
    const struct bot_options *const options = &supervisor->options;

    if (supervisor->connections.count == 0)
        return options->connect_timeout_us;
    for (size_t i = 0; i < supervisor->connections.count; i++)
        if (supervisor->connections.items[i]->traffic.frames.batch > 0)
            return options->timeout_us;
    return clock_later(options->connect_timeout_us, options->timeout_us);
}

static void check_for_unread_input(struct supervisor *supervisor)
{
    for (size_t i = 0; i < supervisor->connections.count; i++) {
        const struct bot_connection *const connection = supervisor->connections.items[i];

        if (connection->is_behind &&
            lockstep_behind_us(&supervisor->lockstep, connection) >= patience_us(supervisor))
            supervisor_fail_as_stuck(supervisor, patience_us(supervisor), NULL, connection);
    }
}

static int64_t longest_hold_us(const struct supervisor *supervisor)
{
    if (supervisor->has_overrun)
        return HOLD_AFTER_OVERRUN_US;
    if (supervisor->lockstep.is_live && supervisor->connections.count > 0)
        return supervisor->options.timeout_us / 2;
    return patience_us(supervisor) / 2;
}

/* Live, the game does not wait. In a replay, a busy thread may be waiting for a timer's signal. */
static bool overrun(struct supervisor *supervisor, int64_t busy_us)
{
    const bool is_live = supervisor->lockstep.is_live;

    idle_watch_list_threads(bot_watch(supervisor->bot));
    if (!lockstep_is_spinning(&supervisor->lockstep) ||
        (!is_live && !bot_clock_fire_timer(&supervisor->clock, supervisor->ready_at_us + busy_us)))
        return is_live;
    if (is_live && !supervisor->has_overrun)
        log_warning("the bot does not fall idle, so it plays on without lockstep; a replay may "
                    "differ from this run");
    supervisor->has_overrun = true;
    supervisor->controls &= ~(CONTROL_LOCKSTEP | CONTROL_VIRTUAL_TIME);
    return is_live;
}

bool supervisor_is_ready(struct supervisor *supervisor, int64_t *retry_us)
{
    if (supervisor == NULL)
        return true;
    struct lockstep *const lockstep = &supervisor->lockstep;
    bool is_ready = true;

    detector_count_rounds(&supervisor->detector);
    if (supervisor->options.controls & CONTROL_LOCKSTEP)
        is_ready = lockstep_is_ready(lockstep, retry_us);
    else if (lockstep->is_live)
        lockstep_check_input(lockstep);
    check_for_unread_input(supervisor);
    if (is_ready)
        return true;

    const int64_t busy_us = lockstep_busy_us(lockstep);
    if (!lockstep->is_live && busy_us >= patience_us(supervisor))
        supervisor_fail_as_stuck(supervisor, patience_us(supervisor), NULL, NULL);
    if (busy_us >= longest_hold_us(supervisor))
        return overrun(supervisor, busy_us);
    supervisor->ready_at_us = bot_clock_now_us(&supervisor->clock);
    return false;
}

size_t supervisor_read_size(const struct supervisor *supervisor,
                            const struct bot_connection *connection, struct span bytes,
                            int64_t *not_before_us)
{
    return supervisor != NULL
               ? lockstep_step_size(&supervisor->lockstep, connection, bytes, not_before_us)
               : bytes.size;
}

bool supervisor_is_in_lockstep(const struct supervisor *supervisor)
{
    return supervisor != NULL && (supervisor->options.controls & CONTROL_LOCKSTEP);
}

bool supervisor_fire_timer(struct supervisor *supervisor, int64_t by_us)
{
    return supervisor != NULL && bot_clock_fire_timer(&supervisor->clock, by_us);
}

bool supervisor_has_virtual_time(const struct supervisor *supervisor)
{
    return supervisor != NULL && supervisor->lockstep.is_virtual;
}

struct bot_clock *supervisor_clock(struct supervisor *supervisor)
{
    return supervisor != NULL ? &supervisor->clock : NULL;
}

int64_t supervisor_controls(const struct supervisor *supervisor)
{
    return supervisor != NULL ? supervisor->controls : 0;
}

bool supervisor_has_peers(const struct supervisor *supervisor)
{
    return supervisor != NULL && bot_page(supervisor->bot)->peer_connected_at_us != 0;
}

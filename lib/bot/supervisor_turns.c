/* Decides when the bot gets its next event, and when it has taken too long over the last. */
#include "lib/bot/supervisor.h"
#include "lib/bot/supervisor_state.h"
#include "lib/util/clock.h"
#include "lib/util/log.h"

/* A bot that has once needed its timers while busy will need them again. */
static const int64_t HOLD_AFTER_OVERRUN_US = 50 * MILLISECOND;
/* The work may only have been cut short by the end of the match. */
static const int64_t HOLD_FOR_ENDLESS_WORK_US = 2 * SECOND;

/* Joining can take long, as for loading a navmesh, and the members of a team join one by one. */
static int64_t patience_us(const struct supervisor *supervisor)
{
    const struct bot_options *const options = &supervisor->options;
    const struct bot_connection *const last_sent = supervisor->detector.last_sent;

    if (supervisor->connections.count == 0)
        return options->connect_timeout_us;
    return last_sent != NULL && last_sent->traffic.frames.batch > 0
               ? options->timeout_us
               : clock_later(options->connect_timeout_us, options->timeout_us);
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

/* Live, a thread began work here that it never ended. It was set aside then, and is now. */
static bool meet_endless_work(struct supervisor *supervisor, int64_t busy_us)
{
    const struct run_setup *const setup = supervisor->setup;
    struct idle_watch *const watch = bot_watch(supervisor->bot);
    size_t begun = 0;

    for (size_t i = 0; i < setup->endless_work.count; i++)
        begun += setup->endless_work.items[i] <= bot_clock_elapsed_us(&supervisor->clock);
    if (begun == supervisor->endless_work_met ||
        busy_us <
            clock_earlier(bot_page(supervisor->bot)->is_playing ? HOLD_FOR_ENDLESS_WORK_US : NEVER,
                          supervisor->options.timeout_us / 2) ||
        idle_watch_survey(watch).running == 0)
        return false;
    idle_watch_set_aside(watch, NULL);
    supervisor->endless_work_met = begun;
    bot_page(supervisor->bot)->overlap_count++;
    bot_clock_end_lock_waits(&supervisor->clock);
    return true;
}

/* A busy thread may be waiting for a timer to stop it. */
static void run_timers_in_real_time(struct supervisor *supervisor, int64_t busy_us)
{
    if (busy_us < (supervisor->has_overrun ? HOLD_AFTER_OVERRUN_US : patience_us(supervisor) / 2)) {
        supervisor->ready_at_us = bot_clock_now_us(&supervisor->clock);
        return;
    }
    idle_watch_list_threads(bot_watch(supervisor->bot));
    supervisor->has_overrun |=
        lockstep_is_spinning(&supervisor->lockstep) &&
        bot_clock_fire_timer_off_tape(&supervisor->clock, supervisor->ready_at_us + busy_us);
}

/* Timers that hardly move its clock would keep the next read away for ever. */
static void check_for_endless_timers(struct supervisor *supervisor)
{
    enum { MANY_TIMERS = 1000, TIMES_AS_SLOW = 50 };
    const int64_t real_us = clock_monotonic_us();
    const int64_t clock_us = bot_clock_elapsed_us(&supervisor->clock);
    const int64_t waited_us = patience_us(supervisor);

    if (supervisor->progress.real_us != 0 && real_us - supervisor->progress.real_us < waited_us)
        return;
    if (supervisor->progress.real_us != 0 &&
        supervisor->clock.waits_ended - supervisor->progress.waits_ended >= MANY_TIMERS &&
        clock_us - supervisor->progress.clock_us < waited_us / TIMES_AS_SLOW)
        supervisor_fail_with_stacks(supervisor,
                                    (struct failure){FAILURE_SPUN, .waited_us = waited_us}, NULL);
    supervisor->progress.real_us = real_us;
    supervisor->progress.clock_us = clock_us;
    supervisor->progress.waits_ended = supervisor->clock.waits_ended;
}

bool supervisor_is_ready(struct supervisor *supervisor, int64_t *retry_us)
{
    if (!supervisor_is_in_lockstep(supervisor))
        return true;
    detector_count_rounds(&supervisor->detector);
    const bool is_ready = lockstep_is_ready(&supervisor->lockstep, retry_us);
    check_for_unread_input(supervisor);
    check_for_endless_timers(supervisor);
    if (is_ready)
        return true;
    const int64_t busy_us = lockstep_busy_us(&supervisor->lockstep);
    if (meet_endless_work(supervisor, busy_us))
        return false;
    if (busy_us >= patience_us(supervisor))
        supervisor_fail_as_stuck(supervisor, patience_us(supervisor), NULL, NULL);
    run_timers_in_real_time(supervisor, busy_us);
    return false;
}

bool supervisor_is_ready_live(struct supervisor *supervisor, int64_t read_since_us,
                              int64_t *retry_us)
{
    /* Without control over its clock, holding a read would gain nothing. */
    const bool is_held = supervisor->controls & CONTROL_LOCKSTEP;

    detector_count_rounds(&supervisor->detector);
    if (!is_held)
        lockstep_check_input(&supervisor->lockstep);
    const bool is_ready =
        !is_held || live_turns_is_ready(&supervisor->live, read_since_us, retry_us);
    check_for_unread_input(supervisor);
    return is_ready;
}

bool supervisor_give_live_event(struct supervisor *supervisor, int64_t now_us,
                                int64_t read_since_us)
{
    return live_turns_give_event(&supervisor->live, now_us, read_since_us);
}

int64_t supervisor_rest_live(struct supervisor *supervisor, int64_t now_us)
{
    /* A launcher may still be under virtual time, and its timers need a fresh list of threads. */
    if (!(supervisor->controls & CONTROL_LOCKSTEP))
        idle_watch_probe(bot_watch(supervisor->bot));
    return live_turns_rest(&supervisor->live, now_us);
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

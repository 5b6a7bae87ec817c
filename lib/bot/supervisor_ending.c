/* Lets a bot run on when there are no more reads for it: to print its stacks, or to exit. */
#include "lib/bot/failure/stacks.h"
#include "lib/bot/files/earlier_state.h"
#include "lib/bot/files/view.h"
#include "lib/bot/supervisor.h"
#include "lib/bot/supervisor_state.h"
#include "lib/tape/record.h"
#include "lib/util/clock.h"
#include "lib/util/interrupt.h"
#include "lib/util/secrets.h"

/* In real time, for a bot that may be crashing, or printing why. */
static const int64_t TIME_TO_DIE_US = 4 * SECOND;
static const int64_t TIME_TO_PRINT_US = SECOND / 2;
static const int64_t LOOK_AGAIN_US = 10 * MILLISECOND;

/* One turn of a run that has no more reads. False if only something from outside could follow. */
static bool run_timers(struct supervisor *supervisor, int64_t until_us, int64_t deadline_us)
{
    struct pollfd messages = {bot_fd(supervisor->bot), POLLIN, 0};
    struct lockstep *const lockstep = &supervisor->lockstep;
    int64_t retry_us = clock_monotonic_us() + LOOK_AGAIN_US;

    if ((supervisor->options.controls & CONTROL_VIRTUAL_TIME) &&
        lockstep_is_quiet(lockstep, &retry_us)) {
        if (bot_clock_fire_timer(&supervisor->clock, until_us))
            return true;
        if (lockstep->is_virtual && deadline_us != NEVER)
            return false;
    }
    const struct timespec pause =
        clock_timespec(clock_later(clock_earlier(retry_us, deadline_us) - clock_monotonic_us(), 0));
    ppoll(&messages, 1, &pause, NULL);
    bot_listen(supervisor->bot);
    return true;
}

/* Until it has ended or has nothing to do by that tape time, for at most that much real time. */
static void let_run(struct supervisor *supervisor, int64_t until_us, int64_t patience_us)
{
    const int64_t deadline_us = clock_monotonic_us() + patience_us;

    bot_listen(supervisor->bot);
    while (!bot_has_ended(supervisor->bot) && clock_monotonic_us() < deadline_us &&
           (!interrupt_requested() || supervisor->detector.takes_stacks) &&
           run_timers(supervisor, until_us, deadline_us))
        continue;
}

void supervisor_fail_with_stacks(struct supervisor *supervisor, struct failure failure,
                                 const struct bot_connection *connection)
{
    struct failure_detector *const detector = &supervisor->detector;

    bot_listen(supervisor->bot);
    const bool is_first = detector->failure.kind == FAILURE_NONE;
    detector_fail(detector, failure, connection);
    if (!is_first || supervisor->options.skips_stacks || failure.kind == FAILURE_NEVER_CONNECTED ||
        !stacks_request(bot_root(supervisor->bot)))
        return;
    detector->takes_stacks = true;
    let_run(supervisor, 0, TIME_TO_PRINT_US * 2);
    detector->takes_stacks = false;
}

void supervisor_fail_as_stuck(struct supervisor *supervisor, int64_t waited_us, const char *awaited,
                              const struct bot_connection *connection)
{
    struct failure failure = {FAILURE_NEVER_CONNECTED, .waited_us = waited_us, .awaited = awaited};

    if (supervisor->connections.count > 0)
        failure.kind = lockstep_is_spinning(&supervisor->lockstep) ? FAILURE_SPUN : FAILURE_HUNG;
    supervisor_fail_with_stacks(supervisor, failure, connection);
}

void supervisor_watch_after_drop(struct supervisor *supervisor)
{
    const int64_t timeout_us = supervisor->options.timeout_us;
    const int64_t deadline_us = clock_monotonic_us() + timeout_us;

    if (supervisor->detector.failure.kind != FAILURE_NONE || !supervisor->lockstep.is_virtual)
        return;
    supervisor->detector.was_dropped = true;
    let_run(supervisor, bot_clock_now_us(&supervisor->clock), timeout_us);
    if (clock_monotonic_us() >= deadline_us && !supervisor->options.is_debugged)
        supervisor_fail_with_stacks(supervisor,
                                    (struct failure){FAILURE_SPUN, .waited_us = timeout_us}, NULL);
}

static void await_exit(struct supervisor *supervisor, int64_t grace_us)
{
    const struct failure_detector *const detector = &supervisor->detector;
    const bool is_virtual = supervisor->lockstep.is_virtual;
    const int64_t now_us = bot_clock_now_us(&supervisor->clock);
    const int64_t long_us = is_virtual ? supervisor->options.timeout_us : 0;

    if (detector->is_stuck || supervisor->lockstep.is_live)
        let_run(supervisor, now_us, 0);
    else if (detector->failure.kind == FAILURE_THREW || detector->failure.kind == FAILURE_MATCHED)
        let_run(supervisor, now_us, clock_later(long_us, TIME_TO_PRINT_US));
    else if (detector_has_player_left(detector))
        let_run(supervisor, now_us + VIRTUAL_TIME_TO_DIE_US, clock_later(long_us, TIME_TO_DIE_US));
    else if (detector->failure.kind == FAILURE_NONE)
        let_run(supervisor, now_us + VIRTUAL_TIME_TO_DIE_US,
                supervisor->options.is_debugged ? clock_later(long_us, grace_us) : grace_us);
    /* A debugger stays until the person at it quits. */
    while (supervisor->options.is_debugged && bot_page(supervisor->bot)->has_debugger &&
           !bot_has_ended(supervisor->bot) && !interrupt_requested())
        run_timers(supervisor, now_us + VIRTUAL_TIME_TO_DIE_US, NEVER);
}

static void describe_timing(struct supervisor *supervisor, struct bot_outcome *outcome)
{
    const int64_t missed_us = bot_page(supervisor->bot)->first_missed_timing_us;
    const struct delays delays = supervisor->live.delays;

    outcome->missed_timing_us = missed_us >= 0 && missed_us <= TAPE_LATEST_US
                                    ? bot_clock_tape_time_us(&supervisor->clock, missed_us)
                                    : NEVER;
    if (!supervisor->lockstep.is_live)
        return;
    live_turns_finish(&supervisor->live);
    if (delays.count > 0)
        buffer_printf(&outcome->notes,
                      "  gbtape delayed the bot's reads and timers by %.1f ms on average, and %.0f "
                      "ms at most.\n",
                      (double)delays.total_us / (double)(delays.count * MILLISECOND),
                      (double)delays.longest_us / (double)MILLISECOND);
    if (delays.count > 0 && delays.longest_while_joining_us > delays.longest_us)
        buffer_printf(&outcome->notes, "  While it was still joining, a read waited for %.0f ms.\n",
                      (double)delays.longest_while_joining_us / (double)MILLISECOND);
    if (supervisor->live.unrepeatable_us != 0)
        buffer_printf(
            &outcome->notes, "  A replay may differ from %s into the run: %s.\n",
            clock_duration(supervisor->live.unrepeatable_us - supervisor->live.start_us).text,
            supervisor->live.unrepeatable_reason);
}

/* Only now is it known what a replay will lack. */
static void store_start_of_live_run(struct supervisor *supervisor)
{
    struct live_turns *const live = &supervisor->live;
    const struct shared_page *const page = bot_page(supervisor->bot);
    const char *const problem = earlier_state_store(page, live->sink, live->start_us);

    if (problem != NULL)
        live_turns_note_unrepeatable(live, live->start_us, problem);
    if (page->shares_key_generator_us != NEVER)
        live_turns_note_unrepeatable(
            live, live->start_us + clock_later(page->shares_key_generator_us, 0),
            "it uses SecureRandom both for itself and for keys, which must be really random");
}

static void mask_secrets(struct bot_outcome *outcome)
{
    secrets_mask(outcome->failure.cause, strlen(outcome->failure.cause));
    secrets_mask(outcome->report.data, outcome->report.size);
    secrets_mask(outcome->notes.data, outcome->notes.size);
}

struct bot_outcome supervisor_stop(struct supervisor *supervisor, int64_t grace_us)
{
    if (supervisor->lockstep.is_live)
        live_turns_end_match(&supervisor->live);
    await_exit(supervisor, grace_us);
    if (bot_has_ended(supervisor->bot) && !interrupt_requested())
        detector_note_exit(&supervisor->detector, bot_wait_status(supervisor->bot));
    supervisor->detector.is_being_stopped = true;
    bot_begin_stopping(supervisor->bot);
    /* What it does at SIGTERM may take timers too. */
    const int64_t until_us = bot_clock_now_us(&supervisor->clock) + VIRTUAL_TIME_TO_DIE_US;
    while (bot_fd(supervisor->bot) >= 0)
        run_timers(supervisor, until_us, NEVER);
    struct bot_outcome outcome = detector_conclude(&supervisor->detector);
    outcome.controls = supervisor->controls;
    outcome.cpu = supervisor->cpu.time;
    outcome.scratch_folder = bot_take_scratch_folder(supervisor->bot);
    outcome.was_hindered = !view_check(&bot_page(supervisor->bot)->files, &outcome.hindrance);
    if (supervisor->lockstep.is_live)
        store_start_of_live_run(supervisor);
    describe_timing(supervisor, &outcome);
    mask_secrets(&outcome);
    if (supervisor->has_overrun)
        buffer_printf(&outcome.notes, "  Note: it stayed busy until its timers were run in real "
                                      "time, so its runs may differ.\n");
    return outcome;
}

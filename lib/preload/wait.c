#include "lib/preload/wait.h"

#include <errno.h>
#include <poll.h>
#include <sched.h>
#include <unistd.h>

#include "lib/preload/thread_time.h"
#include "lib/util/clock.h"

enum { YIELDS_FOR_A_LATE_SIGNAL = 1000, OVERSLEEP_DIVISOR = 50 };

static const struct timespec FAR_FUTURE = {.tv_sec = INT64_C(8000000000)};
static const int64_t LONGEST_EXPIRED_WAIT_US = MILLISECOND;

static atomic_bool is_skipping;
static THREAD_LOCAL volatile uint32_t signals_received;
static THREAD_LOCAL size_t last_slot;
static THREAD_LOCAL int64_t expired_wait_us;

static void count_signal(int signal_number)
{
    (void)signal_number;
    signals_received++;
}

/* Each time, since programs reset their handlers. One of the bot's own interrupts just as well. */
static void ensure_handler(void)
{
    struct sigaction action;

    sigaction(WAKE_SIGNAL, NULL, &action);
    if (action.sa_handler != SIG_DFL && action.sa_handler != SIG_IGN)
        return;
    action = (struct sigaction){.sa_handler = count_signal, .sa_flags = SA_RESTART | SA_ONSTACK};
    sigaction(WAKE_SIGNAL, &action, NULL);
}

static void change_mask(int how, sigset_t *before)
{
    sigset_t wake;

    sigemptyset(&wake);
    sigaddset(&wake, WAKE_SIGNAL);
    pthread_sigmask(how, &wake, before);
}

static bool claim(struct wait *wait, size_t index)
{
    struct shared_page *const page = preload_page();
    uint64_t ticket = page->slots[index].ticket;

    wait->ticket = ticket_with_state(ticket + WAIT_STATE_MASK + 1, WAIT_CLAIMED);
    if (ticket_state(ticket) != WAIT_FREE ||
        !atomic_compare_exchange_strong(&page->slots[index].ticket, &ticket, wait->ticket))
        return false;
    for (size_t used = page->slots_used;
         used <= index && !atomic_compare_exchange_weak(&page->slots_used, &used, index + 1);)
        continue;
    wait->slot = &page->slots[index];
    last_slot = index;
    return true;
}

static bool claim_any(struct wait *wait)
{
    if (claim(wait, last_slot))
        return true;
    for (size_t index = 0; index < MOST_WAITS; index++)
        if (claim(wait, index))
            return true;
    return false;
}

static int32_t bucket_of(const void *condition)
{
    return (int32_t)(((uintptr_t)condition * UINT64_C(0x9e3779b97f4a7c15) >> 32) %
                     CONDITION_BUCKETS);
}

static void publish(struct wait *wait, enum wait_state state, int64_t deadline_us, int32_t cause)
{
    struct wait_slot *const slot = wait->slot;

    slot->thread = gettid();
    slot->cause = cause;
    wait->deadline_us = deadline_us;
    slot->deadline_us = deadline_us;
    if (deadline_us != NEVER)
        slot->deadline_us = is_skipping ? 0 : deadline_us + thread_time_start_us();
    slot->since_us = preload_page()->now_us;
    slot->real_deadline = FAR_FUTURE;
    slot->ticket = wait->ticket = ticket_with_state(wait->ticket, state);
}

static void begin_timed(struct wait *wait, int mask_change, int64_t deadline_us, int32_t cause)
{
    ensure_handler();
    change_mask(mask_change, &wait->saved_mask);
    wait->has_changed_mask = true;
    wait->signals_before = signals_received;
    publish(wait, WAIT_BLOCKED, deadline_us, cause);
}

/* Linux stretches a short wait. A loop of them only polls, and each would cost a whole step. */
static int64_t shortest_wait_us(int64_t asked_us)
{
    enum { TIMER_SLACK_US = 50, WAITS_OF_A_LOOP = 1000 };
    static THREAD_LOCAL int64_t short_waits;

    short_waits = asked_us < 2 * TIMER_SLACK_US ? short_waits + 1 : 0;
    return clock_earlier(short_waits > WAITS_OF_A_LOOP ? MILLISECOND : TIMER_SLACK_US,
                         preload_page()->most_oversleep_us);
}

/*
 * A real wait always ends a little late, and bots rely on it: after sleeping for 100 ms, they
 * expect that more than 100 ms have passed. A deadline that has passed must cost time too, or a
 * loop of such waits would never end.
 */
static int64_t in_the_future(int64_t deadline_us)
{
    const int64_t now_us = thread_time_us();

    thread_time_forget_readings();
    if (deadline_us > now_us) {
        expired_wait_us = 0;
        return deadline_us == NEVER
                   ? NEVER
                   : clock_later(deadline_us +
                                     clock_earlier((deadline_us - now_us) / OVERSLEEP_DIVISOR,
                                                   preload_page()->most_oversleep_us),
                                 now_us + shortest_wait_us(deadline_us - now_us));
    }
    expired_wait_us = clock_earlier(clock_later(expired_wait_us * 2, 1), LONGEST_EXPIRED_WAIT_US);
    return now_us + expired_wait_us;
}

static const struct timespec *in_real_time(struct wait *wait, clockid_t clock, int64_t deadline_us)
{
    wait->real_deadline = clock_timespec(preload_real_time_us(clock) +
                                         clock_later(deadline_us - thread_time_us(), 0));
    return &wait->real_deadline;
}

const struct timespec *wait_begin_until(struct wait *wait, clockid_t clock, int64_t deadline_us,
                                        const void *condition)
{
    *wait = (struct wait){0};
    deadline_us = in_the_future(deadline_us);
    if (!claim_any(wait))
        return in_real_time(wait, clock, deadline_us);
    begin_timed(wait, SIG_UNBLOCK, deadline_us,
                condition != NULL ? bucket_of(condition) : ENDED_BY_ANYTHING);
    return &wait->slot->real_deadline;
}

const struct timespec *wait_begin_for_interpreter_lock(struct wait *wait, clockid_t clock,
                                                       int64_t deadline_us, const void *condition)
{
    const struct timespec *const real_deadline =
        wait_begin_until(wait, clock, deadline_us, condition);

    if (wait->slot != NULL)
        wait->slot->is_for_interpreter_lock = true;
    wait->deadline_us = NEVER;
    return real_deadline;
}

const struct timespec *wait_begin_working_until(struct wait *wait, clockid_t clock,
                                                int64_t deadline_us)
{
    wait_begin_working(wait);
    return in_real_time(wait, clock, deadline_us);
}

static bool begin_masked(struct wait *wait, int64_t deadline_us, enum wait_cause cause,
                         const sigset_t *own_mask, sigset_t *mask)
{
    *wait = (struct wait){0};
    if (!preload_is_virtual() || !claim_any(wait))
        return false;
    begin_timed(wait, SIG_BLOCK, deadline_us, cause);
    *mask = own_mask != NULL ? *own_mask : wait->saved_mask;
    sigdelset(mask, WAKE_SIGNAL);
    return true;
}

bool wait_begin_masked(struct wait *wait, int64_t deadline_us, const sigset_t *own_mask,
                       sigset_t *mask)
{
    return begin_masked(wait, in_the_future(deadline_us), ENDED_BY_ANYTHING, own_mask, mask);
}

void wait_begin_on_condition(struct wait *wait, const void *condition)
{
    *wait = (struct wait){0};
    if (preload_is_virtual() && claim_any(wait))
        publish(wait, WAIT_BLOCKED, NEVER, bucket_of(condition));
}

void wait_note_signal(const void *condition)
{
    preload_page()->condition_signals[bucket_of(condition)]++;
}

void wait_begin_working(struct wait *wait)
{
    *wait = (struct wait){0};
    if (preload_is_virtual() && claim_any(wait))
        publish(wait, WAIT_WORKING, NEVER, ENDED_BY_ANYTHING);
}

/* The call may have ended by itself just then, and the signal must not interrupt a later one. */
static void absorb_signal(const struct wait *wait)
{
    struct sigaction action;

    if (signals_received != wait->signals_before)
        return;
    change_mask(SIG_UNBLOCK, NULL);
    sigaction(WAKE_SIGNAL, NULL, &action);
    for (int i = 0; i < YIELDS_FOR_A_LATE_SIGNAL && action.sa_handler == count_signal &&
                    signals_received == wait->signals_before;
         i++)
        sched_yield();
}

bool wait_end(struct wait *wait)
{
    if (wait->slot == NULL)
        return false;
    wait->slot->is_for_interpreter_lock = false;
    const int saved_errno = errno;
    const uint64_t free_ticket = ticket_with_state(wait->ticket, WAIT_FREE);
    const bool has_expired =
        !atomic_compare_exchange_strong(&wait->slot->ticket, &wait->ticket, free_ticket);

    if (has_expired) {
        absorb_signal(wait);
        if (wait->deadline_us != NEVER)
            thread_time_note_expiry(wait->deadline_us);
        wait->slot->ticket = free_ticket;
    }
    if (wait->has_changed_mask)
        pthread_sigmask(SIG_SETMASK, &wait->saved_mask, NULL);
    errno = saved_errno;
    return has_expired;
}

static enum sleep_end sleep_until(int64_t deadline_us, enum wait_cause cause)
{
    FIND_REAL(ppoll);
    const int saved_errno = errno;
    struct wait wait;
    sigset_t mask;

    if (!begin_masked(&wait, deadline_us, cause, NULL, &mask))
        return SLEEP_IMPOSSIBLE;
    real(NULL, 0, NULL, &mask);
    errno = saved_errno;
    return wait_end(&wait) ? SLEEP_EXPIRED : SLEEP_INTERRUPTED;
}

enum sleep_end wait_sleep_until(int64_t deadline_us)
{
    return sleep_until(in_the_future(deadline_us), ENDED_BY_NOTHING);
}

void wait_pause_until(int64_t time_us)
{
    while (sleep_until(time_us, time_us == NEVER ? ENDED_BY_GBTAPE_ALONE : ENDED_BY_NOTHING) ==
           SLEEP_INTERRUPTED)
        continue;
}

void wait_for_turn(void)
{
    wait_pause_until(thread_time_event_us());
}

void wait_set_skipping(bool is_on)
{
    is_skipping = is_on;
}

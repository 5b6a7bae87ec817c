#include "lib/bot/schedule/bot_clock.h"

#include <errno.h>
#include <unistd.h>

#include "lib/tape/record.h"
#include "lib/util/clock.h"

/* In run time. */
struct timer {
    int64_t deadline_us; /* NEVER if there is none */
    int64_t since_us;
    struct wait_slot *slot;
    uint64_t ticket;
    struct watched_thread thread;
};

static int64_t within_tape_time(int64_t time_us)
{
    return clock_earlier(clock_later(time_us, 0), TAPE_LATEST_US);
}

int64_t bot_clock_elapsed_us(const struct bot_clock *clock)
{
    return within_tape_time(bot_page(clock->bot)->now_us);
}

int64_t bot_clock_now_us(const struct bot_clock *clock)
{
    return bot_clock_elapsed_us(clock) + clock->offset_us;
}

void bot_clock_slip(struct bot_clock *clock, int64_t amount_us)
{
    struct shared_page *const page = bot_page(clock->bot);

    clock->offset_us = within_tape_time(clock->offset_us + amount_us);
    page->real_origin_us = clock->offset_us;
}

static int64_t run_time_at(struct bot_clock *clock, int64_t time_us)
{
    while (clock->next_slip < clock->setup->slips.count &&
           clock->setup->slips.items[clock->next_slip].time_us <= time_us)
        bot_clock_slip(clock, clock->setup->slips.items[clock->next_slip++].amount_us);
    return clock_later(time_us - clock->offset_us, bot_clock_elapsed_us(clock));
}

int64_t bot_clock_tape_time_us(const struct bot_clock *clock, int64_t run_time_us)
{
    const struct slip *const slips = clock->setup->slips.items;
    int64_t time_us = clock->start_us + run_time_us;

    for (size_t i = 0; i < clock->setup->slips.count &&
                       (slips[i].amount_us < 0 || slips[i].time_us - slips[i].amount_us < time_us);
         i++)
        time_us = within_tape_time(time_us + slips[i].amount_us);
    return time_us;
}

void bot_clock_set(struct bot_clock *clock, int64_t time_us)
{
    bot_page(clock->bot)->now_us = run_time_at(clock, time_us);
}

void bot_clock_skip(struct bot_clock *clock, int64_t time_us, int64_t lead_us)
{
    const int64_t amount_us = run_time_at(clock, time_us) - bot_clock_elapsed_us(clock) - lead_us;

    if (amount_us <= 0)
        return;
    bot_clock_slip(clock, amount_us);
    bot_page(clock->bot)->wall_origin_us += amount_us;
}

static void free_if_abandoned(struct wait_slot *slot, uint64_t ticket)
{
    if (slot->thread > 0 && kill(slot->thread, 0) != 0 && errno == ESRCH)
        atomic_compare_exchange_strong(&slot->ticket, &ticket,
                                       ticket_with_state(ticket, WAIT_FREE));
}

static bool comes_before(const struct timer *a, const struct timer *b)
{
    if (a->deadline_us != b->deadline_us)
        return a->deadline_us < b->deadline_us;
    return a->since_us != b->since_us ? a->since_us < b->since_us : a->thread.rank < b->thread.rank;
}

/* False unless the slot has a thread that waits. */
static bool read_slot(const struct bot_clock *clock, struct wait_slot *slot, struct timer *timer)
{
    *timer = (struct timer){.slot = slot, .ticket = slot->ticket};
    if (ticket_state(timer->ticket) <= WAIT_CLAIMED)
        return false;
    timer->deadline_us =
        slot->deadline_us <= TAPE_LATEST_US ? clock_later(slot->deadline_us, 0) : NEVER;
    timer->since_us = slot->since_us;
    if (idle_watch_find(bot_watch(clock->bot), slot->thread, &timer->thread))
        return ticket_state(timer->ticket) == WAIT_BLOCKED;
    free_if_abandoned(slot, timer->ticket);
    return false;
}

static size_t slot_count(const struct bot_clock *clock)
{
    const size_t used = bot_page(clock->bot)->slots_used;

    return used < MOST_WAITS ? used : MOST_WAITS;
}

/* Its slot is NULL if there is none. */
static struct timer first_timer(const struct bot_clock *clock, bool wants_pause)
{
    struct wait_slot *const slots = bot_page(clock->bot)->slots;
    struct timer first = {.deadline_us = NEVER, .since_us = NEVER};
    struct timer timer;

    for (size_t i = 0, count = slot_count(clock); i < count; i++)
        if (read_slot(clock, &slots[i], &timer) &&
            (wants_pause ? slots[i].cause == ENDED_BY_GBTAPE_ALONE : timer.deadline_us != NEVER) &&
            comes_before(&timer, &first))
            first = timer;
    return first;
}

struct waiting_threads bot_clock_survey(const struct bot_clock *clock, int64_t by_us)
{
    struct wait_slot *const slots = bot_page(clock->bot)->slots;
    struct waiting_threads waiting = {.first_timer_us = NEVER, .first_own_timer_us = NEVER};
    struct timer timer;

    for (size_t i = 0, count = slot_count(clock); i < count; i++) {
        if (!read_slot(clock, &slots[i], &timer))
            continue;
        waiting.paused += slots[i].cause == ENDED_BY_GBTAPE_ALONE;
        if (timer.deadline_us == NEVER)
            continue;
        const int64_t due_us = timer.deadline_us + clock->offset_us;
        waiting.due += due_us <= by_us;
        waiting.first_timer_us = clock_earlier(waiting.first_timer_us, due_us);
        if (timer.thread.job <= JOB_POOL)
            waiting.first_own_timer_us = clock_earlier(waiting.first_own_timer_us, due_us);
    }
    return waiting;
}

int64_t bot_clock_next_timer_us(const struct bot_clock *clock)
{
    return bot_clock_survey(clock, 0).first_timer_us;
}

static void end_wait(struct bot_clock *clock, struct timer timer)
{
    idle_watch_note_waking(bot_watch(clock->bot), timer.thread);
    clock->waits_ended++;
    /* It may have ended by itself. */
    if (atomic_compare_exchange_strong(&timer.slot->ticket, &timer.ticket,
                                       ticket_with_state(timer.ticket, WAIT_EXPIRED))) {
        timer.slot->real_deadline = (struct timespec){0};
        tgkill(timer.thread.id.process, timer.thread.id.thread, WAKE_SIGNAL);
    }
}

bool bot_clock_fire_timer_off_tape(struct bot_clock *clock, int64_t by_us)
{
    const struct timer timer = first_timer(clock, false);

    if (timer.slot == NULL ||
        timer.deadline_us > clock_later(by_us - clock->offset_us, bot_clock_elapsed_us(clock)))
        return false;
    bot_page(clock->bot)->now_us = clock_later(bot_clock_elapsed_us(clock), timer.deadline_us);
    end_wait(clock, timer);
    return true;
}

bool bot_clock_fire_timer(struct bot_clock *clock, int64_t by_us)
{
    run_time_at(clock, by_us);
    return bot_clock_fire_timer_off_tape(clock, by_us);
}

void bot_clock_fire_together(struct bot_clock *clock, int64_t by_us)
{
    struct wait_slot *const slots = bot_page(clock->bot)->slots;
    struct timer timer;

    for (size_t i = 0, count = slot_count(clock); i < count; i++)
        if (read_slot(clock, &slots[i], &timer) && timer.deadline_us <= by_us - clock->offset_us)
            end_wait(clock, timer);
}

bool bot_clock_end_lock_waits(struct bot_clock *clock)
{
    struct wait_slot *const slots = bot_page(clock->bot)->slots;
    struct timer timer;
    bool has_ended_one = false;

    for (size_t i = 0, count = slot_count(clock); i < count; i++) {
        if (read_slot(clock, &slots[i], &timer) && slots[i].is_for_interpreter_lock) {
            end_wait(clock, timer);
            has_ended_one = true;
        }
    }
    return has_ended_one;
}

bool bot_clock_resume(struct bot_clock *clock, int64_t time_us)
{
    const struct timer pause = first_timer(clock, true);

    if (pause.slot == NULL)
        return false;
    bot_clock_set(clock, time_us);
    end_wait(clock, pause);
    return true;
}

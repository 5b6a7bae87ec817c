#include "lib/bot/schedule/bot_clock.h"

#include <errno.h>
#include <unistd.h>

#include "lib/tape/record.h"
#include "lib/util/clock.h"

/* In run time. */
struct timer {
    int64_t deadline_us; /* NEVER if there is none */
    int64_t since_us;
    size_t rank;
    struct wait_slot *slot;
    uint64_t ticket;
    struct thread_id thread;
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

    clock->offset_us = within_tape_time(clock->offset_us + within_tape_time(amount_us));
    if (page->real_origin_us != 0)
        page->real_origin_us = clock->offset_us;
}

static int64_t run_time_at(struct bot_clock *clock, int64_t time_us)
{
    while (clock->slips != NULL && clock->next_slip < clock->slips->count &&
           clock->slips->items[clock->next_slip].time_us <= time_us)
        bot_clock_slip(clock, clock->slips->items[clock->next_slip++].amount_us);
    return clock_later(time_us - clock->offset_us, bot_clock_elapsed_us(clock));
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
    return a->since_us != b->since_us ? a->since_us < b->since_us : a->rank < b->rank;
}

static struct timer first_timer(const struct bot_clock *clock)
{
    struct shared_page *const page = bot_page(clock->bot);
    const size_t used = page->slots_used;
    struct timer first = {.deadline_us = NEVER};

    for (size_t i = 0; i < used && i < MOST_WAITS; i++) {
        struct timer timer = {.slot = &page->slots[i], .ticket = page->slots[i].ticket};

        if (ticket_state(timer.ticket) <= WAIT_CLAIMED)
            continue;
        timer.deadline_us = clock_later(timer.slot->deadline_us, 0);
        timer.since_us = timer.slot->since_us;
        if (!idle_watch_find(bot_watch(clock->bot), timer.slot->thread, &timer.thread, &timer.rank))
            free_if_abandoned(timer.slot, timer.ticket);
        else if (ticket_state(timer.ticket) == WAIT_BLOCKED &&
                 timer.deadline_us <= TAPE_LATEST_US && comes_before(&timer, &first))
            first = timer;
    }
    return first;
}

int64_t bot_clock_next_timer_us(const struct bot_clock *clock)
{
    const int64_t deadline_us = first_timer(clock).deadline_us;

    return deadline_us == NEVER ? NEVER : deadline_us + clock->offset_us;
}

bool bot_clock_fire_timer(struct bot_clock *clock, int64_t by_us)
{
    struct timer timer = first_timer(clock);

    if (timer.slot == NULL || timer.deadline_us > run_time_at(clock, by_us))
        return false;
    bot_page(clock->bot)->now_us = clock_later(bot_clock_elapsed_us(clock), timer.deadline_us);
    idle_watch_history(bot_watch(clock->bot))->timer_thread = timer.thread.thread;
    /* It may have ended by itself. */
    if (atomic_compare_exchange_strong(&timer.slot->ticket, &timer.ticket,
                                       ticket_with_state(timer.ticket, WAIT_EXPIRED))) {
        timer.slot->real_deadline = (struct timespec){0};
        tgkill(timer.thread.process, timer.thread.thread, WAKE_SIGNAL);
    }
    return true;
}

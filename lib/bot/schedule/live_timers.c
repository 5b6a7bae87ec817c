#include "lib/bot/schedule/live_timers.h"

#include "lib/util/clock.h"

static const int64_t LONGEST_CATCH_UP_US = 20 * MILLISECOND;
static const int64_t LONGEST_LAG_BEHIND_PEERS_US = 10 * MILLISECOND;
/* Something other than gbtape may wake the bot, which then sets timers. */
static const int64_t LONGEST_REST_US = 5 * MILLISECOND;

/* From now on the bot's clock runs on from where it stands. */
static void slip(struct live_timers *timers, int64_t now_us)
{
    const struct run_event event = {
        .time_us = now_us, .kind = RUN_SLIP, .amount = now_us - bot_clock_now_us(timers->clock)};

    if (event.amount <= 0)
        return;
    bot_clock_slip(timers->clock, event.amount);
    timers->record(timers->context, &event);
}

/* Catching up would bring a timeout on before the other server has had its time to answer. */
static bool lags_behind_peer(struct live_timers *timers)
{
    const struct shared_page *const page = bot_page(timers->clock->bot);
    const int64_t known_us = timers->peer_contact_us;

    timers->peer_contact_us = clock_later(
        known_us, clock_later(page->peer_connected_at_us, shared_page_peer_asked_at_us(page)));
    return timers->peer_contact_us > known_us &&
           timers->peer_contact_us - bot_clock_now_us(timers->clock) > LONGEST_LAG_BEHIND_PEERS_US;
}

bool live_timers_fire(struct live_timers *timers, int64_t now_us)
{
    /* A bot whose timers cost more than the time between them would never get another read. */
    const bool cannot_catch_up = timers->behind_since_us != 0 &&
                                 now_us - timers->behind_since_us > LONGEST_CATCH_UP_US &&
                                 bot_clock_next_timer_us(timers->clock) <= now_us;

    if (lags_behind_peer(timers) || cannot_catch_up)
        slip(timers, now_us);
    if (!bot_clock_fire_timer(timers->clock, now_us)) {
        timers->behind_since_us = 0;
        return false;
    }
    if (timers->behind_since_us == 0)
        timers->behind_since_us = now_us;
    return true;
}

int64_t live_timers_rest(struct live_timers *timers, int64_t now_us)
{
    if (timers->peer_contact_us != 0)
        bot_clock_set(timers->clock, now_us);
    return clock_earlier(bot_clock_next_timer_us(timers->clock), now_us + LONGEST_REST_US);
}

#include "lib/bot/schedule/live_turns.h"

#include "lib/bot/schedule/timings.h"
#include "lib/util/clock.h"

/* How long a step may last, while an event waits, before each measure is taken. */
static const int64_t HOLD_FOR_COMPILERS_US = 3 * MILLISECOND;
static const int64_t HOLD_BEFORE_PAUSE_US = 10 * MILLISECOND;
/* An event that has waited this long goes, whatever the bot is doing. */
static const int64_t LONGEST_HOLD_US = 35 * MILLISECOND;
static const int64_t SHORTEST_STEP_US = 4 * MILLISECOND;
static const int64_t LONG_STEP_US = 20 * MILLISECOND;
/* While the threads only wait for a processor, the next event would have to as well. */
static const int64_t LONGEST_WAIT_FOR_CPU_US = 500 * MILLISECOND;
/* In all, once the team has joined. */
static const int64_t MOST_CLASS_LOADING_US = 5 * SECOND;
/* After a Pogamut bot's first batch. A count of batches will not do: they may all be waiting. */
static const int64_t TEAM_MATE_JOINS_WITHIN_US = 2 * SECOND;
static const int64_t SURVEY_INTERVAL_US = 2 * MILLISECOND;

static const int64_t LONGEST_CATCH_UP_US = 20 * MILLISECOND;
static const int64_t LONGEST_BACKLOG_US = 50 * MILLISECOND;
enum { TIMERS_OF_A_BACKLOG = 8 };
static const int64_t LONGEST_LAG_BEHIND_PEERS_US = 10 * MILLISECOND;
/* Something other than gbtape may wake the bot, which then sets timers. */
static const int64_t LONGEST_REST_US = 5 * MILLISECOND;
static const int64_t SHORTEST_STORED_DELAY_US = 50 * MILLISECOND;
static const int64_t STORE_INTERVAL_US = SECOND;

static struct shared_page *page_of(const struct live_turns *turns)
{
    return bot_page(turns->lockstep->clock->bot);
}

static struct idle_watch *watch_of(const struct live_turns *turns)
{
    return bot_watch(turns->lockstep->clock->bot);
}

static bool match_comes_first(const struct live_turns *turns)
{
    return turns->is_playing && !turns->lockstep->options->is_exact;
}

void live_turns_note_unrepeatable(struct live_turns *turns, int64_t from_us, const char *reason)
{
    if (turns->unrepeatable_us != 0 && turns->unrepeatable_us <= from_us)
        return;
    turns->unrepeatable_us = from_us;
    turns->unrepeatable_reason = reason;
    run_write_event(turns->sink, from_us, RUN_UNREPEATABLE, 0, span_of(reason));
}

static void store_timings(struct live_turns *turns, int64_t now_us)
{
    timings_take(page_of(turns), &turns->timings);
    if (turns->timings.size == 0 || now_us < turns->next_store_us)
        return;
    run_write_with_data(turns->sink, turns->start_us, RUN_TIMINGS, SPAN(""),
                        buffer_span(&turns->timings));
    turns->timings.size = 0;
    turns->next_store_us = clock_monotonic_us() + STORE_INTERVAL_US;
}

/* From now on the bot's clock runs on from where it stands. */
static void slip(struct live_turns *turns, int64_t now_us)
{
    const struct bot_clock *const clock = turns->lockstep->clock;
    /* A thread that has caught up with real time must not be put ahead of it. */
    const int64_t reached_us = clock_earlier(
        clock_later(page_of(turns)->latest_timing_us, bot_clock_elapsed_us(clock)), now_us);
    const int64_t amount_us = now_us - clock->offset_us - reached_us;

    if (amount_us <= 0 || !turns->lockstep->is_virtual)
        return;
    bot_clock_slip(turns->lockstep->clock, amount_us);
    run_write_event(turns->sink, now_us, RUN_SLIP, amount_us, SPAN(""));
}

static void note_delay(struct live_turns *turns, int64_t since_us, int64_t now_us)
{
    const int64_t delay_us = now_us - clock_later(since_us, turns->excused_until_us);

    if (!turns->is_playing)
        return;
    turns->delays.count++;
    turns->delays.total_us += delay_us;
    turns->delays.longest_us = clock_later(turns->delays.longest_us, delay_us);
}

/* Pogamut starts a team's next bot when the last has had its first batch. */
static bool has_joined(struct live_turns *turns, int64_t now_us)
{
    const bot_connection_list *const connections = turns->lockstep->connections;
    bool has_player = false;

    for (size_t i = 0; i < connections->count; i++) {
        const struct bot_connection *const connection = connections->items[i];
        const struct traffic_summary *const traffic = &connection->traffic;

        if (connection->is_closed_by_bot || connection->is_closed_by_server)
            continue;
        if (traffic->is_pogamut && traffic->frames.batch <= 1)
            turns->joins_until_us = now_us + TEAM_MATE_JOINS_WITHIN_US;
        has_player |= traffic->has_heard_init || traffic->frames.batch > 0;
    }
    return has_player && now_us >= turns->joins_until_us;
}

static void note_if_playing(struct live_turns *turns, int64_t now_us)
{
    struct shared_page *const page = page_of(turns);

    page->waits_for_class_loading = turns->class_loading_us < MOST_CLASS_LOADING_US;
    /* A paused thread may have batches left to answer when the server closes. */
    if (turns->is_playing == has_joined(turns, now_us) ||
        bot_clock_survey(turns->lockstep->clock, now_us).paused > 0)
        return;
    turns->is_playing = !turns->is_playing;
    turns->excused_until_us = now_us;
    page->records_timings = match_comes_first(turns);
    /* Its clock has stood while it started up, and must not race through that time now. */
    if (turns->is_playing)
        slip(turns, now_us);
}

static void note_overlap(struct live_turns *turns, pid_t thread)
{
    struct shared_page *const page = page_of(turns);
    struct overlap *unused = NULL;
    struct watched_thread found;

    for (struct overlap *overlap = page->overlaps; overlap < page->overlaps + MOST_OVERLAPS;
         overlap++) {
        if (overlap->thread == thread)
            return;
        if (overlap->thread != 0 && !idle_watch_find(watch_of(turns), overlap->thread, &found)) {
            overlap->thread = 0;
            page->overlap_count--;
        }
        if (overlap->thread == 0)
            unused = overlap;
    }
    if (unused == NULL)
        return;
    unused->since_us = page->now_us;
    page->overlap_count++;
    unused->thread = thread;
}

/* The busy threads think on beside the events that follow. */
static void overlap(struct live_turns *turns)
{
    thread_list threads = {0};

    idle_watch_set_aside(watch_of(turns), &threads);
    for (size_t i = 0; i < threads.count && turns->lockstep->is_virtual; i++)
        note_overlap(turns, threads.items[i].thread);
    page_of(turns)->records_timings |= threads.count > 0;
    /* They have been at work since the last event. */
    if (threads.count > 0)
        live_turns_note_unrepeatable(
            turns, bot_clock_now_us(turns->lockstep->clock),
            "a thread thought for longer than the match could wait, so others ran beside it");
    free(threads.items);
    lockstep_forget_busy_time(turns->lockstep);
}

/* Since when something has been waiting that the bot would notice. */
static int64_t waiting_since_us(struct live_turns *turns, struct waiting_threads waiting,
                                int64_t read_since_us, int64_t now_us)
{
    if (waiting.paused == 0)
        turns->paused_since_us = 0;
    else if (turns->paused_since_us == 0)
        turns->paused_since_us = now_us;
    return clock_earlier(read_since_us,
                         turns->paused_since_us != 0 ? turns->paused_since_us : NEVER);
}

static bool waits_for_class_loading(struct live_turns *turns, int64_t now_us)
{
    if (!turns->is_playing || !shared_page_is_loading_classes(page_of(turns)))
        return false;
    turns->class_loading_us +=
        clock_earlier(now_us - turns->next_survey_us, SURVEY_INTERVAL_US) + SURVEY_INTERVAL_US;
    page_of(turns)->waits_for_class_loading = turns->class_loading_us < MOST_CLASS_LOADING_US;
    return true;
}

static bool is_overdue(struct busy_threads busy, int64_t waited_us)
{
    const bool has_processor = busy.queued_us < busy.run_us / 4;

    return waited_us >= LONGEST_WAIT_FOR_CPU_US ||
           (waited_us >= LONGEST_HOLD_US &&
            busy.run_us >= (has_processor ? SHORTEST_STEP_US : LONG_STEP_US));
}

/* For a bot that is busy. Returns whether the next event must go all the same. */
static bool stop_holding(struct live_turns *turns, int64_t read_since_us, int64_t now_us)
{
    const int64_t step_us = lockstep_busy_us(turns->lockstep);
    const bool is_out_of_patience = step_us >= turns->lockstep->options->timeout_us / 2;

    if (now_us < turns->next_survey_us || step_us < HOLD_FOR_COMPILERS_US)
        return false;
    const struct waiting_threads waiting = bot_clock_survey(turns->lockstep->clock, now_us);
    const int64_t since_us = clock_earlier(waiting_since_us(turns, waiting, read_since_us, now_us),
                                           waiting.first_own_timer_us);
    if (since_us > now_us || !(match_comes_first(turns) || is_out_of_patience))
        return false;
    const struct busy_threads busy = idle_watch_survey(watch_of(turns));
    const bool is_loading = waits_for_class_loading(turns, now_us);
    const bool is_late = is_overdue(busy, now_us - since_us);
    /* A bot whose only thread is busy could not take the event without gbtape either. */
    const bool is_alone = busy.running == 1 && busy.playing <= 1 && waiting.paused == 0 &&
                          waiting.first_own_timer_us > now_us;

    turns->next_survey_us = clock_monotonic_us() + SURVEY_INTERVAL_US;
    if (is_alone || busy.is_collecting)
        turns->excused_until_us = now_us;
    if ((is_loading || busy.is_collecting) && !is_out_of_patience)
        return false;
    if (busy.run_us >= HOLD_BEFORE_PAUSE_US && (is_late || !is_alone) &&
        page_of(turns)->records_timings)
        page_of(turns)->wants_pause = true;
    if (!is_late || is_alone)
        return false;
    overlap(turns);
    /* In a replay they go on before the next event, since the lock's holder pauses there. */
    return !bot_clock_end_lock_waits(turns->lockstep->clock);
}

bool live_turns_is_ready(struct live_turns *turns, int64_t read_since_us, int64_t *retry_us)
{
    const bool is_ready = lockstep_is_ready(turns->lockstep, retry_us);
    const int64_t now_us = clock_monotonic_us();

    store_timings(turns, now_us);
    if (is_ready)
        note_if_playing(turns, now_us);
    if (!is_ready && !stop_holding(turns, read_since_us, now_us))
        return false;
    page_of(turns)->wants_pause = false;
    return true;
}

/* Catching up would bring a timeout on before the other server has had its time to answer. */
static bool lags_behind_peer(struct live_turns *turns)
{
    const struct shared_page *const page = page_of(turns);
    const int64_t known_us = turns->peer_contact_us;

    turns->peer_contact_us = clock_later(
        known_us, clock_later(page->peer_connected_at_us, shared_page_peer_asked_at_us(page)));
    return turns->peer_contact_us > known_us &&
           turns->peer_contact_us - bot_clock_now_us(turns->lockstep->clock) >
               LONGEST_LAG_BEHIND_PEERS_US;
}

static void fire_timers(struct live_turns *turns, struct waiting_threads waiting, int64_t now_us)
{
    if (waiting.first_own_timer_us == waiting.first_timer_us)
        note_delay(turns, waiting.first_timer_us, now_us);
    if (match_comes_first(turns) && waiting.due >= TIMERS_OF_A_BACKLOG &&
        now_us - turns->behind_since_us >= LONGEST_BACKLOG_US) {
        live_turns_note_unrepeatable(turns, bot_clock_now_us(turns->lockstep->clock),
                                     "it had more timers than could be run one by one");
        turns->fires_together = true;
    }
    page_of(turns)->event_delay_us = now_us - waiting.first_timer_us;
    bot_clock_fire_timer(turns->lockstep->clock, now_us);
    if (turns->fires_together && turns->is_playing)
        bot_clock_fire_together(turns->lockstep->clock, now_us);
}

bool live_turns_give_event(struct live_turns *turns, int64_t now_us, int64_t read_since_us)
{
    struct bot_clock *const clock = turns->lockstep->clock;

    /* A bot whose timers cost more than the time between them would never get another read. */
    if (lags_behind_peer(turns) || (!match_comes_first(turns) && turns->behind_since_us != 0 &&
                                    now_us - turns->behind_since_us > LONGEST_CATCH_UP_US &&
                                    bot_clock_next_timer_us(clock) <= now_us))
        slip(turns, now_us);
    const struct waiting_threads waiting = bot_clock_survey(clock, now_us);
    const int64_t since_us = waiting_since_us(turns, waiting, read_since_us, now_us);
    /* Another event needs a microsecond of its own before the timer. */
    const bool can_timer_wait = match_comes_first(turns) &&
                                now_us - LONGEST_CATCH_UP_US > since_us &&
                                waiting.first_timer_us > bot_clock_now_us(clock) + 1;

    if (waiting.due == 0)
        turns->behind_since_us = 0;
    else if (turns->behind_since_us == 0)
        turns->behind_since_us = now_us;
    if (waiting.due > 0 && !can_timer_wait) {
        fire_timers(turns, waiting, now_us);
        return true;
    }
    if (waiting.paused == 0 || read_since_us < turns->paused_since_us)
        return false;
    note_delay(turns, turns->paused_since_us, now_us);
    page_of(turns)->event_delay_us = 0;
    turns->paused_since_us = waiting.paused > 1 ? now_us : 0;
    return bot_clock_resume(clock, clock_earlier(now_us, waiting.first_timer_us - 1));
}

int64_t live_turns_note_read(struct live_turns *turns, int64_t now_us, int64_t read_since_us)
{
    const int64_t clock_us =
        clock_earlier(now_us, bot_clock_next_timer_us(turns->lockstep->clock) - 1);

    if (!turns->is_playing && page_of(turns)->is_playing)
        turns->delays.longest_while_joining_us =
            clock_later(turns->delays.longest_while_joining_us, now_us - read_since_us);
    page_of(turns)->event_delay_us = now_us - clock_us;
    note_delay(turns, read_since_us, now_us);
    if (now_us - read_since_us >= SHORTEST_STORED_DELAY_US)
        run_write_event(turns->sink, now_us, RUN_DELAY, now_us - read_since_us, SPAN(""));
    if (clock_us < now_us)
        run_write_event(turns->sink, now_us, RUN_EARLY_READ, now_us - clock_us, SPAN(""));
    return clock_us;
}

int64_t live_turns_rest(struct live_turns *turns, int64_t now_us)
{
    if (turns->peer_contact_us != 0)
        bot_clock_set(turns->lockstep->clock, now_us);
    return clock_earlier(bot_clock_next_timer_us(turns->lockstep->clock), now_us + LONGEST_REST_US);
}

void live_turns_note_close(struct live_turns *turns)
{
    const struct overlap *const overlaps = page_of(turns)->overlaps;

    for (size_t i = 0; i < MOST_OVERLAPS; i++) {
        if (turns->endless_threads[i] == overlaps[i].thread ||
            !idle_watch_is_set_aside(watch_of(turns), overlaps[i].thread))
            continue;
        turns->endless_threads[i] = overlaps[i].thread;
        run_write_event(turns->sink, turns->start_us, RUN_ENDLESS_WORK,
                        clock_later(overlaps[i].since_us, 0), SPAN(""));
    }
}

void live_turns_end_match(struct live_turns *turns)
{
    live_turns_note_close(turns);
    page_of(turns)->records_timings = false;
    while (bot_clock_resume(turns->lockstep->clock, bot_clock_now_us(turns->lockstep->clock) + 1))
        continue;
}

void live_turns_finish(struct live_turns *turns)
{
    store_timings(turns, NEVER);
    buffer_free(&turns->timings);
}

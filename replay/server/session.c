#include "replay/server/session.h"

#include <errno.h>
#include <sys/socket.h>
#include <unistd.h>

#include "lib/net/far_end.h"
#include "lib/util/clock.h"
#include "replay/source/simulated_game.h"

/* Where a cut or a shrink has left a longer silence, no more of it is played. */
static const int64_t LONGEST_SILENCE_US = 5 * SECOND;

static struct replayer *new_replayer(struct session *session)
{
    return replayer_new(session->options, session->supervisor, &session->recording);
}

static void add_recorded_connection(struct session *session, struct record_source *records)
{
    const struct play_options *const options = session->options;
    struct replayer *const replayer = new_replayer(session);
    struct traffic_source *const source = recorded_server_new(
        records,
        (struct recorded_server_options){.awaits_commands = options->awaits_commands,
                                         .computes_paths = options->computes_paths,
                                         .is_derived = session->playback->setup.settings.is_derived,
                                         .listener = play_log_listener(&replayer->log)});

    replayer->client.connection.traffic.is_mid_match = records->is_mid_match;
    replayer_start(replayer, session->seat != NULL ? seat_continue_connection(session->seat, source)
                                                   : source);
    ARRAY_PUSH(&session->replayers, replayer);
}

struct session *session_new(const struct playback *playback, const struct play_options *options,
                            struct supervisor *supervisor)
{
    struct session *const session = xmalloc(sizeof *session);
    struct record_source *const *const sources = playback->sources.items;
    const size_t count = playback->sources.count;
    int64_t paced_from_us =
        supervisor != NULL || count == 0 ? playback->run.start_us : sources[0]->connection.start_us;

    *session = (struct session){
        .playback = playback,
        .options = options,
        .supervisor = supervisor,
        .seat = playback->seat,
        .recording = recording_begin(options->writer, playback, supervisor),
        .takes_any_route = count == 1 && strcmp(sources[0]->connection.kind, KIND_BOT) != 0,
        .time_us = playback->run.start_us,
    };
    for (size_t i = 0; i < count; i++) {
        add_recorded_connection(session, sources[i]);
        if (sources[i]->connection.paced_from_us > sources[i]->connection.start_us)
            paced_from_us = clock_later(paced_from_us, sources[i]->connection.paced_from_us);
    }
    session->pace = (struct pace){options->speed, clock_later(paced_from_us, options->pause_at_us),
                                  clock_monotonic_us()};
    return session;
}

static bool was_dropped(const struct session *session)
{
    for (size_t i = 0; i < session->replayers.count; i++)
        if (session->replayers.items[i]->log.result.was_dropped)
            return true;
    return false;
}

static bool add_simulated_connection(struct session *session, size_t route, int fd)
{
    struct connection connection =
        connection_group_addresses_on(session->playback->group, (int64_t)route);
    size_t place = session->replayers.count;

    connection.id = (int64_t)session->replayers.count + 1;
    struct traffic_source *const source =
        was_dropped(session) ? NULL : seat_add_connection(session->seat, &connection);

    if (source == NULL)
        return false;
    /* In the order of the seat's connections. */
    while (place > 0 &&
           session->replayers.items[place - 1]->source->connection.route > connection.route)
        place--;
    ARRAY_INSERT(&session->replayers, place, new_replayer(session));
    replayer_start(session->replayers.items[place], source);
    replayer_connect(session->replayers.items[place], fd);
    return true;
}

bool session_take_client(struct session *session, size_t route, int fd)
{
    session->wake_us = 0;
    for (size_t i = 0; i < session->replayers.count; i++) {
        struct replayer *const replayer = session->replayers.items[i];

        /* It is free again if it was only probed. */
        if (replayer->client.connection.traffic.bytes_sent == 0)
            replayer_listen(replayer, 0);
        if (replayer->client.connection.fd < 0 && replayer->state != REPLAYER_DONE &&
            (session->takes_any_route || (size_t)replayer->source->connection.route == route)) {
            replayer_connect(replayer, fd);
            return true;
        }
    }
    if (session->seat != NULL && add_simulated_connection(session, route, fd))
        return true;
    if (session->supervisor != NULL)
        ARRAY_PUSH(&session->extras, fd);
    return session->supervisor != NULL;
}

int64_t session_look(struct session *session)
{
    int64_t retry_us = 0;

    session->is_ready = false;
    if (session->seat != NULL && !seat_has_turn(session->seat))
        return NEVER;
    if (session->wake_us != 0 && clock_monotonic_us() < session->wake_us)
        return session->wake_us;
    session->is_ready = supervisor_has_bot_ended(session->supervisor) ||
                        supervisor_is_ready(session->supervisor, &retry_us);
    return session->is_ready || session_is_over(session) ? 0 : retry_us;
}

void session_add_poll_entries(const struct session *session, poll_list *entries)
{
    for (size_t i = 0; i < session->replayers.count; i++)
        ARRAY_PUSH(entries, client_poll_entry(&session->replayers.items[i]->client));
    ARRAY_PUSH(entries, (struct pollfd){supervisor_fd(session->supervisor), POLLIN, 0});
}

size_t session_listen(struct session *session, const struct pollfd *entries)
{
    const size_t count = session->replayers.count;

    for (size_t i = 0; i <= count; i++) {
        if (entries[i].revents == 0)
            continue;
        session->wake_us = 0;
        if (i < count)
            replayer_listen(session->replayers.items[i], entries[i].revents);
        else
            supervisor_listen(session->supervisor);
    }
    return count + 1;
}

static bool has_reads_left(const struct session *session)
{
    for (size_t i = 0; i < session->replayers.count; i++)
        if (session->replayers.items[i]->state == REPLAYER_SENDING)
            return true;
    return false;
}

static bool was_probe(int fd)
{
    char first = 0;
    const ssize_t size = recv(fd, &first, 1, MSG_PEEK);

    return (size == 0 || (size < 0 && errno != EAGAIN)) && !far_end_is_held(fd);
}

/* A bot may well try to connect again once the tape has ended. */
static void check_for_extra_connections(struct session *session)
{
    while (session->seat == NULL && session->extras.count > 0 && has_reads_left(session)) {
        if (!was_probe(ARRAY_LAST(&session->extras))) {
            supervisor_fail(session->supervisor, FAILURE_TOO_MANY_CONNECTIONS, NULL);
            return;
        }
        close(session->extras.items[--session->extras.count]);
    }
}

static void end_with_bot(struct session *session)
{
    struct supervisor *const supervisor = session->supervisor;

    for (size_t i = 0; i < session->replayers.count; i++)
        replayer_listen(session->replayers.items[i], POLLHUP);
    for (size_t i = 0; i < session->replayers.count; i++) {
        struct replayer *const replayer = session->replayers.items[i];

        if (replayer->state == REPLAYER_SENDING && supervisor_has_bot_connected(supervisor))
            supervisor_fail(supervisor, FAILURE_TOO_FEW_CONNECTIONS, &replayer->client.connection);
        replayer_stop(replayer);
    }
}

static int64_t time_now_us(const struct session *session)
{
    const struct bot_clock *const clock = supervisor_clock(session->supervisor);

    return supervisor_has_virtual_time(session->supervisor) ? bot_clock_now_us(clock)
                                                            : session->time_us;
}

static bool goes_before(const struct replayer *a, const struct replayer *b)
{
    const bool a_waits = a->wait.need != NEEDS_NOTHING;

    if (b == NULL)
        return true;
    if (a_waits != (b->wait.need != NEEDS_NOTHING))
        return !a_waits;
    if (a_waits && replayer_can_do_without(a) != replayer_can_do_without(b))
        return replayer_can_do_without(a);
    return a->due_us != b->due_us ? a->due_us < b->due_us : a->step.tie < b->step.tie;
}

/* One that waits only if all do. NULL if none has a step. */
static struct replayer *choose_replayer(struct session *session)
{
    struct replayer *next = NULL;

    for (size_t i = 0; i < session->replayers.count; i++) {
        struct replayer *const replayer = session->replayers.items[i];

        replayer_look_ahead(replayer);
        if (replayer->wait.need != NEEDS_NOTHING &&
            replayer_end_wait(replayer, time_now_us(session)))
            pace_resume(&session->pace, replayer->due_us, clock_monotonic_us());
        if (replayer->state != REPLAYER_IDLE && replayer->state != REPLAYER_DONE &&
            goes_before(replayer, next))
            next = replayer;
    }
    return next;
}

static bool reaches_pause(const struct session *session, const struct replayer *next)
{
    return session->options->pause_at_us > 0 && !session->has_reached_pause &&
           session->last_played != NULL && next->step.time_us >= session->options->pause_at_us;
}

/* Returns whether the console has paused the session. */
static bool follow_console(struct session *session, const struct replayer *next)
{
    struct console *const console = session->options->console;
    const struct replayer *const shown = session->last_played ? session->last_played : next;

    if (console == NULL)
        return false;
    console->wants_to_skip = false;
    if (reaches_pause(session, next)) {
        console_pause(console, &shown->client.connection.traffic,
                      supervisor_root_process(session->supervisor));
        session->has_reached_pause = session->was_paused = true;
    }
    if (console_speed(console) != session->pace.speed)
        pace_change_speed(&session->pace, console_speed(console), session->time_us,
                          clock_monotonic_us());
    if (session->was_paused)
        pace_resume(&session->pace, next->due_us, clock_monotonic_us());
    session->was_paused = console->is_paused;
    if (console->is_paused)
        console->shown_us = 0;
    console_show_status(console, &shown->client.connection.traffic, shown->log.result.last_time_us);
    return console->is_paused;
}

static bool follows_left_out_lines(const struct session *session, const struct replayer *replayer)
{
    const struct connection *const connection = &replayer->source->connection;

    return session->last_played != NULL && (replayer->step.time_us <= connection->paced_from_us ||
                                            (replayer->step.origin == STEP_MADE_UP &&
                                             connection->paced_from_us > connection->start_us));
}

static int64_t take_step(struct session *session, struct replayer *replayer)
{
    struct bot_clock *const clock = supervisor_clock(session->supervisor);
    const int64_t due_real_us = pace_due_us(&session->pace, replayer->due_us);

    if (replayer->step.origin != STEP_MADE_UP && clock_monotonic_us() < due_real_us)
        return due_real_us;
    if (supervisor_has_virtual_time(session->supervisor) &&
        follows_left_out_lines(session, replayer))
        bot_clock_skip(clock, replayer->due_us, LONGEST_SILENCE_US);
    if (supervisor_fire_timer(session->supervisor, replayer->due_us))
        return 0;
    const int64_t time_us = clock_later(replayer->due_us, time_now_us(session));
    if (replayer_begin_wait(replayer, time_us))
        return 0;
    session->time_us = time_us;
    session->last_played = replayer;
    return replayer_step(replayer, time_us);
}

/* Whether the seat's turn has nothing left but timers. */
static bool is_at_end_of_turn(const struct session *session, const struct replayer *next)
{
    if (session->seat == NULL || next == NULL)
        return session->seat != NULL;
    const int64_t end_us = seat_turn_end_us(session->seat);

    /* The world goes on, as the game does, while a client leaves its input unread. */
    return end_us != NEVER && (next->wait.need != NEEDS_NOTHING || next->due_us > end_us);
}

/* Runs the bot's timers up to the next tick. False, with `wake_us` set, if it is not there yet. */
static bool reach_tick(struct session *session, int64_t tick_us)
{
    const int64_t now_us = clock_monotonic_us();

    /* Catching up would leave a bot in real time no time to answer. */
    pace_resume(&session->pace, tick_us, now_us);
    session->wake_us = pace_due_us(&session->pace, tick_us);
    if (now_us < session->wake_us)
        return false;
    session->wake_us = 0;
    if (supervisor_fire_timer(session->supervisor, tick_us))
        return false;
    if (session->supervisor != NULL && !seat_has_joined(session->seat))
        session->wake_us = join_wait_on(&session->join_wait, session->supervisor, tick_us,
                                        session->options->bot.connect_timeout_us);
    if (session->wake_us == 0)
        session->time_us = clock_later(session->time_us, tick_us);
    return session->wake_us == 0;
}

/* Returns whether it has the next turn too, for which the bot is then still ready. */
static bool end_turn(struct session *session)
{
    const int64_t tick_us = seat_turn_end_us(session->seat);

    if (tick_us != NEVER && !reach_tick(session, tick_us))
        return false;
    seat_end_turn(session->seat, time_now_us(session));
    session->wake_us = 0;
    return seat_has_turn(session->seat);
}

/* A bot that only gbtape can wake need not be looked at between ticks that bring it nothing. */
static struct replayer *end_turns(struct session *session)
{
    const bool stays_ready = supervisor_has_virtual_time(session->supervisor) &&
                             !supervisor_has_peers(session->supervisor) &&
                             session->replayers.count > 0;
    struct replayer *next = NULL;

    do {
        if (!end_turn(session))
            return NULL;
        next = choose_replayer(session);
    } while (stays_ready && next == NULL && seat_turn_end_us(session->seat) != NEVER);
    return next;
}

static void pass_on_commands(struct session *session)
{
    for (size_t i = 0; i < session->replayers.count; i++)
        replayer_pass_on(session->replayers.items[i], time_now_us(session));
}

void session_act(struct session *session)
{
    if (!session->is_ready)
        return;
    if (supervisor_has_bot_ended(session->supervisor))
        end_with_bot(session);
    check_for_extra_connections(session);
    if (supervisor_has_failed(session->supervisor))
        return;
    pass_on_commands(session);
    struct replayer *replayer = choose_replayer(session);

    if (!session_is_over(session) && is_at_end_of_turn(session, replayer))
        replayer = end_turns(session);
    if (replayer == NULL || session_is_over(session) || is_at_end_of_turn(session, replayer))
        return;
    if (follow_console(session, replayer))
        session->wake_us = NEVER;
    else if (replayer->wait.need != NEEDS_NOTHING)
        session->wake_us = replayer_wait_on(replayer);
    else
        session->wake_us = take_step(session, replayer);
}

bool session_is_over(const struct session *session)
{
    if (supervisor_has_failed(session->supervisor))
        return true;
    for (size_t i = 0; i < session->replayers.count; i++)
        if (session->replayers.items[i]->state != REPLAYER_DONE)
            return false;
    return session->seat == NULL || seat_is_match_over(session->seat) ||
           supervisor_has_bot_ended(session->supervisor) || was_dropped(session);
}

void session_end(struct session *session)
{
    /* A bot that has failed may not be idle, so chance decides what it has sent by now. */
    if (!supervisor_has_failed(session->supervisor))
        pass_on_commands(session);
    session->time_us = time_now_us(session);
    if (session->seat != NULL)
        seat_give_up(session->seat, session->time_us);
}

void session_take_results(struct session *session, const struct bot_outcome *outcome,
                          play_result_list *results)
{
    for (size_t i = 0; i < session->replayers.count; i++)
        ARRAY_PUSH(results, replayer_finish(session->replayers.items[i], session->time_us));
    recording_end(&session->recording, outcome);
}

void session_free(struct session *session)
{
    for (size_t i = 0; i < session->replayers.count; i++)
        replayer_free(session->replayers.items[i]);
    for (size_t i = 0; i < session->extras.count; i++)
        close(session->extras.items[i]);
    free(session->replayers.items);
    free(session->extras.items);
    free(session);
}

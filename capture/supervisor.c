#include "capture/supervisor.h"

#include <sys/random.h>
#include <sys/socket.h>

#include "lib/bot/failure.h"
#include "lib/bot/lockstep.h"
#include "lib/util/array.h"
#include "lib/util/clock.h"
#include "lib/util/log.h"

enum { OVERRUNS_TO_GIVE_UP = 3 };

/* The game does not wait, so neither can we for long. */
static const int64_t LONGEST_HOLD_US = SECOND;
static const int64_t TIME_TO_DRAIN_US = SECOND;

struct bot_connection {
    struct supervisor *supervisor;
    struct dialogue dialogue;
    struct lockstep lockstep;
    int64_t held_since_us;
    int overruns; /* in a row */
    uint64_t bytes_read;
    int64_t last_read_us;
    bool is_open;
};

struct supervisor {
    struct bot_options options;
    struct bot_launch launch;
    struct bot *bot;
    ARRAY(struct bot_connection *) connections;
    const struct bot_connection *reported; /* the one to tell about if the bot fails */
    int64_t clock_offset_us;               /* from monotonic time to the bot's */
    int64_t unconnected_since_us; /* when it started, or when a connection of its last ended */
    int64_t ended_at_us;
    bool was_ended_by_other; /* the last ending was not its own doing */
    bool was_refused;
    bool has_spoken;
    struct failure failure;
};

static void choose_seed(const struct bot_options *options, struct bot_launch *launch)
{
    uint32_t seed = 0;

    launch->controls = options->controls;
    if (options->seed != BOT_UNSET) {
        launch->seed = options->seed;
        launch->clock_origin_us = bot_clock_origin_for(options->seed);
        return;
    }
    launch->clock_origin_us = clock_unix_us();
    launch->seed = getrandom(&seed, sizeof seed, 0) > 0 ? seed : launch->clock_origin_us;
}

struct supervisor *supervisor_start(const struct bot_options *options, const struct route *routes,
                                    size_t route_count, struct error *error)
{
    struct supervisor *const supervisor = xcalloc(1, sizeof *supervisor);

    supervisor->options = *options;
    supervisor->options.shows_output = true;
    supervisor->unconnected_since_us = clock_monotonic_us();
    for (size_t role = 0; role < ROLE_COUNT && role < route_count; role++)
        supervisor->launch.addresses[role] = &routes[role].bound;
    choose_seed(options, &supervisor->launch);
    supervisor->bot = bot_start(&supervisor->options, &supervisor->launch, error);
    if (supervisor->bot != NULL)
        return supervisor;
    free(supervisor);
    return NULL;
}

struct bot_connection *supervisor_claim(struct supervisor *supervisor, int client_fd,
                                        struct connection *connection)
{
    if (!bot_owns_connection(supervisor->bot, client_fd))
        return NULL;
    /* Its clock starts with its first real connection; a script may probe the port before. */
    if (!supervisor->has_spoken &&
        (supervisor->connections.count == 0 || !ARRAY_LAST(&supervisor->connections)->is_open))
        supervisor->clock_offset_us = supervisor->launch.clock_origin_us - connection->start_us;
    connection->clock_origin_us = connection->start_us + supervisor->clock_offset_us;
    connection->seed = supervisor->launch.seed;
    connection->controls = supervisor->launch.controls;

    struct bot_connection *const bot_connection = xmalloc(sizeof *bot_connection);
    *bot_connection = (struct bot_connection){
        .supervisor = supervisor,
        .lockstep = {.bot = supervisor->bot,
                     .options = &supervisor->options,
                     .dialogue = &bot_connection->dialogue,
                     .fd = client_fd},
        .last_read_us = connection->start_us,
        .is_open = true,
    };
    ARRAY_PUSH(&supervisor->connections, bot_connection);
    supervisor->reported = bot_connection;
    supervisor->was_ended_by_other = false;
    return bot_connection;
}

static bool is_in_lockstep(const struct bot_connection *bot_connection)
{
    return (bot_connection->supervisor->options.controls & CONTROL_LOCKSTEP) &&
           bot_connection->overruns < OVERRUNS_TO_GIVE_UP;
}

bool bot_connection_is_ready(struct bot_connection *bot_connection, int64_t *retry_us)
{
    const int64_t now_us = clock_monotonic_us();

    if (!is_in_lockstep(bot_connection))
        return true;
    if (bot_connection->held_since_us == 0)
        bot_connection->held_since_us = now_us;
    if (lockstep_is_ready(&bot_connection->lockstep, true, retry_us))
        bot_connection->overruns = 0;
    else if (now_us - bot_connection->held_since_us < LONGEST_HOLD_US)
        return false;
    else if (++bot_connection->overruns == OVERRUNS_TO_GIVE_UP)
        log_warning("the bot does not fall idle, so it plays on without lockstep; a replay may "
                    "differ from this run");
    bot_connection->held_since_us = 0;
    return true;
}

size_t bot_connection_step_size(const struct bot_connection *bot_connection, int server_fd,
                                char *scratch, size_t capacity)
{
    const ssize_t size =
        is_in_lockstep(bot_connection) ? recv(server_fd, scratch, capacity, MSG_PEEK) : 0;

    return size > 0
               ? lockstep_step_size(&bot_connection->lockstep, (struct span){scratch, (size_t)size})
               : capacity;
}

void bot_connection_pass(struct bot_connection *bot_connection, enum side side, struct span bytes,
                         int64_t now_us)
{
    if (side == SIDE_CLIENT) {
        bot_connection->supervisor->has_spoken = true;
        dialogue_heard(&bot_connection->dialogue, bytes);
        return;
    }
    bot_set_clock(bot_connection->supervisor->bot,
                  now_us + bot_connection->supervisor->clock_offset_us);
    dialogue_sent(&bot_connection->dialogue, bytes);
}

void bot_connection_end(struct bot_connection *bot_connection, const char *ended_by,
                        const char *ending)
{
    struct supervisor *const supervisor = bot_connection->supervisor;

    bot_connection->is_open = false;
    supervisor->unconnected_since_us = clock_monotonic_us();
    supervisor->was_ended_by_other = strcmp(ended_by, side_name(SIDE_CLIENT)) != 0;
    supervisor->was_refused = strcmp(ending, ENDING_REFUSED) == 0;
    if (supervisor->failure.kind == FAILURE_NONE)
        supervisor->reported = bot_connection;
}

/* A bot that leaves its input unread for the whole timeout is not coming back. */
static void check_for_hang(struct bot_connection *bot_connection, int64_t now_us)
{
    struct supervisor *const supervisor = bot_connection->supervisor;
    const uint64_t unread = lockstep_unread_bytes(&bot_connection->lockstep);
    const uint64_t bytes_read = bot_connection->dialogue.bytes_sent - unread;

    if (unread == 0 || bytes_read != bot_connection->bytes_read)
        bot_connection->last_read_us = now_us;
    bot_connection->bytes_read = bytes_read;
    if (now_us - bot_connection->last_read_us < supervisor->options.timeout_us)
        return;
    supervisor->reported = bot_connection;
    supervisor->failure = (struct failure){
        .kind = bot_activity(supervisor->bot) == ACTIVITY_RUNNING ? FAILURE_SPUN : FAILURE_HUNG,
        .waited_us = supervisor->options.timeout_us,
    };
}

bool supervisor_is_over(struct supervisor *supervisor)
{
    const int64_t now_us = clock_monotonic_us();
    bool is_connected = false;

    for (size_t i = 0; i < supervisor->connections.count; i++) {
        is_connected |= supervisor->connections.items[i]->is_open;
        if (supervisor->connections.items[i]->is_open)
            check_for_hang(supervisor->connections.items[i], now_us);
    }
    if (bot_has_ended(supervisor->bot)) {
        if (supervisor->ended_at_us == 0)
            supervisor->ended_at_us = now_us;
        return !is_connected || now_us - supervisor->ended_at_us >= TIME_TO_DRAIN_US;
    }
    if (supervisor->connections.count > 0)
        return supervisor->failure.kind != FAILURE_NONE ||
               (!is_connected &&
                now_us - supervisor->unconnected_since_us >= supervisor->options.timeout_us);
    if (now_us - supervisor->unconnected_since_us < supervisor->options.connect_timeout_us)
        return false;
    supervisor->failure = (struct failure){.kind = FAILURE_NEVER_CONNECTED,
                                           .waited_us = supervisor->options.connect_timeout_us};
    return true;
}

static void judge_exit(struct supervisor *supervisor)
{
    const int status = bot_wait_status(supervisor->bot);
    /* Once the server has closed, how the bot ends says nothing. */
    const bool is_excused = supervisor->was_ended_by_other &&
                            supervisor->unconnected_since_us <= supervisor->ended_at_us;

    if (supervisor->connections.count == 0 || (status != 0 && !is_excused))
        supervisor->failure = (struct failure){
            .kind = supervisor->connections.count == 0 ? FAILURE_NEVER_CONNECTED : FAILURE_CRASHED,
            .has_exited = true,
            .wait_status = status,
        };
}

bool supervisor_finish(struct supervisor *supervisor)
{
    static const struct dialogue nothing_seen;
    struct buffer report = {0};

    if (bot_stop(supervisor->bot, 0) && supervisor->ended_at_us != 0)
        judge_exit(supervisor);
    if (supervisor->failure.kind != FAILURE_NONE) {
        log_clear_status();
        failure_append_report(&supervisor->failure,
                              supervisor->reported ? &supervisor->reported->dialogue
                                                   : &nothing_seen,
                              supervisor->bot, &report);
        buffer_flush(&report, stderr);
    }
    const bool is_fine = supervisor->failure.kind == FAILURE_NONE && !supervisor->was_refused;
    buffer_free(&report);
    for (size_t i = 0; i < supervisor->connections.count; i++) {
        dialogue_free(&supervisor->connections.items[i]->dialogue);
        free(supervisor->connections.items[i]);
    }
    free(supervisor->connections.items);
    bot_free(supervisor->bot);
    free(supervisor);
    return is_fine;
}

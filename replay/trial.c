#include "replay/trial.h"

#include <errno.h>
#include <unistd.h>

#include "lib/net/far_end.h"
#include "lib/net/socket.h"
#include "lib/util/clock.h"
#include "lib/util/interrupt.h"
#include "lib/util/log.h"

/* Pogamut closes its socket at a fatal error, and exits two seconds later. */
static const int64_t TIME_TO_DIE_US = 4 * SECOND;
static const int64_t TIME_TO_PROBE_US = SECOND / 4;
static const int64_t LOOK_AGAIN_US = 200;

static struct bot *start_bot(const struct connection *connection, const struct address *address,
                             const struct bot_options *options, struct error *error)
{
    /* Left to its own settings, a bot would take its other connections to the real game. */
    const struct address nowhere = {.v4.sin_family = AF_INET};
    const struct bot_launch launch = {
        .addresses[ROLE_BOT] = address,
        .addresses[ROLE_CONTROL] = strcmp(connection->kind, KIND_CONTROL) == 0 ? address : &nowhere,
        .addresses[ROLE_OBSERVER] =
            strcmp(connection->kind, KIND_OBSERVER) == 0 ? address : &nowhere,
        .controls = options->controls,
        .seed = connection->seed,
        .clock_origin_us = connection->clock_origin_us,
    };

    return bot_start(options, &launch, error);
}

/* -1 if the bot ends, or the time runs out, before it connects. */
static int accept_bot(int listener, const struct bot *bot, int64_t deadline_us)
{
    for (;;) {
        struct pollfd fds[] = {{listener, POLLIN, 0}, {bot_end_fd(bot), POLLIN, 0}};
        const bool is_last_try =
            bot_has_ended(bot) || interrupt_requested() || clock_monotonic_us() >= deadline_us;
        struct address peer;
        const int fd = socket_accept(listener, &peer);

        if (fd >= 0 || is_last_try)
            return fd;
        interrupt_poll(fds, COUNT_OF(fds), deadline_us);
    }
}

/* Whether it closes the connection without a word before it falls idle, as `nc -z` does. */
static bool is_probe(int fd, struct bot *bot)
{
    const int64_t deadline_us = clock_monotonic_us() + TIME_TO_PROBE_US;
    struct pollfd input = {fd, POLLIN, 0};
    char first = 0;

    while (input.revents == 0 && bot_activity(bot) != ACTIVITY_IDLE &&
           clock_monotonic_us() < deadline_us)
        interrupt_poll(&input, 1, clock_monotonic_us() + LOOK_AGAIN_US);
    const ssize_t size = recv(fd, &first, 1, MSG_PEEK);
    return (size == 0 || (size < 0 && errno != EAGAIN)) && !far_end_is_held(fd);
}

/* If nothing follows a probe, it was the bot itself, leaving at once. */
static int accept_past_probes(int listener, struct bot *bot, int64_t patience_us)
{
    const int64_t deadline_us = clock_monotonic_us() + patience_us;
    int fd = accept_bot(listener, bot, deadline_us);

    while (fd >= 0 && clock_monotonic_us() < deadline_us && is_probe(fd, bot)) {
        const int next = accept_bot(listener, bot, deadline_us);

        if (next < 0)
            break;
        close(fd);
        fd = next;
    }
    return fd;
}

static void judge(struct bot *bot, int64_t grace_us, struct trial *trial)
{
    struct failure *const failure = &trial->play.failure;
    const bool may_have_crashed = trial->play.has_closed_first;

    if (failure->kind != FAILURE_NONE)
        grace_us = 0;
    const bool has_exited = bot_stop(bot, may_have_crashed ? TIME_TO_DIE_US : grace_us);
    if (interrupt_requested()) {
        failure->kind = FAILURE_NONE;
    } else if (has_exited && failure->kind != FAILURE_HUNG && failure->kind != FAILURE_SPUN) {
        failure->has_exited = true;
        failure->wait_status = bot_wait_status(bot);
        if (may_have_crashed && failure->wait_status != 0)
            failure->kind = FAILURE_CRASHED;
    }
    trial->has_matched = bot_output_has_matched(bot);
    if (failure->kind != FAILURE_NONE)
        failure_append_report(failure, &trial->play.dialogue, bot, &trial->failure_report);
}

bool trial_run(struct record_source *source, const struct endpoint *endpoint, int64_t grace_us,
               const struct play_options *options, struct trial *trial, struct error *error)
{
    static const struct endpoint any_port = {LOOPBACK_HOST, 0};
    struct address address;

    *trial = (struct trial){0};
    bot_apply_seed(&options->bot, &source->connection);
    /* It stays open: a program that runs several bots gives up if the others are refused. */
    const int listener = socket_listen(endpoint ? endpoint : &any_port, &address, error);
    if (listener < 0)
        return false;
    if (endpoint != NULL)
        log_announce("listening on %s", address_format(&address).text);
    struct bot *const bot = start_bot(&source->connection, &address, &options->bot, error);
    if (bot != NULL) {
        const int fd = accept_past_probes(listener, bot, options->bot.connect_timeout_us);

        if (fd >= 0)
            player_run(source, fd, bot, options, &trial->play);
        else
            trial->play.failure = (struct failure){.kind = FAILURE_NEVER_CONNECTED,
                                                   .waited_us = options->bot.connect_timeout_us};
        judge(bot, grace_us, trial);
    }
    const bool has_run = bot != NULL;
    bot_free(bot);
    close(listener);
    return has_run;
}

void trial_free(struct trial *trial)
{
    play_result_free(&trial->play);
    buffer_free(&trial->failure_report);
}

static int suitability(const struct connection *connection)
{
    if (connection->bytes == 0)
        return 0;
    if (strcmp(connection->kind, KIND_BOT) != 0)
        return 1;
    /* One without a name never joined the game. */
    return 2 + (connection->bot_name[0] != '\0' ? 2 : 0) + (connection->controls != 0 ? 1 : 0);
}

bool trial_is_candidate(const struct tape *tape, const struct connection *connection)
{
    for (size_t i = 0; i < tape_connection_count(tape); i++)
        if (suitability(tape_connection_at(tape, i)) > suitability(connection))
            return false;
    return suitability(connection) > 0;
}

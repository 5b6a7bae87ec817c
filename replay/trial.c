#include "replay/trial.h"

#include <unistd.h>

#include "lib/net/socket.h"
#include "lib/util/clock.h"
#include "lib/util/interrupt.h"
#include "lib/util/log.h"

/* Pogamut closes its socket at a fatal error, and exits two seconds later. */
static const int64_t TIME_TO_DIE_US = 4 * SECOND;

static struct bot *start_bot(const struct connection *connection, const struct address *address,
                             const struct bot_options *options, struct error *error)
{
    const struct bot_launch launch = {
        .addresses[ROLE_BOT] = address,
        .addresses[ROLE_CONTROL] = strcmp(connection->kind, KIND_CONTROL) == 0 ? address : NULL,
        .addresses[ROLE_OBSERVER] = strcmp(connection->kind, KIND_OBSERVER) == 0 ? address : NULL,
        .controls = options->controls,
        .seed = connection->seed,
        .clock_origin_us = connection->clock_origin_us,
    };

    return bot_start(options, &launch, error);
}

/* -1 if the bot ends, or the time runs out, before it connects. */
static int accept_bot(int listener, const struct bot *bot, int64_t patience_us)
{
    const int64_t deadline_us = clock_monotonic_us() + patience_us;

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

static void judge(struct bot *bot, int64_t grace_us, struct trial *trial)
{
    struct failure *const failure = &trial->play.failure;
    const bool may_have_crashed = trial->play.has_closed_first;

    if (failure->kind != FAILURE_NONE)
        grace_us = 0;
    const bool has_exited = bot_stop(bot, may_have_crashed ? TIME_TO_DIE_US : grace_us);
    if (interrupt_requested()) {
        failure->kind = FAILURE_NONE;
    } else if (has_exited && (may_have_crashed || failure->kind == FAILURE_NEVER_CONNECTED)) {
        failure->has_exited = true;
        failure->wait_status = bot_wait_status(bot);
        if (may_have_crashed && failure->wait_status != 0)
            failure->kind = FAILURE_CRASHED;
    }
    trial->has_matched = bot_output_has_matched(bot);
    if (failure->kind != FAILURE_NONE)
        failure_append_report(failure, &trial->play.dialogue, bot, &trial->failure_report);
}

bool trial_run(struct reel *reel, const struct endpoint *endpoint, int64_t grace_us,
               const struct play_options *options, struct trial *trial, struct error *error)
{
    static const struct endpoint any_port = {LOOPBACK_HOST, 0};
    struct address address;

    *trial = (struct trial){0};
    bot_apply_seed(&options->bot, &reel->connection);
    /* It stays open: a program that runs several bots gives up if the others are refused. */
    const int listener = socket_listen(endpoint ? endpoint : &any_port, &address, error);
    if (listener < 0)
        return false;
    if (endpoint != NULL)
        log_announce("listening on %s", address_format(&address).text);
    struct bot *const bot = start_bot(&reel->connection, &address, &options->bot, error);
    if (bot != NULL) {
        const int fd = accept_bot(listener, bot, options->bot.connect_timeout_us);

        if (fd >= 0)
            player_run(reel, fd, bot, options, &trial->play);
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
    return connection->controls != 0 ? 3 : 2;
}

bool trial_is_candidate(const struct tape *tape, const struct connection *connection)
{
    for (size_t i = 0; i < tape_connection_count(tape); i++)
        if (suitability(tape_connection_at(tape, i)) > suitability(connection))
            return false;
    return suitability(connection) > 0;
}

#include "capture/capture.h"

#include <signal.h>

#include "capture/log_thread.h"
#include "capture/relay.h"
#include "lib/bot/process/attachment.h"
#include "lib/util/clock.h"
#include "lib/util/file.h"
#include "lib/util/interrupt.h"
#include "lib/util/log.h"
#include "lib/util/text.h"

static const int64_t ROUND_US = 100 * MILLISECOND;
static const int64_t STATUS_INTERVAL_US = SECOND / 2;

static volatile sig_atomic_t has_hangup;

struct meter {
    int64_t start_us;
    int64_t shown_us;
    uint64_t shown_bytes;
};

static void note_hangup(int signal_number)
{
    (void)signal_number;
    has_hangup = 1;
}

static void catch_signals(void)
{
    interrupt_catch();
    sigaction(SIGHUP, &(struct sigaction){.sa_handler = note_hangup, .sa_flags = SA_RESTART}, NULL);
    /* Losing the log's reader must not end the match. */
    signal(SIGPIPE, SIG_IGN);
}

static void show_status(struct meter *meter, const struct recorder_status *status, size_t links)
{
    const int64_t now_us = clock_monotonic_us();

    if (now_us < meter->shown_us + STATUS_INTERVAL_US)
        return;
    const double rate =
        (double)(status->bytes - meter->shown_bytes) / clock_seconds(now_us - meter->shown_us);
    log_status("%s %s | %zu connection%s | %s/s | %s relayed | tape %s%s",
               status->is_stalled ? "DISK STALLED" : "recording",
               clock_duration(now_us - meter->start_us).text, links, text_plural(links),
               text_size((uint64_t)rate).text, text_size(status->bytes).text,
               text_size((uint64_t)status->file_bytes).text,
               status->lost_bytes > 0 ? " | GAP" : "");
    meter->shown_us = now_us;
    meter->shown_bytes = status->bytes;
}

static void relay_until_stopped(struct relay *relay, const struct relay_options *parts)
{
    const bool had_terminal = log_is_terminal();
    struct meter meter = {.start_us = clock_monotonic_us(), .shown_us = clock_monotonic_us()};

    do {
        relay_run(relay, clock_monotonic_us() + ROUND_US);
        if (has_hangup) {
            has_hangup = 0;
            /* The signal has its old meaning when the terminal is gone. */
            if (had_terminal && !log_is_terminal())
                break;
            recorder_rotate(parts->recorder);
        }
        const struct recorder_status status = recorder_check(parts->recorder);
        show_status(&meter, &status, relay_link_count(relay));
    } while (!interrupt_requested() && !(parts->run && live_run_is_over(parts->run)));
    log_clear_status();
}

static bool run_relay(const struct relay_options *parts, struct error *error)
{
    struct relay *const relay = relay_new(parts, error);

    if (relay == NULL)
        return false;
    const bool is_started = recorder_start(parts->recorder, error);
    if (is_started)
        relay_until_stopped(relay, parts);
    relay_free(relay);
    return is_started;
}

static bool record(const struct capture_options *options, bool *is_fine, struct error *error)
{
    struct relay_options parts = {
        .routes = options->routes,
        .route_count = options->route_count,
        .most_links = (size_t)options->most_connections,
        .recorder = recorder_open(&options->tapes, error),
    };

    if (parts.recorder == NULL)
        return false;
    for (size_t i = 0; i < options->route_count; i++)
        log_announce("listening on %s", address_format(&options->routes[i].bound).text);
    if (options->bot.command != NULL &&
        (options->bot.attachment == NULL || attachment_await(options->bot.attachment, error)))
        parts.run = live_run_start(&(struct live_run_options){&options->bot, options->routes,
                                                              options->route_count, parts.recorder},
                                   error);
    log_thread_start();
    const bool ok = options->bot.command == NULL || parts.run != NULL ? run_relay(&parts, error)
                                                                      : interrupt_requested();

    routes_close(options->routes, options->route_count);
    if (parts.run != NULL)
        live_run_stop(parts.run);
    *is_fine = recorder_close(parts.recorder);
    log_thread_stop();
    *is_fine &= parts.run == NULL || live_run_finish(parts.run);
    return ok;
}

bool capture_run(const struct capture_options *options, bool *is_fine, struct error *error)
{
    catch_signals();
    file_raise_descriptor_limit();
    if (!routes_open(options->routes, options->route_count, error))
        return false;
    if (!log_is_terminal())
        log_use_timestamps();
    const bool ok = record(options, is_fine, error);
    routes_close(options->routes, options->route_count);
    return ok;
}
